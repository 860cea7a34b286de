/**
 * Packing circles into a square, so that their radii add up to most. A program places twelve centres, and each circle
 * grows until it meets a wall or is half way to a neighbour. The model reads which way each is being pushed, and
 * writes a diff: `C ↖ ↘4 ` quotes that report on C, and moves C four units down and to the right.
 */
import { at, chunks, range, total } from '../../../graph/arrays.ts';
import { Random } from '../../../graph/random.ts';
import { InputError, quoted } from '../../../model/errors.ts';
import type { Format } from '../../../model/format.ts';
import { EVALUATION_SIZE } from '../../split.ts';
import { defineTask, type QuestionTask } from '../../task.ts';
import { spaced, wordsOf } from '../world.ts';

export const SIDE = 1000;
export const CIRCLES = wordsOf('A B C D E F G H I J K L');
export const MOST_MOVES = 4;
export const MOVE_TOKENS = 3;

export type Point = readonly [x: number, y: number];

const COMPASS: Readonly<Record<string, Point>> = {
  '→': [1, 0],
  '↗': [1, 1],
  '↑': [0, 1],
  '↖': [-1, 1],
  '←': [-1, 0],
  '↙': [-1, -1],
  '↓': [0, -1],
  '↘': [1, -1],
};
export const ARROWS = Object.keys(COMPASS);
/** The report on a circle that is pushed no way. */
export const STILL = '·';
export const SHIFTS = ARROWS.flatMap((arrow) => [`${arrow}1`, `${arrow}4`]);

export const programOf = (centres: readonly Point[]): string => centres.join(' ');
export const centresOf = (program: string): Point[] =>
  chunks(program.split(/[ ,]/).map(Number), 2).map(([x = 0, y = 0]) => [x, y]);

const lengthOf = ([x, y]: Point): number => Math.sqrt(x * x + y * y);

/** Something that could stop a circle: the radius at which it would, and how that grows as the centre moves. */
interface Limit {
  readonly radius: number;
  readonly slope: Point;
  /** A wall is none. */
  readonly neighbour?: number;
}

function limitsOn(centres: readonly Point[], index: number): Limit[] {
  const [x, y] = at(centres, index);
  const limits: Limit[] = [
    { radius: x, slope: [1, 0] },
    { radius: SIDE - x, slope: [-1, 0] },
    { radius: y, slope: [0, 1] },
    { radius: SIDE - y, slope: [0, -1] },
  ];
  for (const [neighbour, [a, b]] of centres.entries()) {
    const distance = lengthOf([x - a, y - b]);
    const scale = 2 * Math.max(1, distance);
    if (neighbour !== index)
      limits.push({ radius: distance / 2, slope: [(x - a) / scale, (y - b) / scale], neighbour });
  }
  return limits;
}

const tightest = (limits: readonly Limit[]): number => Math.min(...limits.map(({ radius }) => radius));

export function radiiOf(program: string): number[] {
  const centres = centresOf(program);
  return centres.map((_, index) => tightest(limitsOn(centres, index)));
}

/** The sum of the radii, in a square whose side is 1. */
export const scoreOf = (program: string): number => total(radiiOf(program)) / SIDE;

/** A limit presses on a circle if it is within this of being the tightest. A smaller net push is none. */
const [NEAR, FAINT] = [6, 0.1];

/** For each circle, the arrow nearest to the way in which its walls and neighbours push it. */
export function reportOn(program: string): string[] {
  const centres = centresOf(program);
  const pushes = centres.map((): Point => [0, 0]);
  const push = (circle: number, [x, y]: Point, force: number): void => {
    const [a, b] = at(pushes, circle);
    pushes[circle] = [a + force * x, b + force * y];
  };
  for (const circle of centres.keys()) {
    const limits = limitsOn(centres, circle);
    const radius = tightest(limits);
    const near = limits.filter((limit) => limit.radius < radius + NEAR);
    const forces = near.map((limit) => radius + NEAR - limit.radius);
    for (const [index, { slope, neighbour }] of near.entries()) {
      const force = at(forces, index) / total(forces);
      push(circle, slope, force);
      if (neighbour !== undefined) push(neighbour, slope, -force);
    }
  }
  return pushes.map(([x, y]) => {
    const along = Object.values(COMPASS).map(([a, b]) => (a * x + b * y) / lengthOf([a, b]));
    return lengthOf([x, y]) < FAINT ? STILL : at(ARROWS, along.indexOf(Math.max(...along)));
  });
}

/** The program after a diff. Null if the diff is malformed, misquotes the report, or moves a centre out of the square. */
export function patched(program: string, diff: string): string | null {
  const [centres, report] = [centresOf(program), reportOn(program)];
  const moves = chunks(wordsOf(diff), MOVE_TOKENS);
  if (moves.length < 1 || moves.length > MOST_MOVES) return null;
  for (const [circle = '', quote, shift = ''] of moves) {
    const [index, heading] = [CIRCLES.indexOf(circle), COMPASS[shift.slice(0, 1)]];
    if (index < 0 || quote !== report[index] || !heading || !SHIFTS.includes(shift)) return null;
    const [[x, y], size] = [at(centres, index), Number(shift[1])];
    centres[index] = [x + size * heading[0], y + size * heading[1]];
  }
  return centres.flat().every((value) => value > 0 && value < SIDE) ? programOf(centres) : null;
}

/** Some moves, each of any circle, and in any direction unless `shiftFor` says which. */
export function randomDiff(
  program: string,
  moves: number,
  random: Random,
  shiftFor = (_report: string): string => random.pick(SHIFTS),
): string {
  const report = reportOn(program);
  const chosen = random.shuffled([...CIRCLES.keys()]).slice(0, moves);
  return spaced(
    chosen.flatMap((index) => [at(CIRCLES, index), at(report, index), shiftFor(at(report, index))]),
  );
}

const generate = (_level: number, random: Random): string =>
  programOf(CIRCLES.map(() => [50 + random.below(SIDE - 99), 50 + random.below(SIDE - 99)]));

function readProblem(typed: string): string {
  const text = typed.normalize('NFKC');
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const isWhole = /^[\d\s,;()]*$/.test(text) && numbers.length === 2 * CIRCLES.length;
  if (isWhole && numbers.every((value) => value > 0 && value < SIDE))
    return programOf(centresOf(numbers.join()));
  throw new InputError(
    `${quoted(typed)} is not a packing: it needs ${CIRCLES.length} centres such as 200,350, each two whole numbers from 1 to ${SIDE - 1}`,
  );
}

/** Only these are held out. A split by hash would forbid one child in eight, though none ever comes near them. */
const HELD_OUT = new Set(
  range(EVALUATION_SIZE).map((index) => generate(1, new Random('held-out packing', index))),
);

export const packing: QuestionTask = defineTask({
  id: 'packing',
  title: 'Packing',
  summary:
    'Edit a program that places twelve circles in a square, so that their radii add up to more. An edit is right if it raises that sum. The base does not know which way to move.',
  levelUnit: 'any packing',
  generate,
  evaluation: [...HELD_OUT],
  isHeldOut: (program) => HELD_OUT.has(program),
  singleAnswer: false,
  readProblem,
  isCorrect(program, diff) {
    const child = patched(program, diff);
    return child !== null && scoreOf(child) > scoreOf(program);
  },
});

export const packingFormat: Format = {
  stop: '.',
  prompt: (program) => spaced([...reportOn(program).map((arrow, index) => CIRCLES[index] + arrow), 'edit']),
  maxTokens: () => MOVE_TOKENS * MOST_MOVES,
  answerOf(program, reply) {
    const diff = reply.replace(/\.$/, '').trim();
    return patched(program, diff) === null ? null : diff;
  },
};
