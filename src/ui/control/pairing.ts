import { RECIPES, recipeNamed } from '../../recipes/index.ts';
import { suits } from '../../recipes/recipe.ts';
import { type Experiment, makeExperiment } from '../../run/experiment.ts';
import type { Settings } from '../../run/schema.ts';
import { TASKS, taskNamed } from '../../tasks/index.ts';

/**
 * The experiment after a task or a method is chosen. Each pair has its own defaults, so only the seed carries
 * over. If the other of the two does not suit the choice, the first that does takes its place.
 */
export function withChoice(settings: Settings, key: 'task' | 'recipe', id: string): Experiment {
  const chosen = { recipe: settings.recipe, task: settings.task, seed: settings.seed, [key]: id };
  const [recipe, task] = [recipeNamed(chosen.recipe), taskNamed(chosen.task)];
  if (suits(recipe, task)) return makeExperiment(chosen);
  return makeExperiment(
    key === 'task'
      ? { ...chosen, recipe: (RECIPES.find((each) => suits(each, task)) ?? recipe).id }
      : { ...chosen, task: (TASKS.find((each) => suits(recipe, each)) ?? task).id },
  );
}
