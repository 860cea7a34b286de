import { add } from './elementwise-ops.ts';
import type { Value } from './graph.ts';
import { broadcastLike, zerosLike } from './shape-ops.ts';

/** Everything that `result` depends on along differentiable edges, inputs first. */
function differentiablePast(result: Value): Value[] {
  const found = new Set([result]);
  for (const value of found) for (const [input] of value.pullbacks) found.add(input);
  return [...found].sort((a, b) => a.id - b.id);
}

/**
 * Reverse-mode differentiation. Adds to the graph the gradient of the sum of `result` with respect to each
 * of `parameters`, so the backward pass is ordinary inference.
 */
export function gradients(result: Value, parameters: readonly Value[]): Value[] {
  const past = differentiablePast(result);
  const varying = new Set(parameters);
  for (const value of past) if (value.pullbacks.some(([input]) => varying.has(input))) varying.add(value);

  const totals = new Map([[result, broadcastLike(result.graph.scalar(1), result)]]);
  for (const value of past.reverse()) {
    const gradient = totals.get(value);
    if (!gradient) continue;
    for (const [input, pull] of value.pullbacks) {
      if (!varying.has(input)) continue;
      const earlier = totals.get(input);
      totals.set(input, earlier ? add(earlier, pull(gradient)) : pull(gradient));
    }
  }
  return parameters.map((parameter) => totals.get(parameter) ?? zerosLike(parameter));
}
