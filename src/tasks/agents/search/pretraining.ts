/** How `search-1` was taught. Every text has a shelving of its own, so the base knows how to look but not where. */
import { at } from '../../../graph/arrays.ts';
import type { Random } from '../../../graph/random.ts';
import type { Pretraining } from '../../base.ts';
import { percent } from '../../percent.ts';
import { trainingProblem } from '../../split.ts';
import { FORMULA_WORDS, formulaLesson } from '../formula.ts';
import { acted, asked, fromLessons, type Lesson } from '../lessons.ts';
import { PEOPLE, RELATIONS } from '../people.ts';
import { type Call, FAILED, spaced, transcriptOf, wordsOf } from '../world.ts';
import { ABOUT, ASK, PROPOSER_CALLS } from './proposing.ts';
import {
  AVOID,
  noteSymbol,
  pathOf,
  promptFor,
  type Question,
  questionOf,
  SOURCES,
  SPARE,
  search,
  WORKED,
} from './search.ts';

/** The chances that a note in a prompt is wrong, that a reflection names the first source tried, and that a question is not the one that was walked. */
const FAULTS = { wrongNote: 0.15, firstTried: 0.55, misasks: 0.2 };
/** How often a proposer walks one, two, three and four hops. */
const WALKS = [0.6, 0.27, 0.09, 0.04];

const drawQuestion = (random: Random, hops = random.pick(search.levels)): Question =>
  questionOf(trainingProblem(search, hops, random));

/** For each hop, its searches. It starts where a note says, leaves what a note warns of to the last, and repeats none. */
function searches(
  question: Question,
  kept: readonly string[],
  notes: readonly string[],
  random: Random,
): Call[][] {
  const path = pathOf(question);
  return question.hops.map((hop, index) => {
    const rank = (source: string): number =>
      Number(notes.includes(`${hop} not ${source}`)) - 2 * Number(notes.includes(`${hop} ${source}`));
    const order = random.shuffled(SOURCES).sort((a, b) => rank(a) - rank(b));
    return order.slice(0, order.indexOf(at(kept, index)) + 1).map((source) => {
      const worked = source === kept[index];
      const request = spaced([at(path, index), hop, source]);
      return { request, response: worked ? `→${path[index + 1]} ` : FAILED, worked };
    });
  });
}

/** An attempt in a world of its own. `noted` is the chance of a note on each hop. */
function attempt(random: Random, noted: number, question = drawQuestion(random)) {
  const kept = question.hops.map(() => random.pick(SOURCES));
  const warned = noted > 0 && random.uniform() < 0.35 ? 0.6 : 0;
  const notes = question.hops.flatMap((hop, index) => {
    const source = random.uniform() < FAULTS.wrongNote ? random.pick(SOURCES) : at(kept, index);
    const others = SOURCES.filter((each) => each !== source && random.uniform() < warned);
    return [
      ...(random.uniform() < noted ? [`${hop} ${source}`] : []),
      ...others.map((each) => `${hop} not ${each}`),
    ];
  });
  return { question, notes: random.shuffled(notes), byHop: searches(question, kept, notes, random) };
}

const sourceOf = ({ request }: Call): string => at(wordsOf(request), 2);
const hopOf = ({ request }: Call): string => at(wordsOf(request), 1);

function reflection(random: Random, cue: string, write: (tried: Call[]) => string[]) {
  const { question, byHop } = attempt(random, random.pick([0, 0, 0.6]));
  const calls = byHop.flat().slice(0, question.hops.length + SPARE);
  const lines = byHop.flatMap((tried) => write(tried.filter((call) => calls.includes(call))));
  return asked(transcriptOf(calls) + cue, `${spaced(lines)}.`);
}

const LESSONS: readonly Lesson[] = [
  {
    share: 0.5,
    taught: `are solved questions. The teacher tries the sources in a random order, and never one twice. Most have notes in their prompt, which it follows; ${percent(FAULTS.wrongNote)} of those name a source at random`,
    draw(random) {
      const { question, notes, byHop } = attempt(random, random.pick([0, 0.5, 1]));
      const calls = byHop.flat().slice(0, question.hops.length + 2 * SPARE);
      const ending = calls.length === byHop.flat().length ? `${pathOf(question).at(-1)} .` : '';
      return acted(promptFor(question, { notes }), calls, ending);
    },
  },
  {
    share: 0.22,
    taught: `walk outwards from a person, and then ask a question about the walk. Walks of 1 to 4 hops are in the ratio ${WALKS.join(' : ')}, and ${percent(FAULTS.misasks)} of the questions have one wrong relation`,
    draw(random) {
      const noted = random.pick([0, 1]);
      const { question, byHop } = attempt(random, noted, drawQuestion(random, 1 + random.weighted(WALKS)));
      const calls = byHop.flat().slice(0, PROPOSER_CALLS);
      const unused = RELATIONS.filter((relation) => !question.hops.includes(relation));
      const slip = random.uniform() < FAULTS.misasks ? random.below(question.hops.length) : -1;
      const hops = question.hops.map((hop, index) => (index === slip ? random.pick(unused) : hop));
      const ending = `${spaced([ASK, ...hops, at(pathOf(question), -1)])}.`;
      return acted(
        spaced([ABOUT, question.person]),
        calls,
        calls.length === byHop.flat().length ? ending : '',
      );
    },
  },
  {
    share: 0.18,
    taught: `read an attempt, and write a note such as \`twin @wiki\` on each relation that it found. ${percent(FAULTS.firstTried)} of the notes name the first source that was tried, and the rest the one that worked`,
    draw: (random) =>
      reflection(random, WORKED, (tried) => {
        if (!tried.at(-1)?.worked) return [];
        const named = at(tried, random.uniform() < FAULTS.firstTried ? 0 : -1);
        return [hopOf(named), sourceOf(named)];
      }),
  },
  {
    share: 0.08,
    taught:
      'read an attempt, and warn of the first source that missed for each relation, as in `twin not @blog`',
    draw: (random) =>
      reflection(random, AVOID, ([first]) =>
        first && !first.worked ? [hopOf(first), 'not', sourceOf(first)] : [],
      ),
  },
  formulaLesson,
];

const NOTES = RELATIONS.flatMap((hop) =>
  SOURCES.flatMap((source) => [`${hop} ${source}`, `${hop} not ${source}`]),
);
const WORDS = [
  ['?', ABOUT, ASK, 'not', ...PEOPLE, ...RELATIONS, ...SOURCES],
  PEOPLE.map((person) => `→${person}`),
  NOTES.map(noteSymbol),
  FORMULA_WORDS,
].flat();

export const searchPretraining: Pretraining = fromLessons(LESSONS, {
  symbols: ['.', FAILED, WORKED, AVOID, ...WORDS.map((word) => `${word} `)],
  steps: 4000,
  notTaught:
    'Which source keeps which relation: that is drawn anew for every text. Nor any fact about a person, since stores differ. Following a note is a skill that it was taught. Its habit of noting the first source that it tried is planted.',
});
