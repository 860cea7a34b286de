import { z } from 'zod';

const size = (most: number) => z.number().int().min(1).max(most);

/** The fields of a Hugging Face `LlamaConfig` that shape the computation. */
export const configSchema = z
  .object({
    model_type: z.literal('llama'),
    vocab_size: size(300_000),
    hidden_size: size(8192),
    intermediate_size: size(32_768),
    num_hidden_layers: size(128),
    num_attention_heads: size(128),
    num_key_value_heads: size(128),
    max_position_embeddings: size(1_000_000),
    rms_norm_eps: z.number().positive(),
    rope_theta: z.number().min(1),
    tie_word_embeddings: z.boolean(),
    eos_token_id: z.number().int().min(0),
  })
  .refine((config) => config.hidden_size % (2 * config.num_attention_heads) === 0, {
    path: ['num_attention_heads'],
    message: 'must divide hidden_size into heads of even size',
  })
  .refine((config) => config.num_attention_heads % config.num_key_value_heads === 0, {
    path: ['num_key_value_heads'],
    message: 'must divide num_attention_heads',
  })
  .refine((config) => config.eos_token_id < config.vocab_size, {
    path: ['eos_token_id'],
    message: 'must be below vocab_size',
  });

export type ModelConfig = z.infer<typeof configSchema>;

export interface TensorSpec {
  readonly name: string;
  readonly shape: readonly number[];
}

export const EMBEDDING = 'model.embed_tokens.weight';
export const FINAL_NORM = 'model.norm.weight';

export const QUERY_KEY_VALUE = ['self_attn.q_proj', 'self_attn.k_proj', 'self_attn.v_proj'] as const;

export function headName(config: ModelConfig): string {
  return config.tie_word_embeddings ? EMBEDDING : 'lm_head.weight';
}

export function layerWeight(layer: number, module: string): string {
  return `model.layers.${layer}.${module}.weight`;
}

export function headSize(config: ModelConfig): number {
  return config.hidden_size / config.num_attention_heads;
}

/** The width of one token's keys, and of its values. */
export function keyWidth(config: ModelConfig): number {
  return config.num_key_value_heads * headSize(config);
}

function perLayer(config: ModelConfig, modules: Readonly<Record<string, readonly number[]>>): TensorSpec[] {
  return Array.from({ length: config.num_hidden_layers }, (_, layer) =>
    Object.entries(modules).map(([module, shape]) => ({ name: layerWeight(layer, module), shape })),
  ).flat();
}

/** The seven linear layers of each block, each [out, in]. */
export function projections(config: ModelConfig): TensorSpec[] {
  const { hidden_size: width, intermediate_size: inner } = config;
  return perLayer(config, {
    'self_attn.q_proj': [width, width],
    'self_attn.k_proj': [keyWidth(config), width],
    'self_attn.v_proj': [keyWidth(config), width],
    'self_attn.o_proj': [width, width],
    'mlp.gate_proj': [inner, width],
    'mlp.up_proj': [inner, width],
    'mlp.down_proj': [width, inner],
  });
}

/** Every weight, under the name and in the shape that transformers gives it. */
export function weightSpecs(config: ModelConfig): TensorSpec[] {
  const width = config.hidden_size;
  return [
    ...[...new Set([EMBEDDING, headName(config)])].map((name) => ({
      name,
      shape: [config.vocab_size, width],
    })),
    ...projections(config),
    ...perLayer(config, { input_layernorm: [width], post_attention_layernorm: [width] }),
    { name: FINAL_NORM, shape: [width] },
  ];
}
