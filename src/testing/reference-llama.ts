/** Llama in plain float64 loops. It shares no code with the decoder that it checks. */
import { at, need, range } from '../graph/arrays.ts';
import type { ModelConfig } from '../model/config.ts';
import { dot } from './numbers.ts';

export type Tensors = Readonly<Record<string, Float64Array>>;

export interface Prediction {
  readonly hidden: number[];
  readonly logits: number[];
  readonly logProbabilities: number[];
}

function logSoftmax(scores: readonly number[]): number[] {
  const most = Math.max(...scores);
  const normaliser = most + Math.log(scores.reduce((total, score) => total + Math.exp(score - most), 0));
  return scores.map((score) => score - normaliser);
}

function times(matrix: Float64Array, x: readonly number[]): number[] {
  return range(matrix.length / x.length).map((row) => dot(x, matrix.subarray(row * x.length)));
}

/** The prediction after each token. LoRA factors among `tensors`, under PEFT's names, are applied at `loraScale`. */
export function referenceLlama(
  config: ModelConfig,
  tensors: Tensors,
  tokens: readonly number[],
  loraScale = 0,
): Prediction[] {
  const { hidden_size: width, num_attention_heads: heads } = config;
  const size = width / heads;
  const plus = (a: number[], b: number[], scale = 1) => a.map((value, i) => value + scale * at(b, i));
  const linear = (module: string, x: number[]): number[] => {
    const y = times(need(tensors, `${module}.weight`), x);
    const [a, b] = ['A', 'B'].map((factor) => tensors[`base_model.model.${module}.lora_${factor}.weight`]);
    return a && b ? plus(y, times(b, times(a, x)), loraScale) : y;
  };
  const norm = (module: string, x: number[]): number[] => {
    const root = Math.sqrt(dot(x, x) / width + config.rms_norm_eps);
    return x.map((value, i) => (value / root) * at(need(tensors, `${module}.weight`), i));
  };
  const rotate = (x: number[], position: number): number[] =>
    x.map((value, i) => {
      const angle = position / config.rope_theta ** ((2 * (i % (size / 2))) / size);
      const partner = i % size < size / 2 ? -at(x, i + size / 2) : at(x, i - size / 2);
      return value * Math.cos(angle) + partner * Math.sin(angle);
    });
  const head = (x: number[], index: number): number[] => x.slice(index * size, (index + 1) * size);

  const embedding = need(tensors, 'model.embed_tokens.weight');
  let stream = tokens.map((token) => [...embedding.subarray(token * width, (token + 1) * width)]);
  for (const layer of range(config.num_hidden_layers).map((index) => `model.layers.${index}`)) {
    const [keys, values]: [number[][], number[][]] = [[], []];
    stream = stream.map((x, position) => {
      const normed = norm(`${layer}.input_layernorm`, x);
      const query = rotate(linear(`${layer}.self_attn.q_proj`, normed), position);
      keys.push(rotate(linear(`${layer}.self_attn.k_proj`, normed), position));
      values.push(linear(`${layer}.self_attn.v_proj`, normed));
      const mixed = range(heads).flatMap((index) => {
        const shared = Math.floor((index * config.num_key_value_heads) / heads);
        const scores = keys.map((key) => dot(head(query, index), head(key, shared)) / Math.sqrt(size));
        const chances = logSoftmax(scores).map(Math.exp);
        return range(size).map((i) =>
          dot(
            chances,
            values.map((value) => at(value, shared * size + i)),
          ),
        );
      });
      const attended = plus(x, linear(`${layer}.self_attn.o_proj`, mixed));
      const inner = norm(`${layer}.post_attention_layernorm`, attended);
      const up = linear(`${layer}.mlp.up_proj`, inner);
      const gated = linear(`${layer}.mlp.gate_proj`, inner).map(
        (gate, i) => (gate / (1 + Math.exp(-gate))) * at(up, i),
      );
      return plus(attended, linear(`${layer}.mlp.down_proj`, gated));
    });
  }
  return stream.map((x) => {
    const hidden = norm('model.norm', x);
    const logits = linear(config.tie_word_embeddings ? 'model.embed_tokens' : 'lm_head', hidden);
    return { hidden, logits, logProbabilities: logSoftmax(logits) };
  });
}
