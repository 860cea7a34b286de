/** Where an edited problem came from. The page draws a family tree from any recipe whose state has such a buffer. */
import { z } from 'zod';
import { at } from '../../graph/arrays.ts';

const ancestorSchema = z.object({
  problem: z.string(),
  /** The share of the solver's attempts that were right, at `step`. Null if it has made none. */
  solved: z.number().nullable(),
  step: z.number(),
  /** Since the first of its line. */
  edits: z.number(),
});

/** Each entry is a line of descent, oldest first. Its last problem is the one that may be edited. */
export const bufferSchema = z.array(z.array(ancestorSchema).min(1));

export type Ancestor = z.infer<typeof ancestorSchema>;
export type Line = Ancestor[];

/** A longer line keeps its beginning and its last problem. */
const LONGEST_LINE = 32;

export const lastOf = <Each>(line: readonly Each[]): Each => at(line, -1);

export function extended<Child extends object>(
  line: readonly (Child & { edits: number })[] | undefined,
  child: NoInfer<Child>,
): (Child & { edits: number })[] {
  if (!line) return [{ ...child, edits: 0 }];
  return [...line.slice(0, LONGEST_LINE - 1), { ...child, edits: lastOf(line).edits + 1 }];
}
