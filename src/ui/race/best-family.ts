/** Which of a buffer's lines of descent tells the best story. */
import { at } from '../../graph/arrays.ts';
import { type Ancestor, lastOf } from '../../recipes/shared/lineage.ts';
import { type Family, familyAround } from '../lineage/family.ts';

type Line = readonly Ancestor[];
type LevelOf = (problem: string) => number;

/** Up to its hardest problem. Where levels tell nothing, all of it. */
function toHardest(line: Line, levelOf: LevelOf): Line {
  const levels = line.map(({ problem }) => levelOf(problem));
  const hardest = levels.indexOf(Math.max(...levels));
  return hardest === 0 ? line : line.slice(0, hardest + 1);
}

/** Negative if `a` is the better story: it ends harder, or else has climbed further, or else is more direct. */
function compare(a: Line, b: Line, levelOf: LevelOf): number {
  const end = (line: Line): number => levelOf(lastOf(line).problem);
  const climb = (line: Line): number => end(line) - levelOf(at(line, 0).problem);
  const directness = climb(a) > 0 ? lastOf(a).edits - lastOf(b).edits : b.length - a.length;
  return end(b) - end(a) || climb(b) - climb(a) || directness;
}

/** The best family in `lines`, unless `shown` is as good: a tree that is being read should not change for less. */
export function bestFamily(
  lines: readonly Line[],
  levelOf: LevelOf,
  shown?: Family<Ancestor>,
): Family<Ancestor> | undefined {
  const [trunk] = lines.map((line) => toHardest(line, levelOf)).sort((a, b) => compare(a, b, levelOf));
  if (!trunk || (shown && compare(shown.trunk, trunk, levelOf) <= 0)) return shown;
  return familyAround(trunk, lines, ({ problem }) => problem);
}
