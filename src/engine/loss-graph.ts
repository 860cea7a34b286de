/** Joins a loss from `learn/` to the inputs of a micro-batch. */
import { at, mapValues, need } from '../graph/arrays.ts';
import type { Value } from '../graph/graph.ts';
import * as ops from '../graph/ops.ts';
import { floats } from '../graph/tensor.ts';
import type { Example, Loss, Predictions } from '../model/loss.ts';
import type { Feeds } from './runtime.ts';
import { perToken, rowsAtTokens, type TokenBatch, type TokenShape } from './token-batch.ts';

/** Each term of the loss, summed over the micro-batch: [1]. */
export function lossTotals(
  loss: Loss,
  shape: TokenShape,
  policy: Predictions,
  reference: Predictions,
): Record<string, Value> {
  const { graph } = policy.logp;
  const isReal = ops.less(0, graph.input('real', [shape.tokens]));
  const withoutPadding = (x: Value): Value => ops.where(isReal, x, 0);
  const episode = graph.input('episode', [shape.tokens], 'int32');
  const terms = loss.terms({
    policy,
    reference,
    perToken: (name) => graph.input(`input:${name}`, [shape.tokens]),
    scalar: (name) => graph.input(`scalar:${name}`, [1]),
    atTokens: (perPrefix) => ops.reshape(rowsAtTokens(perPrefix, shape), [shape.tokens]),
    episodeSum: (x) => ops.gather(ops.sumIntoRows(x, episode, withoutPadding(x)), episode),
  });
  return mapValues(terms, (term) => ops.rowSum(withoutPadding(term)));
}

export function lossFeeds(loss: Loss, batch: readonly Example[], part: TokenBatch): Feeds {
  const inputNamed = (name: string): Float32Array =>
    perToken(Float32Array, part, ({ index, targets }) => {
      const input = need(at(batch, index).inputs, name);
      if (typeof input !== 'number' && input.length !== targets.length) {
        throw new Error(`The input "${name}" has ${input.length} numbers for ${targets.length} tokens`);
      }
      return input;
    });
  return Object.fromEntries([
    ...Object.keys(at(batch, 0).inputs).map((name) => [`input:${name}`, floats(inputNamed(name))] as const),
    ...Object.entries(loss.scalars).map(([name, value]) => [`scalar:${name}`, floats([value])] as const),
  ]);
}
