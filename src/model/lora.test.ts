import { expect, it } from 'vitest';
import { gradients } from '../graph/autodiff.ts';
import { Graph } from '../graph/graph.ts';
import { mul } from '../graph/ops.ts';
import { evaluate } from '../testing/graphs.ts';
import { tinyConfig } from '../testing/models.ts';
import { randomTensor, worstError } from '../testing/numbers.ts';
import { projections } from './config.ts';
import { flattenValues, unflatten } from './flat-layout.ts';
import { freshLora, loraLinear, loraSpecs, mergedLoraLinear } from './lora.ts';

it('starts with B at zero and A within ±1/√in, by its key', () => {
  const specs = loraSpecs(projections(tinyConfig()), 4);
  for (const [name, { data, shape }] of Object.entries(unflatten(specs, freshLora(specs, 1)))) {
    const reach = Math.max(...data.map(Math.abs)) * Math.sqrt(shape[1] ?? 0);
    expect(reach).toSatisfy(() => (name.includes('lora_B') ? reach === 0 : reach > 0.8 && reach <= 1));
  }
  expect(freshLora(specs, 1)).toEqual(freshLora(specs, 1));
  expect(freshLora(specs, 1)).not.toEqual(freshLora(specs, 2));
});

it('has one value and one gradient, whether merged (small models) or not (large ones)', async () => {
  const graph = new Graph();
  const given = (name: string, ...shape: number[]) => graph.constant(randomTensor(name, shape));
  const [x, a, b, plus] = [given('x', 3, 5), given('a', 2, 5), given('b', 4, 2), given('plus', 3, 4)];
  const through = (linear: typeof loraLinear) => {
    const y = linear(x, given('w', 4, 5), { a, b, scale: 1.5 }, plus);
    return flattenValues([y, ...gradients(mul(y, y), [x, a, b, plus])]);
  };
  const { merged, apart } = await evaluate({ merged: through(mergedLoraLinear), apart: through(loraLinear) });
  expect(worstError(merged, apart)).toBeLessThan(1e-6);
});
