/** The decoder in jax-js. Its arrays are reference-counted: `.ref` keeps one alive past a use. */
import { nn, numpy as np } from '@jax-js/jax';
import { need } from '../../../src/graph/arrays.ts';
import {
  EMBEDDING,
  FINAL_NORM,
  headName,
  headSize,
  layerWeight,
  type ModelConfig,
} from '../../../src/model/config.ts';

export type Tensors = Record<string, np.Array>;

/** For a layer, each [batch, heads, length, headSize]. Returns the keys and values to attend to. */
export type Cache = (layer: number, key: np.Array, value: np.Array) => [np.Array, np.Array];

export interface Inputs {
  /** int32 [batch, length] */
  readonly tokens: np.Array;
  /** Each [1, 1, length, headSize / 2]. */
  readonly cos: np.Array;
  readonly sin: np.Array;
  /** [batch, 1, length, keys] */
  readonly mask: np.Array;
  readonly cache: Cache;
  /** Logits are wanted from this position on. */
  readonly from: number;
}

/** `weights` holds linear layers as [in, out], with any adapter merged. Returns [batch, length − from, vocabulary]. */
export function logitsOf(
  config: ModelConfig,
  weights: Tensors,
  { tokens, cos, sin, mask, cache, from }: Inputs,
): np.Array {
  const [batch = 0, length = 0] = tokens.shape;
  const [width, size] = [config.hidden_size, headSize(config)];
  const weight = (name: string): np.Array => need(weights, name).ref;
  const norm = (x: np.Array, name: string): np.Array =>
    x.ref.div(np.sqrt(np.square(x).mean(-1, { keepdims: true }).add(config.rms_norm_eps))).mul(weight(name));
  const rotate = (x: np.Array): np.Array => {
    const [first, second] = [x.ref.slice([], [], [], [0, size / 2]), x.slice([], [], [], [size / 2, size])];
    return np.concatenate(
      [first.ref.mul(cos.ref).sub(second.ref.mul(sin.ref)), second.mul(cos.ref).add(first.mul(sin.ref))],
      -1,
    );
  };

  let stream = weight(EMBEDDING).slice(tokens.reshape([-1])); // [batch · length, width]
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const linear = (x: np.Array, module: string): np.Array =>
      np.matmul(x, weight(layerWeight(layer, module)));
    const x = norm(stream.ref, layerWeight(layer, 'input_layernorm'));
    const heads = (module: string): np.Array =>
      linear(x.ref, module).reshape([batch, length, -1, size]).transpose([0, 2, 1, 3]);
    const [keys, values] = cache(layer, rotate(heads('self_attn.k_proj')), heads('self_attn.v_proj'));
    const scores = np
      .matmul(rotate(heads('self_attn.q_proj')), keys.transpose([0, 1, 3, 2]))
      .mul(1 / Math.sqrt(size));
    const mixed = np.matmul(nn.softmax(scores.add(mask.ref), -1), values);
    stream = stream.add(linear(mixed.transpose([0, 2, 1, 3]).reshape([-1, width]), 'self_attn.o_proj'));

    const y = norm(stream.ref, layerWeight(layer, 'post_attention_layernorm'));
    stream = stream.add(
      linear(nn.silu(linear(y.ref, 'mlp.gate_proj')).mul(linear(y, 'mlp.up_proj')), 'mlp.down_proj'),
    );
  }
  const read = stream.reshape([batch, length, width]).slice([], [from, length]).reshape([-1, width]);
  return np.matmul(norm(read, FINAL_NORM), weight(headName(config))).reshape([batch, length - from, -1]);
}
