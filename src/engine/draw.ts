/** Choosing the next token inside the graph, so that nothing of the vocabulary's size crosses its boundary. */
import type { Value } from '../graph/graph.ts';
import * as ops from '../graph/ops.ts';
import { floats } from '../graph/tensor.ts';
import { entropy, likeliestToken, scoreOf, tokenIds } from '../model/distribution.ts';
import { NonFiniteError } from '../model/errors.ts';
import type { Completion, SampleOptions, SampleRequest } from '../model/policy.ts';
import type { Feeds } from './runtime.ts';

/** A draw is three numbers: the token, its log-probability and the distribution's entropy. */
export const DRAW_SIZE = 3;

/**
 * Draws from logits [N, vocabulary] with one uniform number each [N, 1], by walking the cumulative
 * distribution. Returns the tokens [N, 1], as floats, and the draws [N, 3].
 */
export function drawTokens(logits: Value, uniform: Value): { token: Value; draws: Value } {
  const { graph } = logits;
  const logProbabilities = ops.logSoftmax(ops.mul(logits, graph.input('coldness', [1])));
  const cumulative = ops.runningSum(ops.exp(logProbabilities));
  // Scaling by the total, which rounding leaves just off 1, keeps the draw on a token that can occur.
  const passed = ops.less(cumulative, ops.mul(uniform, ops.rowMax(cumulative)));
  const sampled = ops.rowSum(ops.cast(passed, 'float32'));
  const token = ops.where(ops.less(0, graph.input('greedy', [1])), likeliestToken(logits), sampled);
  const logp = scoreOf(logProbabilities, ops.equal(tokenIds(logits), token));
  return { token, draws: ops.concat([token, logp, entropy(logProbabilities)], 1) };
}

export function drawFeeds({ temperature }: SampleOptions): Feeds {
  return {
    coldness: floats([temperature > 0 ? 1 / temperature : 1]),
    greedy: floats([Number(temperature === 0)]),
  };
}

export function emptyCompletion(): Completion {
  return { tokens: [], logp: [], entropy: [] };
}

/** Appends the `index`th of `draws` to a completion, and says whether the completion goes on. */
export function appendDraw(
  completion: Completion,
  draws: Float32Array,
  index: number,
  { maxTokens }: SampleRequest,
  { stop }: SampleOptions,
): boolean {
  const offset = DRAW_SIZE * index;
  const token = draws[offset] ?? Number.NaN;
  const logp = draws[offset + 1] ?? Number.NaN;
  const spread = draws[offset + 2] ?? Number.NaN;
  if (!Number.isFinite(token + logp + spread)) {
    throw new NonFiniteError("The model's predictions are no longer finite numbers");
  }
  completion.tokens.push(token);
  completion.logp.push(logp);
  completion.entropy.push(spread);
  return completion.tokens.length < maxTokens && !stop.includes(token);
}
