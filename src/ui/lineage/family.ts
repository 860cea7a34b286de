/** From lines of descent, of problems or of anything else, to the rows of a family tree. */
import { at } from '../../graph/arrays.ts';

export interface Kin {
  readonly step: number;
  /** Since the first of its line. */
  readonly edits: number;
}

export interface Family<Each extends Kin> {
  /** Oldest first. */
  readonly trunk: readonly Each[];
  /** For each of the trunk, its other children that still have descendants. */
  readonly branches: readonly (readonly Each[])[];
}

export function familyAround<Each extends Kin>(
  trunk: readonly Each[],
  lines: readonly (readonly Each[])[],
  textOf: (each: Each) => string,
): Family<Each> {
  const isSame = (a: Each | undefined, b: Each | undefined): boolean =>
    a !== undefined && b !== undefined && textOf(a) === textOf(b) && a.step === b.step;
  const branches = trunk.map((ancestor, depth) => {
    const children = lines.flatMap((line) => (isSame(line[depth], ancestor) && line[depth + 1]) || []);
    return children.filter(
      (child, index) =>
        child.edits === ancestor.edits + 1 &&
        !isSame(child, trunk[depth + 1]) &&
        children.findIndex((other) => isSame(other, child)) === index,
    );
  });
  return { trunk, branches };
}

export type Row<Each extends Kin> = Each & {
  /** Set if it was made from this by one edit. */
  readonly parent: Each | undefined;
  /** Edits that are left out between the row above and this one. */
  readonly skipped: number;
  readonly isBranch: boolean;
};

/** At most `most` rows: the two ends, then the edits that reached a new height, then the rest, then branches. */
export function rowsOf<Each extends Kin>(
  { trunk, branches }: Family<Each>,
  heightOf: (each: Each) => number,
  most: number,
): Row<Each>[] {
  const heights = trunk.map(heightOf);
  const worth = (depth: number): number =>
    depth === 0 || depth === trunk.length - 1
      ? 2
      : Number(at(heights, depth) > Math.max(...heights.slice(0, depth)));
  const depths = [...trunk.keys()]
    .sort((a, b) => worth(b) - worth(a))
    .slice(0, most)
    .sort((a, b) => a - b);
  let room = most - depths.length;
  return depths.flatMap((depth, row) => {
    const [ancestor, parent, above] = [at(trunk, depth), trunk[depth - 1], trunk[depths[row - 1] ?? -1]];
    const twigs = at(branches, depth).slice(0, Math.max(0, room));
    room -= twigs.length;
    return [
      {
        ...ancestor,
        parent: parent?.edits === ancestor.edits - 1 ? parent : undefined,
        skipped: above ? ancestor.edits - above.edits - 1 : 0,
        isBranch: false,
      },
      ...twigs.map((twig) => ({ ...twig, parent: ancestor, skipped: 0, isBranch: true })),
    ];
  });
}
