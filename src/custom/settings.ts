/** The settings for what a user brings. Any recipe takes them, and an experiment holds only those that are set. */

import { z } from 'zod';
import { keyOf } from '../graph/random.ts';
import type { Recipe } from '../recipes/recipe.ts';
import {
  type About,
  choiceSetting,
  type SettingsShape,
  type SettingValue,
  type SettingValues,
  switchSetting,
  wholeSetting,
} from '../recipes/settings.ts';
import { HANDWRITING } from '../tasks/pictures/handwriting.ts';
import type { Task } from '../tasks/task.ts';
import { REFERENCE, referenceIn } from './attachments.ts';
import { OWN_PROBLEMS, OWN_TASK, REPLY_TOKENS } from './outlines.ts';
import { MOST_CODE_CHARACTERS } from './sandbox.ts';

const codeSetting = (about: About): z.ZodString =>
  z
    .string()
    .max(MOST_CODE_CHARACTERS, `must be at most ${MOST_CODE_CHARACTERS} characters`)
    .refine((code) => !/\p{Surrogate}/u.test(code), 'must be valid Unicode')
    .meta({ ...about });

const fileSetting = (about: About): z.ZodString =>
  z
    .string()
    .regex(REFERENCE, 'must name a file as NAME@HASH; a path works only after --set')
    .meta({ ...about, fixed: true });

const columnSetting = (about: About): z.ZodString =>
  z
    .string()
    .max(1000, 'must be at most 1000 characters')
    .meta({ ...about, fixed: true });

export const OWN_SETTINGS: SettingsShape = {
  'own.reward': codeSetting({
    title: 'Own reward',
    description: "JavaScript that replaces the verifier's reward in training.",
  }),
  'own.method': codeSetting({
    title: 'Own method',
    description: 'JavaScript that extends the recipe, by replacing some of its hooks.',
  }),
  'own.task': codeSetting({
    title: 'Own task',
    description: 'JavaScript that defines the task.',
    fixed: true,
  }),
  'own.steps': wholeSetting(1, 20_000, {
    title: 'Pretraining steps',
    description: 'For the base of an own task.',
    fixed: true,
  }),
  data: fileSetting({ title: 'File of problems', description: "They replace the task's own." }),
  'data.question': columnSetting({
    title: 'Questions',
    description: 'Their columns, with commas between; or a template such as {a} + {b}.',
  }),
  'data.choices': columnSetting({
    title: 'Options',
    description: 'The column that lists them, or a column for each.',
  }),
  'data.system': columnSetting({ title: 'System prompts', description: 'The column that holds them.' }),
  'data.answer': columnSetting({ title: 'Answers', description: 'The column that holds them, if any does.' }),
  'data.key': choiceSetting(['label', 'text', 'from-0', 'from-1'], {
    title: 'Answer key',
    description: 'How an answer names an option, where the file leaves that in doubt.',
    fixed: true,
  }),
  'data.skip': switchSetting({
    title: 'Leave out unusable rows',
    description: 'Otherwise one such row stops the run before it starts.',
    fixed: true,
  }),
  'data.evaluated': wholeSetting(1, 10_000, {
    title: 'Problems evaluated',
    description: "At most this many of the file's held-out problems are evaluated.",
    fixed: true,
  }),
  'data.replyTokens': wholeSetting(1, 1024, {
    title: 'Longest reply',
    description: 'In tokens, for questions in ordinary language.',
    fixed: true,
  }),
  pictures: fileSetting({
    title: 'Your pictures',
    description: 'They join the unlabelled pool of handwriting.',
  }),
  'model.bits': z.int('must be 8').min(8, 'must be 8').max(8, 'must be 8').meta({
    title: 'Bits for each frozen weight',
    description: 'Rounds the base to 8 bits, to save memory. Otherwise it stays as it came.',
    fixed: true,
  }),
  adapter: fileSetting({
    title: 'Imported adapter',
    description: 'A PEFT adapter that the solver starts from.',
  }),
};

export const CODE_SETTINGS: readonly string[] = ['own.reward', 'own.method', 'own.task'];

/** Those that say which columns make a problem. */
export const LAYOUT_SETTINGS = ['data.question', 'data.choices', 'data.system', 'data.answer', 'data.key'];

export const skipsRows = (settings: SettingValues): boolean => settings['data.skip'] === true;

/** Empty if it is not set. */
export const textOf = (settings: SettingValues, key: string): string => String(settings[key] ?? '');

/** Links leave these defaults out, so they may never change. */
export function numberOf(
  settings: SettingValues,
  key: 'own.steps' | 'data.evaluated' | 'data.replyTokens',
): number {
  // A hub model takes seconds over each problem.
  const evaluated = settings.task === OWN_PROBLEMS ? 64 : 512;
  return Number(
    settings[key] ?? { 'own.steps': 300, 'data.evaluated': evaluated, 'data.replyTokens': REPLY_TOKENS }[key],
  );
}

/** A setting in a few words, with no program, list of choices or hash spelt out. */
export function settingLabel(key: string, value: SettingValue): string {
  if (![...CODE_SETTINGS, 'choices'].includes(key))
    return `${key} = ${referenceIn(key, value)?.name ?? value}`;
  // The number tells one version of the code from another.
  return value === '' ? `no ${key}` : `${key} #${keyOf(String(value)).toString(16).slice(-4)}`;
}

interface Described {
  readonly settings: SettingValues;
  readonly edits: readonly { readonly step: number; readonly key: string; readonly value: SettingValue }[];
}

export interface Code {
  readonly key: string;
  /** The first step that uses it, or 0 if it is there from the start. */
  readonly step: number;
  readonly text: string;
}

/** All the code that an experiment would run. */
export function codeOf(experiment: Described): Code[] {
  const initial = Object.entries(experiment.settings).map(([key, value]) => ({ step: 0, key, value }));
  return [...initial, ...experiment.edits]
    .filter(({ key, value }) => CODE_SETTINGS.includes(key) && value !== '')
    .map(({ step, key, value }) => ({ step, key, text: String(value) }));
}

/** Why a reward of the user's would have nothing to replace; null if it would. */
export function rewardIsUnused(settings: SettingValues, recipe: Recipe, task: Task): string | null {
  if (task.kind === 'game') return `in ${task.id} the only reward is who wins`;
  if (recipe.id === 'spc') return "in spc the solver's reward is the critic's verdict";
  if (recipe.labelFree || !recipe.needs.includes('verifier'))
    return `${recipe.id} never asks the verifier, so there is no reward to replace`;
  if (recipe.paysItself) return `${recipe.id} works out its own rewards, which are part of the method`;
  const reward = textOf(settings, 'reward');
  if (['', 'verifier', 'signed'].includes(reward)) return null;
  return `with reward=${reward} the verifier is never asked, so there is no reward to replace`;
}

/** Where a problem has many right answers, a file's answers are no use, and the task's verifier stays. */
export function isUnlabelled(settings: SettingValues, task: Task): boolean {
  return (
    'data' in settings && textOf(settings, 'data.answer') === '' && task.kind !== 'game' && task.singleAnswer
  );
}

function validateData(settings: SettingValues, recipe: Recipe, task: Task): string | null {
  if (task.kind === 'game') return `data: ${task.id} is a game, and has no problems to replace`;
  if (task.id === HANDWRITING) return `data: ${task.id} takes a folder of pictures, and no file of problems`;
  if (!('data.question' in settings)) return 'data.question: must name the column of questions';
  if ((settings.source ?? 'uniform') !== 'uniform')
    return `source: with ${settings.source} the model writes the problems, so the file would go unused; set source to uniform`;
  if (task.id === OWN_PROBLEMS && recipe.family === 'challenger' && !('source' in settings))
    return `recipe: ${recipe.id} writes problems of its own, which nobody could check on ${task.id}`;
  if (isUnlabelled(settings, task) && !recipe.labelFree && textOf(settings, 'own.reward') === '')
    return `recipe: ${recipe.id} checks answers, and the file has none; choose a label-free method such as ttrl, or give own.reward`;
  return null;
}

/** Why these settings make no sense together, naming one of them; null if they do. */
export function validateCustom(settings: SettingValues, recipe: Recipe, task: Task): string | null {
  const unused = textOf(settings, 'own.reward') && rewardIsUnused(settings, recipe, task);
  if (unused) return `own.reward: ${unused}`;
  const isIdle = (key: string): boolean => {
    if (key === 'own.task' || key === 'own.steps') return task.id !== OWN_TASK;
    return key === 'data.replyTokens'
      ? task.id !== OWN_PROBLEMS
      : key.startsWith('data.') && !('data' in settings);
  };
  const idle = Object.keys(settings).find(isIdle);
  if (idle === 'data.replyTokens') return `${idle}: it applies only to the task ${OWN_PROBLEMS}`;
  if (idle)
    return `${idle}: it applies only ${idle.startsWith('own.') ? `to the task ${OWN_TASK}` : 'with data'}`;
  if ('pictures' in settings && task.id !== HANDWRITING)
    return `pictures: they apply only to the task ${HANDWRITING}`;
  if ('pictures' in settings && !recipe.labelFree)
    return `recipe: ${recipe.id} checks answers, and your pictures have none; choose a label-free method such as visplay`;
  return 'data' in settings ? validateData(settings, recipe, task) : null;
}
