import { expect, it } from 'vitest';
import { loadExperiment } from '../../experiment/experiment.ts';
import { recipeStateOf } from '../state/store.ts';
import { viewsOf } from './views.ts';

it.each([
  ['alita-g', ['memory']],
  ['inspo', ['memory', 'population']],
  ['reward-search', ['population', 'trials']],
  ['soar', ['trials']],
  ['rstar-math', ['tree']],
  // Its `memory` holds causes of failure, not entries.
  ['diagevo', []],
  ['grpo', []],
])('%s has the views %j before its first step', async (recipe, views) => {
  expect(viewsOf({ experiment: await loadExperiment({ recipe }), scene: undefined })).toEqual(views);
});

it("finds a recipe's state under a method of one's own", async () => {
  const experiment = await loadExperiment({
    recipe: 'alita-g',
    'own.method': "export default { extends: 'alita-g' };",
  });
  expect(recipeStateOf({ experiment, recipeState: { recipe: { memory: [] }, method: {} } })).toEqual({
    memory: [],
  });
});
