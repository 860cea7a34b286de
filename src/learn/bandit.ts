/** SEC's bandit, whose arms are kinds of problem. */
import { portableExp } from '../graph/portable-math.ts';
import { mean, total } from './statistics.ts';

/** softmax(values / temperature) */
export function armChances(values: readonly number[], temperature: number): number[] {
  const best = Math.max(...values);
  const weights = values.map((value) => portableExp((value - best) / temperature));
  const sum = total(weights);
  return weights.map((weight) => weight / sum);
}

/** Each arm moves towards the mean size of its advantages. One that was not pulled moves towards 0. */
export function armValuesAfter(
  values: readonly number[],
  pulls: readonly { readonly arm: number; readonly advantage: number }[],
  rate: number,
): number[] {
  return values.map((value, index) => {
    const sizes = pulls.flatMap(({ arm, advantage }) => (arm === index ? Math.abs(advantage) : []));
    return (1 - rate) * value + rate * (sizes.length > 0 ? mean(sizes) : 0);
  });
}
