import { InputError, quoted } from '../model/errors.ts';
import { rZero } from './r-zero.ts';
import type { Recipe } from './recipe.ts';
import { selfPlay } from './self-play.ts';

export const RECIPES: readonly Recipe[] = [selfPlay, rZero];

export function recipeNamed(id: string): Recipe {
  const recipe = RECIPES.find((each) => each.id === id);
  if (!recipe)
    throw new InputError(`recipe: ${quoted(id)} is not one of ${RECIPES.map((each) => each.id).join(', ')}`);
  return recipe;
}
