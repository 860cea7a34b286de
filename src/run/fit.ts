/** Checks that a model, a task and a saved run belong together. */

import { InputError, quoted } from '../model/errors.ts';
import { flatSize } from '../model/flat-layout.ts';
import type { Model } from '../model/format.ts';
import type { LoraSettings } from '../model/lora.ts';
import type { LanguageModel, LoadedModel } from '../model/model-files.ts';
import { withEightBits } from '../model/packed-tensor.ts';
import { seeing } from '../model/patches.ts';
import { inText } from '../model/text-format.ts';
import { loraTuning } from '../model/tuning.ts';
import { SOLVER } from '../recipes/recipe.ts';
import type { Base } from '../tasks/base.ts';
import type { SavedRun } from './record.ts';
import type { Settings } from './schedule.ts';

export function loraOf(settings: Settings): LoraSettings {
  return { rank: settings['lora.rank'], alpha: settings['lora.alpha'] };
}

/** The base as a run computes with it. */
export function atPrecision(weights: LoadedModel, settings: Settings): LoadedModel {
  return settings['model.bits'] === 8 ? withEightBits(weights) : weights;
}

/** The weights, with the task put as they must be asked it. An `InputError` says why, if it cannot be. */
export function fitModel(base: Base, name: string, weights: LoadedModel): Model {
  const { task, format, probes = [], pretraining, pictures } = base;
  const { tokenizer, config } = weights;
  const { patch_size: side, num_channels: channels = 1 } = config;
  if (pictures && (side !== pictures.side || channels !== pictures.channels))
    throw new InputError(`model: ${quoted(name)} cannot see the pictures of ${task.id}`);
  if (tokenizer.conventions) {
    const hasRoles = pretraining && (format.verdict ?? format.questioner ?? base.speaks);
    if (task.kind === 'game' || format.review || hasRoles)
      throw new InputError(
        `model: ${quoted(name)} cannot play ${task.id}, whose turns are written in the symbols of ${base.name}`,
      );
    const hasTurns = task.kind === 'episode';
    if (hasTurns && !tokenizer.conventions.chat)
      throw new InputError(
        `model: ${quoted(name)} cannot play ${task.id}, as it has no chat template to take turns in`,
      );
    const isSymbolic = pretraining !== undefined;
    const fitted = inText({ format, probes }, tokenizer, tokenizer.conventions, { isSymbolic, hasTurns });
    for (const text of [fitted.format.prompt(task.example), fitted.format.challenge?.prompt])
      tokenizer.encode(text ?? '');
    return { ...weights, ...fitted };
  }
  const needed = pretraining?.symbols ?? Array.from(format.prompt(task.example) + format.stop);
  const missing = needed.find((symbol) => !tokenizer.symbols.includes(symbol));
  if (missing !== undefined) {
    throw new InputError(
      `model: ${quoted(name)} cannot read the task ${task.id}, as it has no token ${quoted(missing)}`,
    );
  }
  return { ...weights, format, probes };
}

/** The same model, with the pixels of any pictures that the task's problems name. */
export async function withPictures<M extends LanguageModel>(
  { pictures }: Pick<Base, 'pictures'>,
  model: M,
): Promise<M> {
  return pictures ? seeing(model, await pictures.open(), pictures.cells) : model;
}

export function checkRunFitsModel(
  { experiment, provenance, checkpoint }: SavedRun,
  model: LoadedModel,
): void {
  const { settings } = experiment;
  if (provenance.modelHash !== model.hash) {
    throw new InputError(
      `model: ${quoted(settings.model)} is not the file that this run was trained on (SHA-256 differs)`,
    );
  }
  if (!Object.hasOwn(checkpoint.adapters, SOLVER))
    throw new InputError(`The run's checkpoint has no ${SOLVER} adapter`);
  const size = flatSize(loraTuning(model, loraOf(settings)).specs);
  for (const [name, { parameters, mean, variance }] of Object.entries(checkpoint.adapters)) {
    if ([parameters, mean, variance].some(({ length }) => length !== size)) {
      throw new InputError(
        `The run's adapter ${quoted(name)} does not fit ${quoted(settings.model)} at rank ${settings['lora.rank']}`,
      );
    }
  }
}
