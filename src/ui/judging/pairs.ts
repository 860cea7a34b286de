/** Finding two replies for a person to choose between. */
import { chunks } from '../../graph/arrays.ts';
import type { Choice } from '../../model/choices.ts';
import type { Scene } from '../../run/turns.ts';

/** Pairs of different replies to one problem: a pair from each group of the latest step, then more, then earlier steps. */
export function pairsIn(scenes: readonly Scene[]): Choice[] {
  return scenes.toReversed().flatMap(({ groups }) =>
    groups
      .flatMap(({ problem, attempts }) => {
        const replies = [...new Set(attempts.flatMap(({ answer }) => answer ?? []))];
        return chunks(replies, 2).flatMap(([first, second], turn) =>
          problem !== null && first && second ? { turn, pair: [problem, first, second] as const } : [],
        );
      })
      .sort((a, b) => a.turn - b.turn)
      .map(({ pair }) => pair),
  );
}

/** The same for both orders of a pair. */
export const pairKey = ([problem, ...replies]: Choice): string =>
  JSON.stringify([problem, ...replies.sort()]);
