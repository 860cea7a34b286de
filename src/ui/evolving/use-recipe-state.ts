import { useMemo } from 'react';
import type { z } from 'zod';
import { recipeStateOf, usePage } from '../state/store.ts';

/** The part of the recipe's state that `schema` describes. Undefined until there is one. */
export function useRecipeState<State>(schema: z.ZodType<State>): State | undefined {
  const state = usePage(recipeStateOf);
  return useMemo(() => schema.safeParse(state).data, [schema, state]);
}
