/** Rewards as lists of named terms, so that the page can show where each number came from. */
import { total } from './statistics.ts';

export interface Term {
  readonly name: string;
  readonly value: number;
  /** The term's formula with this attempt's numbers in it. */
  readonly working?: string;
}

export function rewardOf(terms: readonly Term[]): number {
  return total(terms.map(({ value }) => value));
}

/** A number inside a `working`. */
export function shown(value: number): string {
  return String(Number(value.toFixed(3))).replace('-', '−');
}

/** Absolute Zero's reward for a problem: highest for the hardest one that was still solved once. */
export function learnability(solved: number, attempts: number): Term {
  if (solved === 0) return { name: 'difficulty', value: 0, working: 'never solved' };
  return { name: 'difficulty', value: 1 - solved / attempts, working: `1 − ${solved}/${attempts} solved` };
}

/** `others` is how many other problems of the batch are the same as this one. */
export function duplicatePenalty(others: number, batchSize: number, weight: number): Term {
  const working = `−${shown(weight)} × ${others} copies / ${batchSize}`;
  return { name: 'repetition', value: (0 - weight * others) / batchSize, working };
}

/**
 * R-Zero's reward for a problem, as its paper gives it: highest when half the votes agree, less the share of the
 * batch that resembles it, and never negative. `share` is null for a malformed problem.
 */
export function uncertaintyReward(share: number | null, clusterShare: number, weight: number): Term[] {
  if (share === null) return [{ name: 'malformed', value: 0 }];
  const terms = [
    { name: 'uncertainty', value: 1 - 2 * Math.abs(share - 0.5), working: `1 − 2 × |${shown(share)} − ½|` },
    {
      name: 'repetition',
      value: 0 - weight * clusterShare,
      working: `−${shown(weight)} × ${shown(clusterShare)}`,
    },
  ];
  const sum = rewardOf(terms);
  return sum < 0 ? [...terms, { name: 'raised to zero', value: -sum }] : terms;
}

/** The same as R-Zero's code has it: half the uncertainty, no floor, and −1 for a malformed problem. */
export function uncertaintyRewardAsCoded(share: number | null, clusterShare: number, weight: number): Term[] {
  return [
    share === null
      ? { name: 'malformed', value: -1 }
      : {
          name: 'uncertainty',
          value: Math.min(share, 1 - share),
          working: `min(${shown(share)}, ${shown(1 - share)})`,
        },
    {
      name: 'repetition',
      value: 0 - weight * clusterShare,
      working: `−${shown(weight)} × ${shown(clusterShare)}`,
    },
  ];
}
