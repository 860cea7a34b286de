/** C2-Evo (arXiv 2507.16518): pictures and questions grow harder together, and the model's errors choose among them. */
import { z } from 'zod';
import { at, chunks, range } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { exchange } from '../../model/episode.ts';
import { replyOf, workedOf } from '../../tasks/scenes/questions.ts';
import { withMoreToAsk, withMoreToSee } from '../../tasks/scenes/studio.ts';
import { trainingProblem } from '../../tasks/split.ts';
import type { VerifiedTask } from '../../tasks/task.ts';
import { arxiv, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import type { Group, Metrics, PhaseReport } from '../rollout.ts';
import { choiceSetting, numberSetting, type ValuesOf, wholeSetting } from '../settings.ts';
import { forRewards, practiceSettings, verifiedDefaults } from '../shared/hyperparameters.ts';
import { dueIn, poolSchema, poolSettings } from '../shared/pool.ts';
import { problemsOf, skippedIf, solveRate, verifyAll } from '../shared/rewards.ts';
import { rollOut } from '../shared/sampling.ts';
import { conclude, imitate, learn, solverRate } from '../shared/training.ts';
import { GENERATOR_DRAWS } from './shared.ts';

const settings = {
  ...practiceSettings,
  ...poolSettings,
  'evolve.what': choiceSetting(['both', 'questions', 'pictures', 'nothing'], {
    title: 'What grows harder',
    description:
      'A new problem has one more thing than its parent, a question of the next level, both or neither.',
  }),
  'evolve.leastError': numberSetting(0, 1, {
    title: 'Least error to keep',
    description: 'A new problem is trained on only if at least this share of the attempts at it fail.',
  }),
  'round.steps': wholeSetting(2, 100_000, {
    title: 'Steps in a round',
    description: "The first tests the new problems and imitates a teacher's workings. The others are GRPO.",
  }),
};
type Settings = ValuesOf<typeof settings>;

/** `all` has every problem so far, and `kept` those of the round that the solver erred on. */
const stateSchema = z.object({ all: poolSchema, kept: poolSchema });
type State = z.infer<typeof stateSchema>;
const MOST_PROBLEMS = 4096;

/** The question is written for the new picture, so that the two stay in step. A held-out child is passed over. */
function evolved(parent: string, what: Settings['evolve.what'], random: Random): string {
  const pictured = ['both', 'pictures'].includes(what) ? (withMoreToSee(parent, random) ?? parent) : parent;
  return ['both', 'questions'].includes(what) ? (withMoreToAsk(pictured, random) ?? pictured) : pictured;
}

async function imitateTeacher(context: Context<Settings>, problems: readonly string[]): Promise<Metrics> {
  const { settings, format, tokenizer, policy } = context;
  if (settings['solver.frozen']) return {};
  const targets = problems.flatMap((problem) => {
    const working = workedOf(problem);
    const reply = working && tokenizer.encodeContinuation(replyOf(working));
    return reply ? { episode: exchange(tokenizer.encode(format.prompt(problem)), reply), weight: 1 } : [];
  });
  let metrics: Metrics = {};
  for (const batch of chunks(targets, settings.problems))
    metrics = await imitate(policy, SOLVER, batch, solverRate(context));
  return metrics;
}

async function* c2EvoStep(
  context: Context<Settings, VerifiedTask>,
  state: State,
): AsyncGenerator<PhaseReport, State> {
  const { settings, step, key } = context;
  if ((step - 1) % settings['round.steps'] > 0) {
    const practised = state.kept.length > 0 ? state.kept : state.all;
    yield* learn(context, verifyAll(context, yield* rollOut(context, dueIn(practised, context))));
    return state;
  }

  // 1. A round opens by evolving some of the problems so far. The first round has them as they came.
  const children = range(settings['pool.size']).map((row): Group => {
    if (step === 1) return { problem: at(state.all, row), attempts: [] };
    const random = new Random(key('evolve', row));
    const parent = random.pick(state.all);
    return { problem: evolved(parent, settings['evolve.what'], random), parent, attempts: [] };
  });

  // 2. The solver attempts them all, and those that it seldom errs on are left out.
  const groups = verifyAll(context, yield* rollOut(context, children)).map((group) =>
    skippedIf(
      group,
      1 - solveRate(group) < settings['evolve.leastError'] ? 'the solver seldom errs on it' : null,
    ),
  );
  const kept = problemsOf(groups.filter(({ skipped }) => !skipped));

  // 3. It imitates the teacher's workings for the rest. GRPO on them fills the round.
  yield* conclude(groups, async () => ({
    ...(await imitateTeacher(context, kept)),
    'pool/kept': kept.length,
  }));
  return { all: [...new Set([...state.all, ...problemsOf(children)])].slice(-MOST_PROBLEMS), kept };
}

export default defineRecipe({
  id: 'c2-evo',
  title: 'C2-Evo',
  summary:
    "Each round adds to some pictures and asks more of them, and keeps the problems that the model now gets wrong. It imitates a teacher's workings for those, and then practises them.",
  paper: arxiv('2507.16518', 'C2-Evo: Co-Evolving Multimodal Data and Model for Self-Improving Reasoning'),
  afterDescription: true,
  departures: [
    `${GENERATOR_DRAWS} GPT-4o: it adds a shape, not an auxiliary line, and its workings are always right.`,
    "A round is a few steps, and there are many. The teacher's words are not counted as tokens.",
    'There is no reward for format.',
  ],
  family: 'vision',
  parts: { problems: 'selected', reward: 'verifier', learners: 'solver', update: 'group' },
  phases: {
    propose: 'More to see, and more to ask',
    solve: 'Several attempts',
    score: 'A verifier checks',
    update: 'Imitation, then GRPO',
  },
  idea: 'propose',
  feedback: 'which problems it errs on',
  trial: { task: 'scenes' },
  claim: {
    sentence:
      'Problems that grow with the model teach it more than the same training on the first ones alone.',
    because: 'The first problems are few and of the easiest kind, and the held-out ones are of every kind.',
    situation: { task: 'scenes', tokens: 40_000, 'pool.size': 8 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the same problems, never evolved', settings: { 'evolve.what': 'nothing' } },
    beside: [{ title: 'evolving only the questions', settings: { 'evolve.what': 'questions' } }],
  },
  needs: ['verifier', 'scenes'],
  metrics: {
    'pool/kept': {
      title: 'Problems kept',
      description: "How many of a round's problems the solver erred on often enough.",
    },
  },
  settings,
  defaults: (tuned) => ({
    ...verifiedDefaults(tuned),
    'pool.size': 16,
    'evolve.what': 'both' as const,
    'evolve.leastError': 0.3,
    'round.steps': 4,
  }),
  validate: forRewards('binary'),
  state: stateSchema,
  init: ({ task, settings, key }) => ({
    all: range(settings['pool.size']).map((row) => trainingProblem(task, 1, new Random(key('first', row)))),
    kept: [],
  }),
  step: c2EvoStep,
});
