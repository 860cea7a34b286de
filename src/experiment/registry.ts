/** The tasks and models that a setting can name. */

import { ownProblemsBase, ownTaskBase } from '../custom/outlines.ts';
import { InputError, quoted } from '../model/errors.ts';
import { isFolderName, readHubName } from '../model/hub/names.ts';
import { loadRecipe, RECIPE_IDS } from '../recipes/index.ts';
import type { SettingValues } from '../recipes/settings.ts';
import { type Base, hasProblems } from '../tasks/base.ts';
import { BUILT_IN, SHIPPED_BASES } from '../tasks/index.ts';
import type { Task, VerifiedTask } from '../tasks/task.ts';

export const BASES: readonly Base[] = [...BUILT_IN, ownProblemsBase, ownTaskBase];
export const TASKS: readonly Task[] = BASES.map(({ task }) => task);

/** A task, with its default model. */
export function baseFor(id: string): Base {
  const base = BASES.find(({ task }) => task.id === id);
  if (base) return base;
  throw new InputError(`task: ${quoted(id)} is not one of ${TASKS.map((each) => each.id).join(', ')}`);
}

export const taskNamed = (id: string): Task => baseFor(id).task;

/** Whether the recipe that some settings name has a model read its replies whole. */
export async function isJudged({ recipe }: SettingValues): Promise<boolean> {
  const { needs = [] } = RECIPE_IDS.includes(String(recipe)) ? await loadRecipe(String(recipe)) : {};
  return needs.includes('judging') || needs.includes('verdicts');
}

export interface ShippedModel {
  /** Its folder in `public/models`. */
  readonly id: string;
  /** The task that it was pretrained on. */
  readonly task: string;
}

export const MODELS: readonly ShippedModel[] = SHIPPED_BASES.map(({ name, task }) => ({
  id: name,
  task: task.id,
})).filter(({ id }, index, all) => all.findIndex((each) => each.id === id) === index);

export function isShipped(name: string): boolean {
  return MODELS.some(({ id }) => id === name);
}

/** Whether a page can have it only from its user: a hub model, or a folder. */
export function isBrought(name: string): boolean {
  return isFolderName(name) || readHubName(name) !== undefined;
}

export function unknownModel(name: string, alternative = ''): InputError {
  return new InputError(
    `model: ${quoted(name)} is not one of ${MODELS.map(({ id }) => id).join(', ')}${alternative}`,
  );
}

/** For what only problems can do, such as being replaced by a file's. */
export function withoutGame(base: Base): Base<VerifiedTask> {
  if (hasProblems(base)) return base;
  throw new InputError(`data: ${base.task.id} is a game, and has no problems to replace`);
}
