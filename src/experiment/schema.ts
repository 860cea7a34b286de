/** The one schema behind validation, the settings form, `--set`, links and the reference docs. */
import { z } from 'zod';
import { OWN_SETTINGS } from '../custom/settings.ts';
import { mapValues, need } from '../graph/arrays.ts';
import { RECIPE_IDS, recipeNamed } from '../recipes/index.ts';
import type { Recipe } from '../recipes/recipe.ts';
import {
  choiceSetting,
  numberSetting,
  type SettingsShape,
  type SettingValue,
  type SettingValues,
  switchSetting,
  wholeSetting,
} from '../recipes/settings.ts';
import { tunedFor } from '../recipes/tuning.ts';
import { MOST_STEPS, type Settings } from '../run/schedule.ts';
import type { Base } from '../tasks/base.ts';
import { TASKS } from './registry.ts';

export const DEFAULT_RANK = 8;

const runSettings = {
  recipe: choiceSetting(RECIPE_IDS, {
    title: 'Method',
    description: 'How the model improves itself.',
    fixed: true,
  }),
  task: choiceSetting(
    TASKS.map(({ id }) => id),
    { title: 'Task', description: 'What it learns.', fixed: true },
  ),
  model: z
    .string()
    .min(1, 'must name a model')
    .max(1000, 'must be at most 1000 characters')
    .meta({ title: 'Base model', description: 'The frozen model under the adapters.', fixed: true }),
  seed: wholeSetting(0, 2 ** 32 - 1, {
    title: 'Seed',
    description: 'Fixes every random draw of the run.',
    fixed: true,
  }),
  steps: wholeSetting(0, MOST_STEPS, {
    title: 'Steps',
    description: 'The length of the run, which also sets the pace of its schedules.',
  }),
  tokens: wholeSetting(0, 4e9, {
    title: 'Budget of tokens',
    description:
      'The run ends once all its players have sampled this many, and its schedules follow the share spent; 0 for no budget.',
  }),
  'lora.rank': wholeSetting(1, 64, {
    title: 'Adapter rank',
    description: 'The width of each low-rank change to the base.',
    fixed: true,
  }),
  'lora.alpha': numberSetting(0.1, 256, {
    title: 'Adapter alpha',
    description: 'Each change is multiplied by alpha / rank.',
    fixed: true,
  }),
  'eval.every': wholeSetting(0, MOST_STEPS, {
    title: 'Evaluate every',
    description:
      'Steps between measurements of greedy held-out accuracy; 0 for none. Looking never changes a run.',
  }),
  'eval.sampledEvery': wholeSetting(0, MOST_STEPS, {
    title: 'Sample the evaluation every',
    description:
      'Steps between the slower measurements of sampled accuracy, majority vote and pass@8; 0 for never.',
  }),
};

/** Better names, beside the released ones that links and files keep. */
export const ALIASES: Readonly<Record<string, string>> = { 'challenger.lengthPenalty': 'challenger.thrift' };

export function settingsShape(recipe: Recipe): SettingsShape {
  return { ...runSettings, ...recipe.settings };
}

/** The versions of the defaults that a link's `v` can name. */
export const VERSIONS = {
  1: { task: 'clock', recipe: 'self-play' },
  2: { task: 'addition', recipe: 'weak-spots' },
} as const;
export type Version = keyof typeof VERSIONS;
/** What the page starts from. The command line and the library stay at 1 unless they are told. */
export const LATEST: Version = 2;

/**
 * What a link means by leaving a setting out. Once released, these may never change. A run's length is in
 * steps or in tokens, and to give one of the two lifts the default limit on the other.
 */
export function defaultSettings(
  recipe: Recipe,
  { task, name }: Base,
  version: Version = 1,
  { steps, tokens }: Partial<SettingValues> = {},
): SettingValues {
  const tuned = tunedFor(task.id);
  const usual: SettingValues = {
    recipe: recipe.id,
    task: task.id,
    model: name,
    seed: 1,
    tokens: 0,
    'lora.rank': DEFAULT_RANK,
    'lora.alpha': 16,
    'eval.every': 10,
    'eval.sampledEvery': 50,
    ...recipe.defaults(tuned),
    ...(version > 1 && recipe.revised),
  };
  const overrides = Object.entries(tuned.overrides ?? {}).filter(([key]) => Object.hasOwn(usual, key));
  const all = { ...usual, ...Object.fromEntries(overrides), ...(steps !== undefined && { tokens: 0 }) };
  return Number(tokens ?? all.tokens) > 0 ? { ...all, steps: MOST_STEPS } : all;
}

const fieldSchema = z.object({
  type: z.enum(['integer', 'number', 'string', 'boolean']),
  title: z.string(),
  description: z.string(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  enum: z.array(z.string()).optional(),
  fixed: z.boolean().default(false),
});

/** A setting as a form or a table needs it. */
export type Field = z.infer<typeof fieldSchema>;

/** Making an experiment asks for every setting's field, and finding them would be most of its time. */
const FIELDS = new WeakMap<z.ZodType, Field>();

export function fieldOf(schema: z.ZodType): Field {
  const field = FIELDS.get(schema) ?? fieldSchema.parse(z.toJSONSchema(schema));
  FIELDS.set(schema, field);
  return field;
}

export function fieldsOf(recipe: Recipe): Record<string, Field> {
  return mapValues(settingsShape(recipe), fieldOf);
}

export const OWN_FIELDS: Readonly<Record<string, Field>> = mapValues(OWN_SETTINGS, fieldOf);

/** A setting that a user's method declares is known only by its value. */
export function methodSetting(key: string, example: SettingValue): z.ZodType<SettingValue> {
  const about = { title: key, description: 'A setting of your method.' };
  if (typeof example === 'boolean') return switchSetting(about);
  const schema =
    typeof example === 'number' ? z.number('must be a number') : z.string().max(200, 'is too long');
  return schema.meta(about);
}

/** Every field of an experiment's form: its recipe's, and those that only its method has. */
export function formFields(settings: Settings): Record<string, Field> {
  const own = methodKeys(settings).map(
    (key) => [key, fieldOf(methodSetting(key, need(settings, key)))] as const,
  );
  return { ...fieldsOf(recipeNamed(settings.recipe)), ...Object.fromEntries(own) };
}

/** The keys that only a user's method gives a meaning. */
export function methodKeys(settings: Settings): string[] {
  const known = { ...settingsShape(recipeNamed(settings.recipe)), ...OWN_SETTINGS };
  return Object.keys(settings).filter((key) => !Object.hasOwn(known, key));
}
