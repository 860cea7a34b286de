/** A fixed set of problems that a run goes round. */
import { z } from 'zod';
import { at, range } from '../../graph/arrays.ts';
import type { Context } from '../recipe.ts';
import type { Group } from '../rollout.ts';
import { wholeSetting } from '../settings.ts';

export const poolSettings = {
  'pool.size': wholeSetting(1, 2048, {
    title: 'Problems to start from',
    description: "The run takes this many from the task's generator at its start, and none after.",
    fixed: true,
  }),
};

export const poolSchema = z.array(z.string());

/** This step's problems. Steps take turns through the pool, so a small one comes round again and again. */
export function dueIn(
  pool: readonly string[],
  { settings, step }: Context<{ readonly problems: number }>,
): Group[] {
  return range(Math.min(settings.problems, pool.length)).map((index) => ({
    problem: at(pool, ((step - 1) * settings.problems + index) % pool.length),
    attempts: [],
  }));
}
