import { describe, expect, it } from 'vitest';
import { RECIPES } from '../recipes/index.ts';
import { suits } from '../recipes/recipe.ts';
import { TASKS } from '../tasks/index.ts';
import { readLink } from './link.ts';
import { fieldsOf } from './schema.ts';

describe.each(RECIPES)('$id', (recipe) => {
  // Links leave defaults out, so changing a released one changes what old links mean. Only add to this snapshot.
  it.each(TASKS.filter((task) => suits(recipe, task)))('keeps its version 1 defaults on $id', (task) => {
    expect(readLink(`#v=1&recipe=${recipe.id}&task=${task.id}`).experiment.settings).toMatchSnapshot();
  });

  it('states a range for every number', () => {
    const numbers = Object.entries(fieldsOf(recipe)).filter(
      ([, { type }]) => type === 'integer' || type === 'number',
    );
    for (const [key, { minimum = Number.NaN, maximum = Number.NaN }] of numbers)
      expect(maximum - minimum, key).toBeLessThan(2 ** 32);
  });
});
