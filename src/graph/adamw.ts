import type { Graph, Outputs } from './graph.ts';
import { add, concat, div, maximum, mul, rowSum, slice, sqrt, sub } from './ops.ts';
import { power } from './portable-math.ts';
import { type FloatTensor, floats } from './tensor.ts';

export interface AdamSettings {
  readonly learningRate: number;
  readonly beta1: number;
  readonly beta2: number;
  readonly weightDecay: number;
  /** Gradients longer than this are scaled down to it. */
  readonly maxGradientNorm: number;
}

const EPSILON = 1e-8;

/** The `settings` input of `adamStep`, for the `step`th update, counting from 1. */
export function adamInput(settings: AdamSettings, step: number): FloatTensor {
  const { learningRate, beta1, beta2, weightDecay, maxGradientNorm } = settings;
  return floats([
    beta1,
    beta2,
    maxGradientNorm,
    learningRate / (1 - power(beta1, step)),
    1 / (1 - power(beta2, step)),
    1 - learningRate * weightDecay,
  ]);
}

/**
 * One step of AdamW as PyTorch takes it, over flat vectors [size]. `norms` [2] holds the gradient's length
 * before clipping and that of the new parameters: both are finite only if the whole step is.
 */
export function adamStep(graph: Graph, size: number): Outputs {
  const settings = graph.input('settings', [6]);
  const setting = (index: number) => slice(settings, 0, index, index + 1);
  const [beta1, beta2, maxNorm] = [setting(0), setting(1), setting(2)];
  const [rate, varianceCorrection, shrink] = [setting(3), setting(4), setting(5)];

  const raw = graph.input('gradient', [size]);
  const norm = sqrt(rowSum(mul(raw, raw)));
  const gradient = mul(raw, div(maxNorm, maximum(norm, maxNorm)));
  const mean = add(mul(graph.input('mean', [size]), beta1), mul(gradient, sub(1, beta1)));
  const variance = add(
    mul(graph.input('variance', [size]), beta2),
    mul(mul(gradient, gradient), sub(1, beta2)),
  );
  const direction = div(mean, add(sqrt(mul(variance, varianceCorrection)), EPSILON));
  const parameters = sub(mul(graph.input('parameters', [size]), shrink), mul(direction, rate));
  return {
    newParameters: parameters,
    newMean: mean,
    newVariance: variance,
    norms: concat([norm, sqrt(rowSum(mul(parameters, parameters)))], 0),
  };
}
