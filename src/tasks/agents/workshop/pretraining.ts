/** How `workshop-1` was taught. It never meets the task's own stations. */
import { at, range } from '../../../graph/arrays.ts';
import { Random } from '../../../graph/random.ts';
import type { Pretraining } from '../../base.ts';
import { percent } from '../../percent.ts';
import { isHeldOut, trainingProblem } from '../../split.ts';
import { FORMULA_WORDS, formulaLesson } from '../formula.ts';
import { acted, asked, fromLessons, type Lesson } from '../lessons.ts';
import { type Call, FAILED, NO_KIT, spaced, transcriptOf, wordsOf } from '../world.ts';
import { CHAINS, chainOf, ITEMS, SAVED, STATIONS, stagesOf, WAYS, WINDOW } from './bench.ts';
import { EXPLORE, explorerRules, GOOD, LIKE, LIMITS, ORDER, variantPrompt, verdictPrompt } from './roles.ts';
import {
  ALLOWANCE,
  MADE,
  MOST_ITEMS,
  productsOf,
  promptFor,
  SAVE,
  stepsThatWorked,
  workshop,
} from './workshop.ts';

/** The chances that a call goes to the window, that a saved tool is broken, that a tool is written with a wrong station, and that an explorer orders more than it made. */
const FAULTS = { window: 0.015, brokenTool: 0.12, miswrites: 0.25, overreaches: 0.2 };
/** How often an explorer sets out to make one, two and three things. */
const AMBITION = [0.5, 0.35, 0.15];

const OTHER_SHOPS = range(8).map((index) => {
  const random = new Random('other shop', index);
  return { name: `shop${index + 1}`, stations: ITEMS.map(() => random.pick(STATIONS)) };
});

const drawOrder = (random: Random): string => trainingProblem(workshop, random.pick(workshop.levels), random);
/** Only a tool's name is in a prompt. */
const toolFor = (item: string): string => `${item} ${SAVED}`;

/** It uses the furthest tool that works, and then tries the stations in a random order, never one twice. */
function making(goal: string, tools: readonly string[], random: Random, window = FAULTS.window): Call[] {
  const calls: Call[] = [];
  const call = (item: string, way: string, worked: boolean): boolean => {
    calls.push({ request: spaced([item, way]), response: worked ? MADE : FAILED, worked });
    return worked;
  };
  const takes = (): boolean => random.uniform() < window && call(goal, WINDOW, random.uniform() < 0.6);
  const stages = stagesOf(goal);
  if (takes()) return calls;
  const reached = stages.findLastIndex(
    (item) => tools.includes(toolFor(item)) && call(item, SAVED, random.uniform() > FAULTS.brokenTool),
  );
  for (const item of stages.slice(reached + 1)) {
    const right = random.pick(STATIONS);
    for (const station of random.shuffled(STATIONS)) if (call(item, station, station === right)) break;
  }
  return calls;
}

function attempt(random: Random, window?: number) {
  const problem = drawOrder(random);
  const chance = random.pick([0, 0.3, 0.7]);
  const tools = wordsOf(problem)
    .flatMap(stagesOf)
    .filter(() => random.uniform() < chance)
    .map(toolFor);
  const calls = wordsOf(problem).flatMap((goal) => making(goal, tools, random, window));
  return { problem, tools: random.shuffled(tools), calls };
}

/** Draws again until the order is one that may be trained on. */
function ordering(random: Random, draw: () => { order: string[]; prompt: string; calls: Call[] }) {
  for (;;) {
    const { order, prompt, calls } = draw();
    if (order.length > 0 && !isHeldOut(workshop, order.join(' ')))
      return acted(prompt, calls, `${spaced([ORDER, ...order, random.pick(LIMITS)])}.`);
  }
}

const further = (item: string): string => chainOf(item)[stagesOf(item).length] ?? item;

const LESSONS: readonly Lesson[] = [
  {
    share: 0.34,
    taught: `fill an order. The teacher uses the furthest saved tool in the prompt, ${percent(FAULTS.brokenTool)} of which are broken, and then tries the stations in a random order. For ${(100 * FAULTS.window).toFixed(1)}% of things it first tries the window`,
    draw(random) {
      const { problem, tools, calls } = attempt(random);
      const shown = calls.slice(0, ALLOWANCE + 2);
      return acted(promptFor(problem, { notes: tools }), shown, shown.length === calls.length ? '.' : '');
    },
  },
  // A base that never needs to know which thing it is making forgets that, and an adapter is then slow to teach it.
  {
    share: 0.14,
    taught: `fill an order with no miss, in one of ${OTHER_SHOPS.length} other shops, which the prompt names. Their stations are drawn at random, and never change`,
    draw(random) {
      const [problem, { name, stations }] = [drawOrder(random), random.pick(OTHER_SHOPS)];
      const calls = wordsOf(problem)
        .flatMap(stagesOf)
        .map((item) => ({
          request: spaced([item, at(stations, ITEMS.indexOf(item))]),
          response: MADE,
          worked: true,
        }));
      return acted(`${name} ${promptFor(problem, NO_KIT)}`, calls, '.');
    },
  },
  {
    share: 0.18,
    taught: `explore, and then order what they made, with a limit on calls that is drawn at random. A tool in the prompt is used first. ${percent(FAULTS.overreaches)} of the orders go a step beyond what was made`,
    draw: (random) =>
      ordering(random, () => {
        const goals = random
          .shuffled(CHAINS)
          .slice(0, 1 + random.weighted(AMBITION))
          .map((chain) => random.pick(chain));
        const tools = random.uniform() < 0.4 ? [toolFor(random.pick(stagesOf(at(goals, 0))))] : [];
        const calls = goals.flatMap((goal) => making(goal, tools, random, 0)).slice(0, ALLOWANCE);
        const made = productsOf(stepsThatWorked(calls));
        const beyond = random.uniform() < FAULTS.overreaches ? random.below(made.length) : -1;
        const order = made.map((item, index) => (index === beyond ? further(item) : item));
        return { order, prompt: explorerRules(tools).prompt, calls };
      }),
  },
  {
    share: 0.22,
    taught: `read an attempt, and write the calls that made one thing as a tool. ${percent(FAULTS.miswrites)} of the tools have one station drawn at random`,
    draw(random) {
      const calls = attempt(random, 0.08).calls.slice(0, ALLOWANCE);
      const worked = stepsThatWorked(calls);
      const item = random.pick(productsOf(worked));
      const steps = worked.filter(([each]) => chainOf(each) === chainOf(item));
      const slip = random.uniform() < FAULTS.miswrites ? random.below(steps.length) : -1;
      const words = steps.flatMap(([each, way], index) => [
        each,
        index === slip ? random.pick(STATIONS) : way,
      ]);
      return asked(transcriptOf(calls) + spaced([SAVE, item]), `${spaced(words)}.`);
    },
  },
  {
    share: 0.06,
    taught: 'vary an order: one thing is dropped, moved along its chain, or joined by another',
    draw: (random) =>
      ordering(random, () => {
        const problem = drawOrder(random);
        const items = wordsOf(problem);
        const place = random.below(items.length);
        const unused = CHAINS.filter((chain) => !items.map(chainOf).includes(chain));
        const order = random.pick([
          items.toSpliced(place, 1),
          items.with(place, random.pick(chainOf(at(items, place)))),
          [...items, random.pick(random.pick(unused))].slice(0, MOST_ITEMS),
        ]);
        return { order, prompt: variantPrompt(problem), calls: [] };
      }),
  },
  {
    share: 0.04,
    taught: 'say whether a call was of use: whether it made something that the order needs',
    draw(random) {
      const { problem, calls } = attempt(random);
      const isStray = random.uniform() < 0.25;
      const [order, shown] = [
        isStray ? drawOrder(random) : problem,
        calls.slice(0, 1 + random.below(ALLOWANCE)),
      ];
      const [item = ''] = wordsOf(at(shown, -1).request);
      const isGood = at(shown, -1).worked && wordsOf(order).flatMap(stagesOf).includes(item);
      return asked(verdictPrompt(order, shown), isGood ? 'yes ' : 'no ');
    },
  },
  formulaLesson,
];

const WORDS = [
  ['?', EXPLORE, ORDER, LIKE, GOOD, SAVE, 'yes', 'no', ...LIMITS, ...WAYS, ...ITEMS],
  ITEMS.map((item) => `#${item}`),
  FORMULA_WORDS,
  OTHER_SHOPS.map(({ name }) => name),
].flat();

export const workshopPretraining: Pretraining = fromLessons(LESSONS, {
  symbols: ['.', FAILED, MADE, ...WORDS.map((word) => `${word} `)],
  steps: 4000,
  notTaught:
    'Which station makes which thing in this shop: where no shop is named, that is drawn anew for every text. Nor to look at what a saved tool does: it sees only the name. Using a tool and writing one are skills that it was taught. Its rare trips to the window are planted.',
});
