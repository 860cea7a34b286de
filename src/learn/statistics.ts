import { total } from '../graph/arrays.ts';

export { total };

/** NaN for no values. */
export function mean(values: readonly number[]): number {
  return total(values) / values.length;
}

/** The sample standard deviation, which divides by n − 1. It is 0 for fewer than two values. */
export function deviation(values: readonly number[]): number {
  if (values.length < 2) return 0;
  const centre = mean(values);
  return Math.sqrt(total(values.map((value) => (value - centre) * (value - centre))) / (values.length - 1));
}

/** The share of items that pass. NaN for no items. */
export function shareOf<T>(items: readonly T[], passes: (item: T) => boolean): number {
  return items.filter(passes).length / items.length;
}

/** The unbiased estimate of the chance that one of k attempts is right, from `correct` right out of `samples`. */
export function passAtK(samples: number, correct: number, k: number): number {
  if (samples - correct < k) return 1;
  let allWrong = 1;
  for (let rest = samples - correct + 1; rest <= samples; rest++) allWrong *= 1 - k / rest;
  return 1 - allWrong;
}

/** NaN for no values. */
export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1));
}

/** Pearson's, which is 0 if either list is constant. */
export function correlation(xs: readonly number[], ys: readonly number[]): number {
  const [centreX, centreY, spread] = [mean(xs), mean(ys), deviation(xs) * deviation(ys)];
  const products = xs.map((x, index) => (x - centreX) * ((ys[index] ?? Number.NaN) - centreY));
  return spread === 0 ? 0 : total(products) / (xs.length - 1) / spread;
}
