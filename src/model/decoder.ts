/** A Llama-style decoder as a graph: the one definition behind sampling, scoring, updates and model files. */
import { at, range } from '../graph/arrays.ts';
import type { Value } from '../graph/graph.ts';
import { gather, mul, type Rotation, reshape, rmsNorm, rotate, silu } from '../graph/ops.ts';
import { portableCos, portableExp, portableLog, portableSin } from '../graph/portable-math.ts';
import { floats } from '../graph/tensor.ts';
import {
  EMBEDDING,
  FINAL_NORM,
  headName,
  headSize,
  layerWeight,
  type ModelConfig,
  QUERY_KEY_VALUE,
} from './config.ts';
import type { Weights } from './weights.ts';

/** No sequence may be longer, whatever the model allows: attention over packed rows is quadratic. */
const MOST_POSITIONS = 2048;

export function contextLength(config: ModelConfig): number {
  return Math.min(config.max_position_embeddings, MOST_POSITIONS);
}

/** One layer's rotated queries [N, width], and rotated keys and values, each [N, keyWidth]. */
export interface AttentionInput {
  readonly layer: number;
  readonly query: Value;
  readonly key: Value;
  readonly value: Value;
}

/** Makes a layer's queries, keys and values from its normed input [N, width]. */
export type Projection = (layer: number, x: Value) => AttentionInput;

/** Decides which tokens each token sees, and returns the mixed values [N, width]. */
export type Attention = (input: AttentionInput) => Value;

export interface DecoderInput {
  /** Each int32 [N]: a flat list, whose arrangement into sequences only `attend` knows. */
  readonly tokens: Value;
  readonly positions: Value;
  readonly attend: Attention;
  /** A faster way to the same numbers, for a caller that has one. */
  readonly project?: Projection | undefined;
  /** int32 [U]: the tokens whose predictions are wanted. All of them, if absent. */
  readonly reads?: Value;
}

export interface DecoderOutput {
  /** [U, width] */
  readonly hidden: Value;
  /** [U, vocabulary] */
  readonly logits: Value;
}

/** cos or sin of every position's angles: [contextLength, headSize / 2]. */
export function rotationTable(config: ModelConfig, wave: 'cos' | 'sin'): Float32Array {
  const pairs = headSize(config) / 2;
  const rates = range(pairs).map((pair) => portableExp((-pair / pairs) * portableLog(config.rope_theta)));
  const compute = wave === 'cos' ? portableCos : portableSin;
  return Float32Array.from(
    range(contextLength(config)).flatMap((position) => rates.map((rate) => compute(position * rate))),
  );
}

function rotationAt(config: ModelConfig, positions: Value): Rotation {
  const pairs = headSize(config) / 2;
  const lookUp = (wave: 'cos' | 'sin'): Value => {
    const table = positions.graph.constant(
      floats(rotationTable(config, wave), [contextLength(config), pairs]),
    );
    return reshape(gather(table, positions), [1, at(positions.shape, 0), pairs]);
  };
  return { cos: lookUp('cos'), sin: lookUp('sin') };
}

function plainProjection(config: ModelConfig, weights: Weights, positions: Value): Projection {
  const rotation = rotationAt(config, positions);
  return (layer, x) => {
    const projected = QUERY_KEY_VALUE.map((module) => weights.linear(x, layerWeight(layer, module)));
    return {
      layer,
      query: rotate(at(projected, 0), config.num_attention_heads, rotation),
      key: rotate(at(projected, 1), config.num_key_value_heads, rotation),
      value: at(projected, 2),
    };
  };
}

export function decode(config: ModelConfig, weights: Weights, input: DecoderInput): DecoderOutput {
  const project = input.project ?? plainProjection(config, weights, input.positions);
  const norm = (x: Value, name: string): Value => rmsNorm(x, weights.tensor(name), config.rms_norm_eps);
  let stream = gather(weights.tensor(EMBEDDING), input.tokens); // [N, width]

  for (const layer of range(config.num_hidden_layers)) {
    const name = (module: string): string => layerWeight(layer, module);
    let mixed = input.attend(project(layer, norm(stream, name('input_layernorm'))));
    // After the last attention, no token affects another: drop those that nobody reads.
    if (input.reads && layer === config.num_hidden_layers - 1) {
      mixed = gather(mixed, input.reads);
      stream = gather(stream, input.reads);
    }
    stream = weights.linear(mixed, name('self_attn.o_proj'), stream);

    const x = norm(stream, name('post_attention_layernorm'));
    const gated = mul(silu(weights.linear(x, name('mlp.gate_proj'))), weights.linear(x, name('mlp.up_proj')));
    stream = weights.linear(gated, name('mlp.down_proj'), stream);
  }

  const hidden = norm(stream, FINAL_NORM);
  return { hidden, logits: weights.linear(hidden, headName(config)) };
}
