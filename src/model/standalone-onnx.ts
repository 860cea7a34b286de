import { Graph, type Value } from '../graph/graph.ts';
import { writeOnnx } from '../graph/onnx-write.ts';
import { broadcastLike, cast, reshape, runningSum, sub } from '../graph/ops.ts';
import { type Attention, decode } from './decoder.ts';
import { type BaseModel, frozenWeights } from './weights.ts';

/** An ONNX file for any runtime: `input_ids` (int64 [batch, sequence]) to `logits` [batch, sequence, vocabulary]. */
export function standaloneOnnx(model: BaseModel): Uint8Array {
  const { config } = model;
  const graph = new Graph();
  const ids = graph.input('input_ids', ['batch', 'sequence'], 'int64');
  const flat = (x: Value): Value => reshape(cast(x, 'int32'), ['tokens']);

  // Both sizes are free here, which `reshape` cannot express, so the target shape is computed from the input.
  const leading = graph.operation('Shape', [ids], { shape: [2], type: 'int64' });
  const bySequence = (x: Value): Value => {
    const target = graph.operation('Concat', [leading, graph.integers([-1])], {
      shape: [3],
      attributes: { axis: 0 },
    });
    return graph.operation('Reshape', [x, target], { shape: ['batch', 'sequence', ...x.shape.slice(1)] });
  };
  const attend: Attention = ({ query, key, value }) => {
    const mixed = graph.operation('Attention', [query, key, value].map(bySequence), {
      shape: ['batch', 'sequence', config.hidden_size],
      attributes: {
        is_causal: 1,
        q_num_heads: config.num_attention_heads,
        kv_num_heads: config.num_key_value_heads,
      },
    });
    return reshape(mixed, query.shape);
  };

  const positions = flat(sub(runningSum(broadcastLike(graph.scalar(1), ids)), 1));
  const { logits } = decode(config, frozenWeights(graph, model), { tokens: flat(ids), positions, attend });
  return writeOnnx({ logits: bySequence(logits) });
}
