/** Comparing numbers. */
import { at, product } from '../graph/arrays.ts';
import { Random } from '../graph/random.ts';
import { type FloatTensor, floats } from '../graph/tensor.ts';

/** The largest difference, as a share of the largest expected size or of `floor`. Infinite if any is NaN. */
export function worstError(got: ArrayLike<number>, expected: ArrayLike<number>, floor = 1): number {
  if (got.length !== expected.length || got.length === 0) {
    throw new Error(`Cannot compare ${got.length} numbers with ${expected.length}`);
  }
  let [worst, scale] = [0, floor];
  for (let index = 0; index < got.length; index++) {
    worst = Math.max(worst, Math.abs(at(got, index) - at(expected, index)));
    scale = Math.max(scale, Math.abs(at(expected, index)));
  }
  return Number.isNaN(worst / scale) ? Number.POSITIVE_INFINITY : worst / scale;
}

/** Uniform between `low` and `high`. */
export function randomTensor(key: string, shape: readonly number[], low = -1, high = 1): FloatTensor {
  const random = new Random('test', key);
  return floats(
    Float32Array.from({ length: product(shape) }, () => low + (high - low) * random.uniform()),
    shape,
  );
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += at(a, index) * at(b, index);
  return total;
}

/** Pearson's statistic. Cells that expect fewer than five are pooled, as the test requires. */
export function chiSquare(counts: readonly number[], chances: readonly number[]) {
  const draws = counts.reduce((a, b) => a + b, 0);
  const pool = { seen: 0, due: 0 };
  const cells = [pool];
  for (const [index, chance] of chances.entries()) {
    const cell = { seen: at(counts, index), due: chance * draws };
    if (cell.due >= 5) cells.push(cell);
    else Object.assign(pool, { seen: pool.seen + cell.seen, due: pool.due + cell.due });
  }
  const used = cells.filter(({ seen, due }) => seen + due > 0);
  const freedom = used.length - 1;
  // Wilson and Hilferty's approximation to the 99.9th percentile.
  const spread = 2 / (9 * freedom);
  return {
    statistic: used.reduce((total, { seen, due }) => total + (seen - due) ** 2 / due, 0),
    freedom,
    limit: freedom * (1 - spread + 3.09 * Math.sqrt(spread)) ** 3,
  };
}
