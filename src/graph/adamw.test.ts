import { expect, it } from 'vitest';
import { evaluate, withCompiled } from '../testing/graphs.ts';
import { randomTensor, worstError } from '../testing/numbers.ts';
import { type AdamSettings, adamInput, adamStep } from './adamw.ts';
import { at, mapValues, range } from './arrays.ts';
import { Graph } from './graph.ts';
import { floats, zeros } from './tensor.ts';

const SIZE = 6;
const SETTINGS = { learningRate: 0.05, beta1: 0.9, beta2: 0.99, weightDecay: 0.1, maxGradientNorm: 1 };
type State = Record<'parameters' | 'mean' | 'variance', number[]>;

/** Loshchilov and Hutter's algorithm 2 in float64, after clipping by the global norm. */
function referenceStep(state: State, raw: number[], step: number, settings: AdamSettings): State {
  const { learningRate, beta1, beta2, weightDecay, maxGradientNorm } = settings;
  const gradient = raw.map((value) => value * Math.min(1, maxGradientNorm / Math.hypot(...raw)));
  const mean = gradient.map((g, i) => beta1 * at(state.mean, i) + (1 - beta1) * g);
  const variance = gradient.map((g, i) => beta2 * at(state.variance, i) + (1 - beta2) * g * g);
  const parameters = state.parameters.map((value, i) => {
    const direction =
      at(mean, i) / (1 - beta1 ** step) / (Math.sqrt(at(variance, i) / (1 - beta2 ** step)) + 1e-8);
    return value - learningRate * (direction + weightDecay * value);
  });
  return { parameters, mean, variance };
}

it.each([
  ['clipped', 10],
  ['unclipped', 0.1],
  ['as small as epsilon', 1e-8],
])('follows float64 AdamW for 30 steps, on gradients that are %s', async (_, size) => {
  const empty = [...zeros([SIZE]).data];
  let ours: State = { parameters: [...randomTensor('start', [SIZE]).data], mean: empty, variance: empty };
  let reference = ours;
  await withCompiled(adamStep(new Graph(), SIZE), async (run) => {
    for (const step of range(30).map((index) => index + 1)) {
      const gradient = randomTensor(`gradient ${step}`, [SIZE], -size, size);
      const feeds = {
        ...mapValues(ours, (vector) => floats(vector)),
        gradient,
        settings: adamInput(SETTINGS, step),
      };
      const { newParameters = [], newMean = [], newVariance = [], norms = [] } = await run(feeds);
      ours = { parameters: newParameters, mean: newMean, variance: newVariance };
      reference = referenceStep(reference, [...gradient.data], step, SETTINGS);
      expect(
        worstError(norms, [Math.hypot(...gradient.data), Math.hypot(...reference.parameters)]),
      ).toBeLessThan(1e-5);
    }
  });
  for (const part of ['parameters', 'mean', 'variance'] as const)
    expect(worstError(ours[part], reference[part], 0)).toBeLessThan(1e-5);
});

it.each([
  [0, true],
  [Number.NaN, false],
  [Number.POSITIVE_INFINITY, false],
  [1e30, false],
])('on a gradient of %d, reports finite norms: %s', async (value, isFinite) => {
  const [parameters, mean, variance] = [floats([1, 1]), zeros([2]), zeros([2])];
  const feeds = {
    parameters,
    mean,
    variance,
    gradient: floats([value, 0]),
    settings: adamInput(SETTINGS, 1),
  };
  expect((await evaluate(adamStep(new Graph(), 2), feeds)).norms?.every(Number.isFinite)).toBe(isFinite);
});
