/** Which views a run has. The shape of a recipe's state decides, and is known before the first step. */
import { z } from 'zod';
import type { Recipe } from '../../recipes/recipe.ts';
import { type PageState, recipeOf } from '../state/store.ts';

export type ViewName = 'memory' | 'population' | 'trials' | 'tree';

/** Those of the object inside any lists. */
function fieldsOf(schema: unknown): Readonly<Record<string, unknown>> {
  if (schema instanceof z.ZodArray || schema instanceof z.ZodNullable) return fieldsOf(schema.unwrap());
  return schema instanceof z.ZodObject ? schema.shape : {};
}

/** For each part of a state, a field that tells it from another of the same name. */
const PARTS = [
  ['memory', 'served'],
  ['population', 'edits'],
  ['trials', 'taught'],
] as const;

export function viewsOf(page: Pick<PageState, 'experiment' | 'scene'>): ViewName[] {
  const state = fieldsOf(recipeOf(page).state);
  const kept = PARTS.filter(([name, field]) => field in fieldsOf(state[name])).map(([name]) => name);
  const isSearched =
    'search.descents' in page.experiment.settings ||
    page.scene?.groups.some(({ related }) => related?.some(({ role }) => role === 'step'));
  return isSearched ? [...kept, 'tree'] : kept;
}

/** False where something besides weights is learnt, so that the page's usual words for a step would mislead. */
export const hasUsualStep = ({ family }: Pick<Recipe, 'family'>): boolean =>
  family !== 'memory' && family !== 'evolution' && family !== 'search';

const AGENT_TASKS: readonly string[] = ['search', 'workshop', 'repair'];

/** What stands beside the chart, if the page opens with the chart and not with the arena. */
export function leadOf(page: PageState): 'views' | 'ask' | undefined {
  const recipe = recipeOf(page);
  if (recipe.races || !page.view.panels.includes('arena')) return undefined;
  if (viewsOf(page).length > 0) return 'views';
  return !hasUsualStep(recipe) || recipe.needs.some((need) => AGENT_TASKS.includes(need)) ? 'ask' : undefined;
}
