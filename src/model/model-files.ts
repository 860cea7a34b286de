/** A model on disk: `model.onnx`, `config.json` and `tokenizer.json`. */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { z } from 'zod';
import { readOnnxWeights } from '../graph/onnx-read.ts';
import { sameShape } from '../graph/ops.ts';
import type { FloatTensor } from '../graph/tensor.ts';
import { configSchema, type ModelConfig, weightSpecs } from './config.ts';
import { InputError, messageOf, quoted } from './errors.ts';
import { jsonBytes, parseJson } from './json-file.ts';
import { standaloneOnnx } from './standalone-onnx.ts';
import { type Tokenizer, tokenizerFile, tokenizerFileSchema } from './tokenizer.ts';
import type { BaseModel } from './weights.ts';

export const MODEL_FILES = ['config.json', 'tokenizer.json', 'model.onnx'] as const;
export type ModelFileName = (typeof MODEL_FILES)[number];
export type ModelFiles = Readonly<Record<ModelFileName, Uint8Array>>;

export interface LanguageModel extends BaseModel {
  readonly tokenizer: Tokenizer;
}

export interface LoadedModel extends LanguageModel {
  /** SHA-256 of `model.onnx`. */
  readonly hash: string;
}

export function hashOf(bytes: Uint8Array): string {
  return bytesToHex(sha256(bytes));
}

/** A `config.json` that transformers loads. */
export function configFile(config: ModelConfig): Record<string, unknown> {
  return { architectures: ['LlamaForCausalLM'], hidden_act: 'silu', bos_token_id: null, ...config };
}

export function writeModelFiles(model: LanguageModel): ModelFiles {
  const onnx = standaloneOnnx(model);
  return {
    'config.json': jsonBytes({ ...configFile(model.config), onnx_sha256: hashOf(onnx) }),
    'tokenizer.json': jsonBytes(tokenizerFile(model.tokenizer)),
    'model.onnx': onnx,
  };
}

function readWeights(file: string, bytes: Uint8Array, config: ModelConfig): Record<string, FloatTensor> {
  if (/^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 64)))) {
    throw new InputError(`${file} is a web page, not a model: the server does not have the file`);
  }
  let found: Map<string, FloatTensor>;
  try {
    found = readOnnxWeights(bytes);
  } catch (error) {
    throw new InputError(`${file} is not a readable ONNX model: ${messageOf(error)}`);
  }
  const entries = weightSpecs(config).map(({ name, shape }) => {
    const tensor = found.get(name);
    if (!tensor) throw new InputError(`${file} has no weight named ${name}`);
    if (!sameShape(tensor.shape, shape)) {
      throw new InputError(
        `${file}: ${name} is [${tensor.shape.join()}], but config.json implies [${shape.join()}]`,
      );
    }
    if (!tensor.data.every(Number.isFinite)) throw new InputError(`${file}: ${name} holds NaN or infinity`);
    return [name, tensor] as const;
  });
  const tensors = Object.fromEntries(entries);
  // Other initializers are the graph's own constants, whose names never end like this.
  const spare = [...found.keys()].find((name) => name.endsWith('.weight') && !Object.hasOwn(tensors, name));
  if (spare)
    throw new InputError(`${file} has the weight ${quoted(spare)}, for which config.json has no place`);
  return tensors;
}

/** `folder` only names the files in messages. */
export function readModelFiles(folder: string, files: ModelFiles): LoadedModel {
  const config = parseJson(`${folder}/config.json`, files['config.json'], configSchema);
  const tokenizer = parseJson(`${folder}/tokenizer.json`, files['tokenizer.json'], tokenizerFileSchema);
  if (tokenizer.symbols.length !== config.vocab_size) {
    throw new InputError(
      `${folder}/tokenizer.json has ${tokenizer.symbols.length} tokens, not ${config.vocab_size}`,
    );
  }
  const tensors = readWeights(`${folder}/model.onnx`, files['model.onnx'], config);
  const hash = hashOf(files['model.onnx']);
  const stated = parseJson(
    `${folder}/config.json`,
    files['config.json'],
    z.object({ onnx_sha256: z.string().optional() }),
  );
  if ((stated.onnx_sha256 ?? hash) !== hash) {
    throw new InputError(`${folder}/model.onnx is damaged: its SHA-256 is not the one in config.json`);
  }
  return { config, tensors, tokenizer, hash };
}
