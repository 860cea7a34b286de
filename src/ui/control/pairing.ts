import { METHOD } from '../../custom/method-program.ts';
import { OWN_SETTINGS, rewardIsUnused, textOf } from '../../custom/settings.ts';
import { withMethodForData } from '../../experiment/data-settings.ts';
import { chosenSettings, loadExperiment, makeExperiment, versionOf } from '../../experiment/experiment.ts';
import { BASES, baseFor } from '../../experiment/registry.ts';
import { LATEST, methodKeys, VERSIONS } from '../../experiment/schema.ts';
import { loadRecipe } from '../../recipes/index.ts';
import { suits } from '../../recipes/recipe.ts';
import type { SettingValues } from '../../recipes/settings.ts';
import { tunedFor } from '../../recipes/tuning.ts';
import type { Experiment, Settings } from '../../run/schedule.ts';
import type { Task } from '../../tasks/task.ts';
import { LISTED } from '../gallery/listed.ts';

/** Tasks that were made for a judge open with one, unless the user has chosen another method that suits them. */
const JUDGED_BY: Readonly<Record<string, string>> = {
  stories: 'rubric-rl',
  reading: 'scope',
  secret: 'self-redteam',
  'countdown-judged': 'self-judge',
};

/** What the user brought, for another method on the same task. A reward goes if it has nothing to replace. */
async function withWhatWasBrought(
  chosen: SettingValues,
  settings: Settings,
  task: Task,
): Promise<SettingValues> {
  const recipe = await loadRecipe(textOf(chosen, 'recipe'));
  const keepsReward = rewardIsUnused(recipe.defaults(tunedFor(task.id)), recipe, task) === null;
  const own = Object.entries(settings).filter(
    ([key]) =>
      Object.hasOwn(OWN_SETTINGS, key) &&
      key !== METHOD &&
      (key !== 'own.reward' || keepsReward) &&
      (key !== 'pictures' || recipe.labelFree),
  );
  if (own.length === 0) return chosen;
  const { model, 'lora.rank': rank } = settings;
  const all = { ...chosen, model, 'lora.rank': rank, ...Object.fromEntries(own) };
  return 'data' in settings ? withMethodForData(all, task) : all;
}

/**
 * The experiment after a task or a method is chosen. It has the pair's own defaults, the seed, and what the user
 * brought for the task; `carryOver` adds the rest. If the other of the two does not suit the choice, the first that
 * does takes its place.
 */
export async function withChoice(
  settings: Settings,
  key: 'task' | 'recipe',
  id: string,
): Promise<Experiment> {
  const chosen = { v: LATEST, recipe: settings.recipe, task: settings.task, seed: settings.seed, [key]: id };
  const [recipe, base] = [await loadRecipe(chosen.recipe), baseFor(chosen.task)];
  const isUnchosen = recipe.id === VERSIONS[LATEST].recipe && !(METHOD in settings);
  const judged = key === 'task' && (isUnchosen || !suits(recipe, base)) && JUDGED_BY[id];
  if (judged) return loadExperiment({ ...chosen, recipe: judged });
  if (!suits(recipe, base))
    return loadExperiment(
      key === 'task'
        ? { ...chosen, recipe: (LISTED.find((each) => suits(each, base)) ?? recipe).id }
        : { ...chosen, task: (BASES.find((each) => suits(recipe, each)) ?? base).task.id },
    );
  if (key === 'recipe') return loadExperiment(await withWhatWasBrought(chosen, settings, base.task));
  // A method of the user's own goes with its recipe to another task.
  const method = Object.entries(settings).filter(
    ([name]) => name === METHOD || methodKeys(settings).includes(name),
  );
  return makeExperiment({ ...chosen, ...Object.fromEntries(method) });
}

/** The settings that say what is learnt. A file with no answers may need its reward. */
const definesProblems = (key: string, settings: Settings): boolean =>
  /^(recipe|task|data|data\..*|pictures|own\.task|own\.steps)$/.test(key) ||
  ('data' in settings && (key === 'source' || key === 'own.reward'));

/** As `withChoice`, for a model or an adapter on `task`. The method stays if it suits. */
export async function withModel(
  settings: Settings,
  task: string,
  weights: SettingValues,
): Promise<Experiment> {
  const paired = task === settings.task ? { settings, edits: [] } : await withChoice(settings, 'task', task);
  const problems = Object.entries(chosenSettings(paired)).filter(([key]) =>
    definesProblems(key, paired.settings),
  );
  return makeExperiment({ v: versionOf(paired), ...Object.fromEntries(problems), ...weights });
}
