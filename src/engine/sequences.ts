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
  const [all, predictedAt, targets]: [number[], number[], number[]] = [[], [], []];
  for (const { by, tokens } of episode) {
    for (const token of tokens) {
      if (by === 'model') {
        if (all.length === 0) throw new Error('An episode must start with a token of the environment');
        predictedAt.push(all.length - 1);
        targets.push(token);
      }
      all.push(token);
    }
  }
  return { index, inputs: all.slice(0, (predictedAt.at(-1) ?? -1) + 1), predictedAt, targets };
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
