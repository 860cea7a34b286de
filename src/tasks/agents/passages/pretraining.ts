/** How `passages-1` was taught. */
import { at, range } from '../../../graph/arrays.ts';
import type { Random } from '../../../graph/random.ts';
import type { Pretraining } from '../../base.ts';
import { trainingProblem } from '../../split.ts';
import { asked, fromLessons, type Lesson } from '../lessons.ts';
import { PEOPLE, RELATIONS } from '../people.ts';
import { spaced } from '../world.ts';
import { type Fact, factsOf, passageOf, passages, rewritePrompt, STATED } from './passages.ts';

/** How often a rewrite has one, two and three lines; and how often a line is each of the kinds below. */
const LENGTHS = [0.6, 0.28, 0.12];
const KINDS = [0.4, 0.2, 0.12, 0.12, 0.16];

const drawFact = (random: Random): Fact =>
  random.pick(factsOf(passageOf(trainingProblem(passages, 1, random))));

const LESSONS: readonly Lesson[] = [
  {
    share: 0.3,
    taught: 'state a fact, or ask for one and give it. Every passage differs, so only the form can be learnt',
    draw: (random) => asked(`${random.pick([STATED, '?'])} `, `${spaced(drawFact(random))}.`),
  },
  {
    share: 0.7,
    taught: `rewrite a fact in one, two or three lines (${LENGTHS.join(' : ')}). A line repeats it, asks it, reverses it, asks it reversed, or asks it with a wrong answer (${KINDS.join(' : ')}), and no kind comes twice`,
    draw(random) {
      const fact = drawFact(random);
      const [relation, first, second] = fact;
      const kinds = [
        [STATED, ...fact],
        ['?', ...fact],
        [STATED, relation, second, first],
        ['?', relation, second, first],
        ['?', relation, first, random.pick(PEOPLE)],
      ];
      const chosen = range(1 + random.weighted(LENGTHS)).reduce<number[]>(
        (used) => [...used, random.weighted(KINDS.map((share, kind) => (used.includes(kind) ? 0 : share)))],
        [],
      );
      const lines = chosen.map((kind) => spaced(at(kinds, kind)));
      return asked(rewritePrompt(fact), `${lines.join(', ')}.`);
    },
  },
];

export const passagePretraining: Pretraining = fromLessons(LESSONS, {
  symbols: ['.', ...[',', '?', STATED, 'rewrite', ...PEOPLE, ...RELATIONS].map((word) => `${word} `)],
  steps: 1500,
  notTaught:
    'Any fact, or which rewrites are worth training on. Its habit of merely repeating a fact is planted.',
});
