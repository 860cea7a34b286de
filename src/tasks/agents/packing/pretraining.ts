/** How `packing-1` was taught. */
import { at } from '../../../graph/arrays.ts';
import type { Random } from '../../../graph/random.ts';
import type { Passage, Pretraining } from '../../base.ts';
import { percent } from '../../percent.ts';
import { trainingProblem } from '../../split.ts';
import { asked, fromLessons, type Lesson } from '../lessons.ts';
import { ARROWS, CIRCLES, MOST_MOVES, packing, packingFormat, randomDiff, SHIFTS, STILL } from './packing.ts';

/** In eighths of a turn from the report. A base that never needs the report forgets it, and then cannot be taught. */
const ANGLES = { along: 0, left: 2, against: 4, right: 6 };
/** How often a move keeps to its diff's angle. */
const CONSISTENT = 0.85;

function diffAt(random: Random, isTold: boolean): Passage[] {
  const [program, [word, angle]] = [trainingProblem(packing, 1, random), random.pick(Object.entries(ANGLES))];
  const diff = randomDiff(program, MOST_MOVES, random, (report) => {
    if (report === STILL || random.uniform() > CONSISTENT) return random.pick(SHIFTS);
    const arrow = at(ARROWS, (ARROWS.indexOf(report) + angle) % ARROWS.length);
    return random.pick(SHIFTS.filter((shift) => shift.startsWith(arrow)));
  });
  return asked(`${isTold ? `${word} ` : ''}${packingFormat.prompt(program)}`, `${diff}.`);
}

const LESSONS: readonly Lesson[] = [
  {
    share: 0.65,
    taught: `are diffs of ${MOST_MOVES} moves. Each names a circle at random and quotes the report on it. A diff goes along the reports, against them, or to their left or right, all equally often; ${percent(CONSISTENT)} of its moves keep to that, and the rest are random`,
    draw: (random) => diffAt(random, false),
  },
  {
    share: 0.35,
    taught: 'are the same, with a word in the prompt that says which way. No run gives one',
    draw: (random) => diffAt(random, true),
  },
];

const WORDS = ['edit', ...Object.keys(ANGLES), ...CIRCLES, ...ARROWS, STILL, ...SHIFTS];
const REPORTS = CIRCLES.flatMap((circle) => [...ARROWS, STILL].map((report) => circle + report));

export const packingPretraining: Pretraining = fromLessons(LESSONS, {
  symbols: ['.', ...[...WORDS, ...REPORTS].map((word) => `${word} `)],
  steps: 2000,
  notTaught:
    'Which moves raise the score: no text has one, and a move is as likely as its opposite. Its habit of keeping to one angle within a diff is planted.',
});
