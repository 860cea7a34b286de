/** A trained solver, in the forms that other tools load. Each is a folder, as file names and their bytes. */
import type { Runtime } from '../engine/runtime.ts';
import { at, need } from '../graph/arrays.ts';
import { Graph } from '../graph/graph.ts';
import { floats } from '../graph/tensor.ts';
import { unflatten, unflattenValue } from '../model/flat-layout.ts';
import { jsonBytes } from '../model/json-file.ts';
import { configFile, type LanguageModel, type LoadedModel, writeModelFiles } from '../model/model-files.ts';
import { writeSafetensors } from '../model/safetensors.ts';
import { tokenizerFile } from '../model/tokenizer.ts';
import { loraTuning } from '../model/tuning.ts';
import { SOLVER } from '../recipes/recipe.ts';
import { checkRunFitsModel, loraOf } from './fit.ts';
import type { SavedRun } from './record.ts';

export type Folder = Readonly<Record<string, Uint8Array>>;

function solverOf(saved: SavedRun, model: LoadedModel) {
  checkRunFitsModel(saved, model);
  const lora = loraOf(saved.experiment.settings);
  return {
    lora,
    tuning: loraTuning(model, lora),
    parameters: need(saved.checkpoint.adapters, SOLVER).parameters,
  };
}

/** The base with the solver's adapter folded into its weights. */
async function mergedSolver(runtime: Runtime, saved: SavedRun, model: LoadedModel): Promise<LanguageModel> {
  const { tuning, parameters } = solverOf(saved, model);
  const program = await runtime.program('export', () => {
    const graph = new Graph();
    const factors = unflattenValue(tuning.specs, graph.input('parameters', [parameters.length]));
    return Object.fromEntries(
      tuning.targets.map(({ name }) => [`merged ${name}`, tuning.merged(graph, factors, name)]),
    );
  });
  const results = await program.run({ parameters: floats(parameters) }, program.outputs);
  const data = await runtime.download(tuning.targets.map(({ name }) => need(results, `merged ${name}`)));
  const merged = tuning.targets.map(
    ({ name, shape }, index) => [name, floats(at(data, index), shape)] as const,
  );
  return { ...model, tensors: { ...model.tensors, ...Object.fromEntries(merged) } };
}

/** For `AutoModelForCausalLM.from_pretrained` and `AutoTokenizer.from_pretrained`. */
export async function huggingFaceFolder(
  runtime: Runtime,
  saved: SavedRun,
  model: LoadedModel,
): Promise<Folder> {
  const { config, tensors, tokenizer } = await mergedSolver(runtime, saved, model);
  const stop = at(tokenizer.symbols, config.eos_token_id);
  return {
    'config.json': jsonBytes(configFile(config)),
    'model.safetensors': writeSafetensors(tensors),
    'tokenizer.json': jsonBytes(tokenizerFile(tokenizer)),
    'tokenizer_config.json': jsonBytes({
      tokenizer_class: 'PreTrainedTokenizerFast',
      eos_token: stop,
      pad_token: stop,
      model_max_length: config.max_position_embeddings,
      model_input_names: ['input_ids', 'attention_mask'],
    }),
  };
}

/** For any ONNX runtime, and for `--model`. */
export async function onnxFolder(runtime: Runtime, saved: SavedRun, model: LoadedModel): Promise<Folder> {
  return writeModelFiles(await mergedSolver(runtime, saved, model));
}

/** For `PeftModel.from_pretrained`, on top of the base. */
export function peftFolder(saved: SavedRun, model: LoadedModel): Folder {
  const { lora, tuning, parameters } = solverOf(saved, model);
  return {
    'adapter_model.safetensors': writeSafetensors(unflatten(tuning.specs, parameters)),
    'adapter_config.json': jsonBytes({
      peft_type: 'LORA',
      task_type: 'CAUSAL_LM',
      base_model_name_or_path: saved.experiment.settings.model,
      r: lora.rank,
      lora_alpha: lora.alpha,
      lora_dropout: 0,
      target_modules: [...new Set(tuning.targets.map(({ name }) => at(name.split('.'), -2)))],
      fan_in_fan_out: false,
      bias: 'none',
      use_rslora: false,
      use_dora: false,
      init_lora_weights: true,
      inference_mode: true,
    }),
  };
}
