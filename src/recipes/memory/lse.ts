/** Learning to Self-Evolve (arXiv 2603.18620), after descriptions of the paper. The solver's weights never change. */
import { z } from 'zod';
import { at } from '../../graph/arrays.ts';
import { portableLog } from '../../graph/portable-math.ts';
import { grpo } from '../../learn/advantages.ts';
import { shareOf } from '../../learn/statistics.ts';
import { callsIn } from '../../tasks/agents/world.ts';
import { arxiv, defineRecipe, type Evaluation, SOLVER } from '../recipe.ts';
import { numberSetting, wholeSetting } from '../settings.ts';
import { reflectOn, solveWith, withChildren, worldOf } from '../shared/acting.ts';
import { practiceSettings } from '../shared/hyperparameters.ts';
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
import { FROM_GENERATOR, NO_ADVANTAGES } from '../shared/phrases.ts';
import {
  bestOf,
  born,
  fitnessOf,
  fittest,
  type Member,
  populationSchema,
  textOf,
} from '../shared/population.ts';
import { problemsOf, verifyAll } from '../shared/rewards.ts';
import { attempt, submitProblems, uniformProblems } from '../shared/sampling.ts';
import { policyGradientStep, withAdvantages } from '../shared/training.ts';
import { entriesOf, following, revised, scoresUnder } from './instructions.ts';

const EDITOR = 'editor';
const [MOST_NODES, EXPLORATION] = [32, 0.05];

const settings = {
  problems: practiceSettings.problems,
  groupSize: wholeSetting(2, 64, {
    title: 'Edits of each context',
    description: 'They are compared with each other.',
  }),
  exam: wholeSetting(1, 512, {
    title: 'Problems in the exam',
    description: 'Training problems on which every context is measured.',
    fixed: true,
  }),
  'editor.lr': numberSetting(0, 1, {
    title: 'Editor learning rate',
    description: 'At 0 the editor stays as the base was.',
  }),
  ...memorySettings,
};

/** UCB: a good context, or one that has seldom been edited. */
function chosenNode(tree: readonly Member[]): Member {
  const bounds = tree.map((node) => {
    const children = tree.filter((other) => other.at(-2)?.text === textOf(node)).length;
    return fitnessOf(node) + EXPLORATION * Math.sqrt(portableLog(1 + tree.length) / (1 + children));
  });
  return at(tree, bestIndex(bounds));
}

/** The attempts are the base's own, with no context, so they are the same at every step. */
async function trueNotes(evaluation: Evaluation): Promise<number> {
  const { notes } = worldOf(evaluation.task);
  const attempts = (await attempt(evaluation, null, evaluation.heldOut, 1, 'read')).flat();
  const callsOf = new Map(attempts.map(({ id, completion }) => [id, callsIn(completion)]));
  const edits = await reflectOn(evaluation, EDITOR, attempts);
  // An edit with no note in it counts as one that is wrong.
  const verdicts = edits.flatMap(({ completion, parentId }) => {
    const written = notes.writtenIn(completion);
    return written.length > 0
      ? written.map((note) => notes.served(note, callsOf.get(parentId ?? '') ?? []))
      : [false];
  });
  return shareOf(verdicts, (verdict) => verdict === true);
}

export default defineRecipe({
  id: 'lse',
  title: 'Learning to Self-Evolve',
  summary:
    "An editor reads how a frozen solver fared, and rewrites the solver's context. It is paid what each edit gains in an exam, and a tree of contexts lets it go back on a bad one.",
  paper: arxiv('2603.18620', 'Learning to Self-Evolve'),
  afterDescription: true,
  departures: [
    'A context is a set of notes on where to look. Following them was pretrained, and so was writing them badly.',
    'The editor learns while it evolves this one context. The paper trains it first, on other domains.',
  ],
  family: 'memory',
  parts: { problems: 'generator', reward: 'verifier', learners: 'teacher', update: 'reading' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'Attempts, under a context from the tree',
    reflect: 'The editor rewrites it',
    exam: 'Each edit earns its gain',
    update: 'The editor learns; the tree grows',
  },
  idea: 'exam',
  trial: { task: 'search' },
  claim: {
    sentence:
      'An editor that is trained on the gain of its edits makes better edits than one that is only prompted.',
    because: 'The base mostly notes the first source that was tried, whether it worked or not.',
    situation: { task: 'search', tokens: 20_000 },
    metric: 'eval/true_notes',
    direction: 'higher',
    control: { title: 'an editor that does not learn', settings: { 'editor.lr': 0 } },
  },
  needs: ['search', 'verifier'],
  paysItself: true,
  ...WITH_MEMORY,
  metrics: {
    ...WITH_MEMORY.metrics,
    'eval/true_notes': {
      title: 'True notes',
      description: 'The share of notes that the editor gets right, on reading attempts at held-out problems.',
      share: true,
    },
  },
  evaluate: async (evaluation) => ({
    ...(await WITH_MEMORY.evaluate(evaluation)),
    'eval/true_notes': await trueNotes(evaluation),
  }),
  settings,
  defaults: () => ({
    steps: 30,
    'eval.every': 3,
    problems: 4,
    groupSize: 4,
    exam: 32,
    'editor.lr': 0.003,
    ...MEMORY_DEFAULTS,
  }),
  validate: validateMemory,
  lacksHooks: NO_ADVANTAGES,
  players: [SOLVER, EDITOR],
  state: z.object({
    exam: z.array(z.string()),
    population: populationSchema,
    memory: memorySchema,
    written: memorySchema,
  }),
  init: (context) => ({
    exam: problemsOf(uniformProblems(context, context.settings.exam)),
    population: [],
    memory: [],
    written: [],
  }),

  async *step(context, state) {
    const { task, step, policy, settings: chosen } = context;
    const { notes } = worldOf(task);
    const exam = state.exam.map((problem) => ({ problem, attempts: [] }));
    const tree =
      state.population.length > 0
        ? state.population
        : [born(undefined, '', at(await scoresUnder(context, exam, ['']), 0), 0)];
    // A good context leaves no miss to learn from, so every other step goes back to the root.
    const node = step % 2 === 0 ? at(tree, 0).slice(0, 1) : chosenNode(tree);
    const proposed = yield* submitProblems(context, uniformProblems(context, chosen.problems));
    const marked = verifyAll(
      context,
      await solveWith(context, proposed, following(context, textOf(node)), { count: 1 }),
    );
    yield { phase: 'solve', groups: marked };

    // It reads the attempt that has most to tell: the one with most searches, of those that found anything.
    const readable = marked
      .flatMap(({ attempts }) => attempts)
      .filter(({ completion }) => notes.promptsFor(completion).length > 0);
    const read = readable.toSorted((a, b) => b.logp.length - a.logp.length).slice(0, 1);
    const edits = await reflectOn(context, EDITOR, read, { count: chosen.groupSize });
    yield { phase: 'reflect', groups: withChildren(marked, edits) };

    const contexts = edits.map(({ completion }) => revised(notes, textOf(node), notes.writtenIn(completion)));
    const fresh = [...new Set(contexts)].filter((text) => !tree.some((each) => textOf(each) === text));
    const scores = await scoresUnder(context, exam, fresh);
    const grown = [...tree, ...fresh.map((text, index) => born(node, text, at(scores, index), step))];
    const paid = edits.map((edit, index) => {
      const gain =
        fitnessOf(grown.find((each) => textOf(each) === contexts[index]) ?? node) - fitnessOf(node);
      return { ...edit, terms: [{ name: 'gain in the exam', value: gain }] };
    });
    const compared = withAdvantages([paid], grpo('group')).flat();
    const groups = withChildren(marked, compared);
    yield { phase: 'exam', groups };

    await policyGradientStep(policy, EDITOR, compared, {
      rate: chosen['editor.lr'],
      kl: 0.02,
      klKind: 'exact',
    });
    const population = fittest(grown, MOST_NODES);
    const written = withEntries(credited(task, state.written, groups), writtenIn(context, groups));
    const memory = entriesOf(context, textOf(bestOf(population)), written);
    yield { phase: 'update', groups, metrics: memoryMetrics(memory) };
    return { ...state, population, memory, written };
  },
});
