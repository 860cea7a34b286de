/** INSPO (arXiv 2512.01945), after descriptions of the paper. */
import { z } from 'zod';
import { at } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { armChances } from '../../learn/bandit.ts';
import { mean } from '../../learn/statistics.ts';
import { arxiv, defineRecipe } from '../recipe.ts';
import { wholeSetting } from '../settings.ts';
import { actingDefaults, reflectOn, rollOutWith, withChildren, worldOf } from '../shared/acting.ts';
import { practiceSettings, validateObjective } from '../shared/hyperparameters.ts';
import { bestIndex } from '../shared/inner-runs.ts';
import {
  credited,
  MEMORY_DEFAULTS,
  memoryMetrics,
  memorySchema,
  memorySettings,
  validateMemory,
  WITH_MEMORY,
  withEntries,
  writtenIn,
} from '../shared/memory.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import {
  bestOf,
  born,
  fitnessOf,
  fittest,
  populationSchema,
  rescored,
  textOf,
} from '../shared/population.ts';
import { earned, verifyAll } from '../shared/rewards.ts';
import { learn } from '../shared/training.ts';
import { entriesOf, following, revised, scoresUnder } from './instructions.ts';

/** How sharply better instructions are preferred, and how fast their scores follow their rewards. */
const [TEMPERATURE, PACE] = [0.2, 0.3];
const CANDIDATES = 3;

const settings = {
  ...practiceSettings,
  ...memorySettings,
  'population.size': wholeSetting(1, 32, {
    title: 'Instructions',
    description: 'The most that are kept. With one, it never changes, and this is GRPO.',
  }),
};

export default defineRecipe({
  id: 'inspo',
  title: 'INSPO',
  summary:
    'The instruction evolves along with the weights. Each problem is put with one from a population, which is credited with its reward; the worst are pruned, and the best is rewritten after reading failures.',
  paper: arxiv('2512.01945', 'Agentic Policy Optimization via Instruction-Policy Co-Evolution'),
  afterDescription: true,
  departures: [
    'An instruction is a set of notes on where to look. Following them was pretrained.',
    "The frozen base rewrites it from the step's own failures, at every step. The paper asks a stronger model, now and then.",
  ],
  family: 'memory',
  parts: { problems: 'generator', reward: 'verifier', learners: 'memory', update: 'group' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'Attempts, under a drawn instruction',
    reflect: 'Rewrite the best, and test the rewrites',
    score: 'Instructions share the reward',
    update: 'GRPO; prune the worst',
  },
  idea: 'reflect',
  trial: { task: 'search' },
  claim: {
    sentence: 'An instruction that evolves with the policy does better than a fixed one.',
    because: 'The fixed instruction says nothing of where each relation is kept, and failures show it.',
    situation: { task: 'search', tokens: 20_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'a fixed instruction', settings: { 'population.size': 1 } },
  },
  needs: ['search', 'verifier'],
  ...WITH_MEMORY,
  settings,
  defaults: (tuned) => ({
    ...actingDefaults(tuned),
    ...MEMORY_DEFAULTS,
    steps: 30,
    'eval.every': 3,
    'population.size': 4,
  }),
  validate: (chosen, task) => validateMemory(chosen, task) ?? validateObjective(chosen, 'binary'),
  state: z.object({ population: populationSchema.min(1), memory: memorySchema, written: memorySchema }),
  init: () => ({ population: [born(undefined, '', 0, 0)], memory: [], written: [] }),

  async *step(context, state) {
    const { task, step, key, settings: chosen } = context;
    const { notes } = worldOf(task);
    const chances = armChances(state.population.map(fitnessOf), TEMPERATURE);
    const drawnFor = (row: number): number => new Random(key('instruction', row)).weighted(chances);
    const kits = state.population.map((member) => following(context, textOf(member)));
    const marked = verifyAll(
      context,
      yield* rollOutWith(context, (problem, row) => at(kits, drawnFor(row))(problem, row, 0)),
    );
    const credit = state.population.map((member, index) => {
      const rewards = marked
        .filter((_, row) => drawnFor(row) === index)
        .flatMap(({ attempts }) => attempts.map(earned));
      return rewards.length === 0
        ? member
        : rescored(member, fitnessOf(member) + PACE * (mean(rewards) - fitnessOf(member)));
    });

    const parent = bestOf(credit);
    const failures = marked.flatMap(({ attempts }) => attempts.find((each) => earned(each) <= 0) ?? []);
    const reflections = await reflectOn(context, null, chosen['population.size'] > 1 ? failures : []);
    const rewrites = reflections
      .slice(0, CANDIDATES)
      .map(({ completion }) => revised(notes, textOf(parent), notes.writtenIn(completion)));
    const candidates = [...new Set([textOf(parent), ...rewrites])];
    const scores = candidates.length > 1 ? await scoresUnder(context, marked, candidates) : [0];
    const [winner, groups] = [bestIndex(scores), withChildren(marked, reflections)];
    yield { phase: 'reflect', groups };

    const child = born(
      parent,
      at(candidates, winner),
      fitnessOf(parent) + at(scores, winner) - at(scores, 0),
      step,
    );
    const population = fittest(winner > 0 ? [child, ...credit] : credit, chosen['population.size']);
    const written = withEntries(credited(task, state.written, groups), writtenIn(context, groups));
    const memory = entriesOf(context, textOf(bestOf(population)), written);
    yield* learn(context, groups, memoryMetrics(memory));
    return { population, memory, written };
  },
});
