/** Tiny models in the files of a hub repository, with a byte-level BPE tokenizer like GPT-2's. */
import { range } from '../graph/arrays.ts';
import type { ModelConfig } from '../model/config.ts';
import { type ModelSource, planModel } from '../model/hub/plan.ts';
import { readModel } from '../model/hub/read-model.ts';
import { jsonBytes } from '../model/json-file.ts';
import type { LoadedModel } from '../model/model-files.ts';
import { writeSafetensors } from '../model/safetensors.ts';
import { transformersTensors } from '../model/stored-weights.ts';
import { ARCHITECTURES, tinyModel } from './engines.ts';

export type Files = Record<string, Uint8Array>;

export const TEMPLATE =
  '{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}{{ eos_token }}{% endfor %}{% if add_generation_prompt %}<|start|>assistant\n{% endif %}';

/** GPT-2 writes each byte as a visible character: itself, or else the next from U+0100 on. */
function byteSymbols(): string[] {
  let next = 256;
  const isVisible = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return range(256).map((byte) => String.fromCharCode(isVisible(byte) ? byte : next++));
}

const SPECIAL = ['<|end|>', '<|start|>'];
const MERGES = ['i s', 'Ġ is', 'W h', 'a t', 'Wh at'];
/** Like SmolLM2's, it lacks the byte 4. */
const SYMBOLS = [
  ...SPECIAL,
  ...byteSymbols().toSpliced(4, 1),
  ...MERGES.map((pair) => pair.replace(' ', '')),
];
const BYTE_LEVEL = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: true, use_regex: true };

export const TOKENIZER = {
  added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true, normalized: false })),
  normalizer: null,
  pre_tokenizer: BYTE_LEVEL,
  post_processor: null,
  decoder: BYTE_LEVEL,
  model: {
    type: 'BPE',
    vocab: Object.fromEntries(SYMBOLS.map((symbol, id) => [symbol, id])),
    merges: MERGES,
  },
};

function gpt2File(config: ModelConfig): object {
  return {
    model_type: 'gpt2',
    vocab_size: config.vocab_size,
    n_embd: config.hidden_size,
    n_inner: config.intermediate_size,
    n_layer: config.num_hidden_layers,
    n_head: config.num_attention_heads,
    n_positions: config.max_position_embeddings,
    eos_token_id: config.eos_token_id,
  };
}

/** The Qwen2 has a chat template, and the GPT-2 none. By default, each has two more embeddings than tokens. */
export function textModelFiles(
  kind: 'qwen2' | 'gpt2',
  vocabulary = SYMBOLS.length + 2,
  context = 256,
): Files {
  const sizes = { vocab_size: vocabulary, max_position_embeddings: context, num_hidden_layers: 1 };
  const model = tinyModel({ ...ARCHITECTURES[kind], ...sizes });
  const chat = { eos_token: SPECIAL[0], chat_template: TEMPLATE };
  return {
    'config.json': jsonBytes(kind === 'gpt2' ? gpt2File(model.config) : model.config),
    'tokenizer.json': jsonBytes(TOKENIZER),
    'tokenizer_config.json': jsonBytes(kind === 'gpt2' ? {} : chat),
    'model.safetensors': writeSafetensors(transformersTensors(model)),
  };
}

export function sourceOf(files: Files): ModelSource {
  return {
    name: 'tiny',
    sizes: new Map(Object.entries(files).map(([path, { length }]) => [path, length])),
    read: (path) => Promise.resolve(new Uint8Array(files[path] ?? [])),
  };
}

export async function modelFrom(files: Files): Promise<LoadedModel> {
  return readModel(sourceOf(files), await planModel(sourceOf(files)));
}
