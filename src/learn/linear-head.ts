/** A linear head on fixed features, fitted by logistic regression. On differences of features, that is Bradley–Terry. */
import { at, range } from '../graph/arrays.ts';
import { sigmoid } from './preference-loss.ts';
import { mean, total } from './statistics.ts';

/** A vector, as its entries that are not zero. An index may repeat, and its values then add up. */
export type Sparse = readonly (readonly [index: number, value: number])[];

const ROUNDS = 150;
const MOMENTUM = 0.9;

export const negated = (vector: Sparse): Sparse => vector.map(([index, value]) => [index, 0 - value]);

function merged(vector: Sparse): Map<number, number> {
  const sums = new Map<number, number>();
  for (const [index, value] of vector) sums.set(index, (sums.get(index) ?? 0) + value);
  return sums;
}

export const difference = (a: Sparse, b: Sparse): Sparse =>
  [...merged([...a, ...negated(b)])].filter(([, value]) => value !== 0);

export function outputOf(head: Sparse): (features: Sparse) => number {
  const weights = merged(head);
  return (features) => total(features.map(([index, value]) => value * (weights.get(index) ?? 0)));
}

/** Minimises mean −log σ(w·x) + ridge |w|² / 2. So each x should get a positive output; negate one that should not. */
export function fitHead(examples: readonly Sparse[], ridge: number): Sparse {
  const indices = [...merged(examples.flat()).keys()];
  const places = new Map(indices.map((index, place) => [index, place]));
  const rows = examples.map((each) =>
    each.map(([index, value]) => ({ place: places.get(index) ?? 0, value })),
  );
  // The loss curves by at most this, so its inverse is a safe step.
  const curvature = mean(rows.map((row) => total(row.map(({ value }) => value * value)))) / 4 + ridge;
  let [weights, velocity] = [indices.map(() => 0), indices.map(() => 0)];
  for (const _ of range(ROUNDS)) {
    const gradient = weights.map((weight) => ridge * weight);
    for (const row of rows) {
      const output = row.reduce((sum, { place, value }) => sum + value * at(weights, place), 0);
      const pull = sigmoid(-output) / rows.length;
      for (const { place, value } of row) gradient[place] = at(gradient, place) - pull * value;
    }
    velocity = velocity.map((each, place) => MOMENTUM * each - at(gradient, place) / curvature);
    weights = weights.map((weight, place) => weight + at(velocity, place));
  }
  return indices.map((index, place) => [index, at(weights, place) + 0]);
}
