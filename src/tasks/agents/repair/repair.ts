/**
 * Mending a program. A problem is a working one and the bugs planted in it: `U2 R1 R3 D1 R1 U2 L1 U1 bug 2=L1`. The
 * solver sees only the broken lines and how far each test missed, and replies with a patch: `2=R1 .`
 */
import { at } from '../../../graph/arrays.ts';
import type { Random } from '../../../graph/random.ts';
import { InputError, quoted } from '../../../model/errors.ts';
import type { Format } from '../../../model/format.ts';
import { defineTask, type QuestionTask } from '../../task.ts';
import { spaced, wordsOf } from '../world.ts';
import {
  type Edit,
  edited,
  editsBetween,
  editsIn,
  LINES,
  linesOf,
  MOVES,
  missOf,
  PARTS,
  type Program,
  partOf,
  passes,
  patchOf,
} from './program.ts';

/** A patch has at most one edit for each part, and so cannot simply write the program again. */
export const PATCH_TOKENS = 2 * PARTS.length + 1;
/** A test that misses by more reports this. */
export const FURTHEST = 6;
export const [MEND, BREAK] = ['mend', 'break'];

export interface Repo {
  readonly working: Program;
  readonly broken: Program;
}

export const problemOf = ({ working, broken }: Repo): string =>
  `${working.join(' ')} bug ${patchOf(editsBetween(working, broken))}`;

export function repoOf(problem: string): Repo {
  const [lines = '', bugs = ''] = problem.split(' bug ');
  const working = wordsOf(lines);
  return { working, broken: edited(working, editsIn(bugs) ?? []) };
}

export const failingParts = ({ working, broken }: Repo): number[] =>
  [...PARTS.keys()].filter((part) => !passes(working, broken, part));

/** The problem that is left after some edits, or null if every test passes. */
export function afterEdits(problem: string, edits: readonly Edit[]): string | null {
  const { working, broken } = repoOf(problem);
  const repo = { working, broken: edited(broken, edits) };
  return failingParts(repo).length > 0 ? problemOf(repo) : null;
}

/** For each edit of a patch, whether its part's test passes once the patch is applied. Anyone may run the tests. */
export function testResults(problem: string, edits: readonly Edit[]): boolean[] {
  const { working, broken } = repoOf(problem);
  return edits.map(([line]) => passes(working, edited(broken, edits), partOf(line)));
}

/** The share of the tests that pass with a patch, or without one that is malformed. */
export function testScore(problem: string, answer: string | null): number {
  const left = afterEdits(problem, editsIn(answer ?? '') ?? []);
  return left === null ? 1 : 1 - failingParts(repoOf(left)).length / PARTS.length;
}

/** 1 is a wrong length, 2 a wrong heading, and 3 more than one bug. */
function levelOf(problem: string): number {
  const { working, broken } = repoOf(problem);
  const bugs = editsBetween(working, broken);
  if (bugs.length > 1) return 3;
  return bugs.every(([line, move]) => move[0] === at(working, line - 1)[0]) ? 1 : 2;
}

export function bugsAt(level: number, working: Program, random: Random): Edit[] {
  return (level === 3 ? [...PARTS.keys()] : [random.below(PARTS.length)]).map((part) => {
    const line = random.pick(linesOf(part));
    const right = at(working, line - 1);
    const fits = (move: string): boolean => level === 3 || (move[0] === right[0]) === (level === 1);
    return [line, random.pick(MOVES.filter((move) => move !== right && fits(move)))];
  });
}

function readProblem(typed: string): string {
  const text = wordsOf(
    typed
      .normalize('NFKC')
      .toUpperCase()
      .replace(/\s*=\s*/g, '=')
      .replaceAll(',', ' '),
  ).join(' ');
  const [lines = '', bugs = '', ...rest] = text.split(' BUG ');
  const [working, edits] = [wordsOf(lines), editsIn(bugs)];
  const refusal = (fault: string): InputError =>
    new InputError(`${quoted(typed)} is not a problem like ${EXAMPLE}: ${fault}`);
  if (working.length !== LINES.length || !working.every((move) => MOVES.includes(move)))
    throw refusal(`it needs ${LINES.length} moves, each U, D, L or R and a length from 1 to 3`);
  if (!edits || rest.length > 0)
    throw refusal('after "bug" it needs edits, each a line from 1 to 8, "=" and a move');
  const problem = afterEdits(`${lines} bug `, edits);
  if (problem === null) throw refusal('with these edits both tests still pass');
  return problem;
}

const EXAMPLE = 'U2 R1 R3 D1 R1 U2 L1 U1 bug 2=L1';

export const repair: QuestionTask = defineTask({
  id: 'repair',
  title: 'Repair',
  summary:
    "Mend a robot's program, so that both its tests pass. A failing test says how far the robot missed. The base can correct a line, but blames the last one.",
  levels: [1, 2, 3],
  levelUnit: 'kind of bug',
  levelOf,
  generate(level, random) {
    const working = LINES.map(() => random.pick(MOVES));
    return problemOf({ working, broken: edited(working, bugsAt(level, working, random)) });
  },
  // Whole programs are held out, with any bug that could be planted in them.
  canonical: (problem) => repoOf(problem).working.join(' '),
  singleAnswer: false,
  readProblem,
  example: EXAMPLE,
  isCorrect: (problem, answer) => testScore(problem, answer) === 1,
});

export const lineSymbol = (line: number, move: string): string => `${line}:${move}`;
export const missSymbol = (part: number, axis: number, miss: number): string =>
  `${PARTS[part]}.${axis === 0 ? 'x' : 'y'}${miss < 0 ? '' : '+'}${miss}`;

/** What is said of an earlier edit: its test passed, it failed, or nothing. */
export const MARKS = ['✓', '✗', '?'] as const;
export type Tried = readonly [edit: Edit, mark: (typeof MARKS)[number]];

/** Each test's miss comes before its lines, so that each line is read in the light of it. Then any earlier edits. */
export function repairPrompt(problem: string, history: readonly Tried[] = []): string {
  const { working, broken } = repoOf(problem);
  const parts = [...PARTS.keys()].flatMap((part) => [
    ...missOf(working, broken, part).map((miss, axis) =>
      missSymbol(part, axis, Math.max(-FURTHEST, Math.min(FURTHEST, miss))),
    ),
    ...linesOf(part).map((line) => lineSymbol(line, at(broken, line - 1))),
  ]);
  return spaced([...parts, ...history.flatMap(([[line, move], mark]) => [line + mark, move]), MEND]);
}

export const replyOf = (edits: readonly Edit[]): string => `${patchOf(edits)} .`;

export function patchIn(reply: string): Edit[] | null {
  const edits = reply.endsWith(' .') ? editsIn(reply.slice(0, -2)) : null;
  return edits && new Set(edits.map(([line]) => partOf(line))).size === edits.length ? edits : null;
}

const asAnswer = (edits: readonly Edit[] | null): string | null =>
  edits && patchOf(edits.toSorted((a, b) => a[0] - b[0]));

export const breakPrompt = (problem: string): string =>
  spaced([...repoOf(problem).working.map((move, index) => lineSymbol(index + 1, move)), BREAK]);

export const repairFormat: Format = {
  stop: '.',
  prompt: (problem) => repairPrompt(problem),
  maxTokens: () => PATCH_TOKENS,
  answerOf: (_, reply) => asAnswer(patchIn(reply)),
  asAnswer: (_, typed) => asAnswer(patchIn(`${typed.toUpperCase()} .`)),
  questioner: {
    prompt: breakPrompt,
    maxTokens: PATCH_TOKENS,
    // An edit after which the tests still pass is no bug.
    read(prompt, reply) {
      const [working, edits] = [prompt.match(/[UDLR]\d/g) ?? [], patchIn(reply)];
      return edits && afterEdits(`${working.join(' ')} bug `, edits);
    },
  },
};
