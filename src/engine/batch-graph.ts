/** The model's predictions over a micro-batch, for scoring and for losses. */
import { range } from '../graph/arrays.ts';
import type { Graph, Value } from '../graph/graph.ts';
import * as ops from '../graph/ops.ts';
import { floats, ints } from '../graph/tensor.ts';
import { HIDDEN, rowAttention } from '../model/attention.ts';
import type { ModelConfig } from '../model/config.ts';
import { decode } from '../model/decoder.ts';
import type { Predictions } from '../model/loss.ts';
import type { Weights } from '../model/weights.ts';
import type { BatchShape } from './micro-batch.ts';

/** [rows, 1, length, length]: 0 where the key is an ancestor of the query, or the query itself. */
export function ancestorMask(graph: Graph, { rows, length }: BatchShape): Value {
  const causal = range(length * length).map((cell) =>
    cell % length <= Math.floor(cell / length) ? 0 : HIDDEN,
  );
  const query = graph.constant(ints(range(length), [length, 1]));
  const inSubtree = ops.less(query, graph.input('ends', [rows, 1, 1, length], 'int32'));
  return ops.where(inSubtree, graph.constant(floats(causal, [length, length])), HIDDEN);
}

/** Copies each prefix's row [reads, width] to the tokens written after it: [tokens, width]. */
export function rowsAtTokens(perPrefix: Value, shape: BatchShape): Value {
  return ops.gather(perPrefix, perPrefix.graph.input('read', [shape.tokens], 'int32'));
}

/** From logits [reads, vocabulary]. */
export function predictionsFrom(logits: Value, shape: BatchShape): Predictions {
  const perToken = (name: string): Value => logits.graph.input(name, [shape.tokens], 'int32');
  const vocabulary = Number(logits.shape[1]);
  const logProbabilities = ops.logSoftmax(logits);
  const cells = ops.reshape(logProbabilities, [
    typeof shape.reads === 'number' ? shape.reads * vocabulary : 'cells',
  ]);
  const logp = ops.gather(cells, ops.add(ops.mul(perToken('read'), vocabulary), perToken('target')));
  return { logits, logProbabilities, logp };
}

export function predict(
  config: ModelConfig,
  weights: Weights,
  shape: BatchShape,
  mask: Value,
): Predictions & { hidden: Value } {
  const { graph } = mask;
  const { hidden, logits } = decode(config, weights, {
    tokens: graph.input('tokens', [shape.nodes], 'int32'),
    positions: graph.input('positions', [shape.nodes], 'int32'),
    reads: graph.input('reads', [shape.reads], 'int32'),
    attend: rowAttention(config, mask),
  });
  return { ...predictionsFrom(logits, shape), hidden };
}
