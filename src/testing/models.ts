/** Models small enough to test by brute force. */
import type { ModelConfig } from '../model/config.ts';

/** Widths and head size are multiples of 8, so every sampler can run it. */
export function tinyConfig(changes: Partial<ModelConfig> = {}): ModelConfig {
  return {
    model_type: 'llama',
    vocab_size: 7,
    hidden_size: 16,
    intermediate_size: 24,
    num_hidden_layers: 2,
    num_attention_heads: 2,
    num_key_value_heads: 2,
    max_position_embeddings: 64,
    rms_norm_eps: 1e-5,
    rope_theta: 100,
    tie_word_embeddings: false,
    eos_token_id: 0,
    ...changes,
  };
}
