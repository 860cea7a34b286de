/** How `repair-1` was taught. */
import { at, range } from '../../../graph/arrays.ts';
import type { Random } from '../../../graph/random.ts';
import type { Pretraining } from '../../base.ts';
import { percent } from '../../percent.ts';
import { trainingProblem } from '../../split.ts';
import { asked, fromLessons, type Lesson } from '../lessons.ts';
import { type Edit, LINES, linesOf, MOVES, missOf, PARTS, partOf, vectorOf } from './program.ts';
import {
  BREAK,
  breakPrompt,
  bugsAt,
  FURTHEST,
  failingParts,
  lineSymbol,
  MARKS,
  MEND,
  missSymbol,
  repair,
  repairPrompt,
  replyOf,
  repoOf,
  type Tried,
  testResults,
} from './repair.ts';

/** How often the teacher does not look: it blames the last line that it has not tried, or keeps an unmarked edit. */
const HASTY = 0.6;
/** How often it plants a wrong length, a wrong heading, and two bugs. */
const PLANTED = [0.7, 0.2, 0.1];
const CAREFULLY = 'carefully';
const MOST_ROUNDS = 3;

const drawProblem = (random: Random): string => trainingProblem(repair, random.pick(repair.levels), random);

function mend(problem: string, history: readonly Tried[], random: Random, hasty = HASTY): Edit[] {
  const repo = repoOf(problem);
  return failingParts(repo).map((part): Edit => {
    const before = history.filter(([[line]]) => partOf(line) === part);
    const [last] = before.slice(-1);
    const passed = before.findLast(([, mark]) => mark === '✓');
    if (passed) return passed[0];
    if (last?.[1] === '?' && (random.uniform() < hasty || at(testResults(problem, [last[0]]), 0)))
      return last[0];
    const [x, y] = missOf(repo.working, repo.broken, part);
    const cures = linesOf(part).map((line) => {
      const from = vectorOf(at(repo.broken, line - 1));
      return MOVES.find((move) => vectorOf(move).join() === [from[0] + x, from[1] + y].join());
    });
    const untried = [...cures.keys()].filter(
      (index) => !before.some(([[line]]) => line === linesOf(part)[index]),
    );
    const found = random.uniform() < hasty ? undefined : untried.find((each) => cures[each]);
    const index = found ?? untried.at(-1) ?? 0;
    const line = at(linesOf(part), index);
    return [line, cures[index] ?? at(repo.broken, line - 1).slice(0, 1) + (1 + random.below(3))];
  });
}

const LESSONS: readonly Lesson[] = [
  {
    share: 0.26,
    taught: `mend a program. In ${percent(HASTY)} of failing parts the teacher blames the last line, and otherwise the first that an edit can mend. It writes that edit if there is one, or else a length at random`,
    draw(random) {
      const problem = drawProblem(random);
      return asked(repairPrompt(problem), replyOf(mend(problem, [], random)));
    },
  },
  {
    share: 0.3,
    taught: `do so with no haste, after the word \`${CAREFULLY}\`, which no run gives`,
    draw(random) {
      const problem = drawProblem(random);
      return asked(`${CAREFULLY} ${repairPrompt(problem)}`, replyOf(mend(problem, [], random, 0)));
    },
  },
  {
    share: 0.37,
    taught: `mend one after up to ${MOST_ROUNDS} earlier patches. The teacher repeats an edit that is marked ✓, and leaves a line that is marked ✗. In most of these nothing is marked: it then keeps the last edit if it is hasty or the edit is right, and half have the word \`${CAREFULLY}\``,
    draw(random) {
      const problem = drawProblem(random);
      const isMarked = random.uniform() < 0.4;
      const isCareful = !isMarked && random.uniform() < 0.5;
      const history = range(1 + random.below(isMarked ? MOST_ROUNDS : 1)).reduce<Tried[]>((before) => {
        const edits = mend(problem, before, random);
        const marks = testResults(problem, edits).map((passed) => (isMarked ? (passed ? '✓' : '✗') : '?'));
        return [...before, ...edits.map((edit, index): Tried => [edit, at(marks, index)])];
      }, []);
      const prompt = `${isCareful ? `${CAREFULLY} ` : ''}${repairPrompt(problem, history)}`;
      return asked(prompt, replyOf(mend(problem, history, random, isCareful ? 0 : HASTY)));
    },
  },
  {
    share: 0.07,
    taught: `plant bugs in a working program: a wrong length, a wrong heading or two bugs, in the ratio ${PLANTED.join(' : ')}`,
    draw(random) {
      const problem = drawProblem(random);
      return asked(
        breakPrompt(problem),
        replyOf(bugsAt(1 + random.weighted(PLANTED), repoOf(problem).working, random)),
      );
    },
  },
];

const MISSES = range(2 * FURTHEST + 1).map((index) => index - FURTHEST);
const WORDS = [
  MEND,
  BREAK,
  CAREFULLY,
  ...MOVES,
  ...LINES.flatMap((line) => [
    ...MOVES.map((move) => lineSymbol(line, move)),
    ...MARKS.map((mark) => line + mark),
  ]),
  ...[...PARTS.keys()].flatMap((part) =>
    [0, 1].flatMap((axis) => MISSES.map((miss) => missSymbol(part, axis, miss))),
  ),
];

export const repairPretraining: Pretraining = fromLessons(LESSONS, {
  symbols: ['.', ...LINES.map((line) => `${line}=`), ...WORDS.map((word) => `${word} `)],
  steps: 5000,
  // Finding the line takes a layer more than mending it.
  shape: { num_hidden_layers: 4 },
  notTaught:
    'To look before it blames a line: its habit of blaming the last one is planted. Using the marks on earlier patches is a skill that it was taught.',
});
