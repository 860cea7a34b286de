import { at } from '../graph/arrays.ts';
import type { Episode } from '../model/episode.ts';

/** An episode as the decoder reads it. */
export interface Sequence {
  readonly index: number;
  /** Every token that something is predicted from, which leaves out the last of the model's. */
  readonly inputs: number[];
  readonly predictedAt: number[];
  readonly targets: number[];
}

function sequenceOf(episode: Episode, index: number): Sequence {
  const all = ([] as number[]).concat(...episode.map(({ tokens }) => tokens));
  const predictedAt: number[] = [];
  let start = 0;
  for (const { by, tokens } of episode) {
    if (by === 'model' && tokens.length > 0) {
      if (start === 0) throw new Error('An episode must start with a token of the environment');
      for (let token = 0; token < tokens.length; token++) predictedAt.push(start + token - 1);
    }
    start += tokens.length;
  }
  const targets = predictedAt.map((position) => at(all, position + 1));
  all.length = (predictedAt.at(-1) ?? -1) + 1;
  return { index, inputs: all, predictedAt, targets };
}

export function sharedLength(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function compare(a: Sequence, b: Sequence): number {
  const shared = sharedLength(a.inputs, b.inputs);
  return (a.inputs[shared] ?? -1) - (b.inputs[shared] ?? -1);
}

/** Those that start alike come together. Episodes in which the model wrote nothing are left out. */
export function sortedSequences(episodes: readonly Episode[]): Sequence[] {
  return episodes
    .map(sequenceOf)
    .filter(({ targets }) => targets.length > 0)
    .sort(compare);
}
