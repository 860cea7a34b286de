/**
 * Inner runs: copies of an adapter are trained, measured and thrown away, so that whatever taught them can be paid.
 * They sample through the step's own policy, so their tokens count. The page shows a state's `trials`.
 */
import { z } from 'zod';
import { at, range } from '../../graph/arrays.ts';
import type { AdapterName } from '../../model/policy.ts';
import { INNER, type Sampler } from '../recipe.ts';

/** For each inner run of the last step: what taught it, its score before and after, and whether it was taken up. */
export const trialsSchema = z.array(
  z.object({ taught: z.string(), before: z.number(), after: z.number(), kept: z.boolean() }),
);
export type Trial = z.infer<typeof trialsSchema>[number];

export interface Students {
  /** Asks the same of each in turn. */
  each<Result>(job: (adapter: string, index: number) => Promise<Result>): Promise<Result[]>;
  /** Replaces an adapter with one of them. */
  promote(index: number, to: string): Promise<void>;
  dismiss(): Promise<unknown>;
}

/** Copies of an adapter or, if that is null, blank ones that start alike. */
export async function enrol(
  { policy, key }: Pick<Sampler, 'policy' | 'key'>,
  from: AdapterName,
  count: number,
): Promise<Students> {
  // Evaluation may enrol its own in the middle of a step. Its keys differ, and so do these names.
  const names = range(count).map((index) => `${INNER}-${key(INNER)}-${index}`);
  const each: Students['each'] = async (job) => {
    const results = [];
    for (const [index, name] of names.entries()) results.push(await job(name, index));
    return results;
  };
  await each((name) => (from === null ? policy.create(name, key(INNER)) : policy.copy(from, name)));
  return {
    each,
    promote: (index, to) => policy.copy(at(names, index), to),
    dismiss: () => each((name) => policy.remove(name)),
  };
}

export const bestIndex = (scores: readonly number[]): number => scores.indexOf(Math.max(...scores));
