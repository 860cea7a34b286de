/** A robot's program: four moves to start, and four for each lap. One test checks where each part takes it. */
import { at, range, total } from '../../../graph/arrays.ts';

const HEADINGS = { U: [0, 1], D: [0, -1], L: [-1, 0], R: [1, 0] } as const;
export const MOVES = Object.keys(HEADINGS).flatMap((heading) => [1, 2, 3].map((length) => heading + length));

export const PARTS = ['start', 'lap'];
export const PART_LINES = 4;
/** Counted from 1. */
export const LINES = range(PARTS.length * PART_LINES).map((index) => index + 1);

export type Program = readonly string[];
export type Edit = readonly [line: number, move: string];
export type Vector = readonly [x: number, y: number];

export const partOf = (line: number): number => Math.floor((line - 1) / PART_LINES);
export const linesOf = (part: number): number[] => LINES.filter((line) => partOf(line) === part);

export function vectorOf(move: string): Vector {
  const [, [x, y]] = Object.entries(HEADINGS).find(([heading]) => move.startsWith(heading)) ?? ['', [0, 0]];
  return [x * Number(move[1]), y * Number(move[1])];
}

/** How far one part of a program must still go to end where it should. Its test passes at [0, 0]. */
export function missOf(wanted: Program, program: Program, part: number): Vector {
  const along = (axis: 0 | 1): number =>
    total(
      linesOf(part).map(
        (line) => vectorOf(at(wanted, line - 1))[axis] - vectorOf(at(program, line - 1))[axis],
      ),
    );
  return [along(0), along(1)];
}

export const passes = (wanted: Program, program: Program, part: number): boolean =>
  missOf(wanted, program, part).every((miss) => miss === 0);

/** A later edit of a line wins. */
export const edited = (program: Program, edits: readonly Edit[]): Program =>
  program.map((move, index) => edits.findLast(([line]) => line === index + 1)?.[1] ?? move);

/** The edits that turn one program into another. */
export const editsBetween = (from: Program, to: Program): Edit[] =>
  to.flatMap((move, index): Edit[] => (move === from[index] ? [] : [[index + 1, move]]));

export const patchOf = (edits: readonly Edit[]): string =>
  edits.map(([line, move]) => `${line}=${move}`).join(' ');

/** Null unless the text is edits such as `2=L1 7=U3`. */
export function editsIn(patch: string): Edit[] | null {
  if (!/^([1-8]=[UDLR][1-3] )+$/.test(`${patch} `)) return null;
  return patch.split(' ').map((edit) => [Number(edit[0]), edit.slice(2)]);
}
