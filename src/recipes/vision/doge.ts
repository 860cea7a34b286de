/** DoGe (arXiv 2512.06835): first learn to say what a picture holds, with the question hidden, and only then to answer. */
import { Random } from '../../graph/random.ts';
import { shown } from '../../learn/rewards.ts';
import { mean } from '../../learn/statistics.ts';
import { voteOfAnswered } from '../../learn/votes.ts';
import { blindPrompt, CAPTION_TOKENS, captionIn, describePrompt } from '../../tasks/scenes/language.ts';
import { withMoreToSee } from '../../tasks/scenes/studio.ts';
import type { VerifiedTask } from '../../tasks/task.ts';
import { arxiv, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import type { Group, PhaseReport } from '../rollout.ts';
import { type ValuesOf, wholeSetting } from '../settings.ts';
import { forRewards, practiceSettings, verifiedDefaults } from '../shared/hyperparameters.ts';
import { dueIn, poolSchema, poolSettings } from '../shared/pool.ts';
import { earned, problemsOf, solveRate, verifyAll } from '../shared/rewards.ts';
import { rollOut, solve, submitProblems, uniformProblems, verify } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';
import { followUp, GENERATOR_DRAWS } from './shared.ts';

/** The frozen solver of the first stage: the model as it was when the round began. */
const READER = 'reader';
const FORMAT_WEIGHT = 0.1;
/** A problem with a pass rate between these gets a variant. */
const [RARELY, SELDOM] = [0.1, 0.3];

const settings = {
  ...practiceSettings,
  ...poolSettings,
  'think.steps': wholeSetting(0, 100_000, {
    title: 'Steps on the context',
    description:
      'A round opens with these, in which the model describes a picture without seeing its question.',
  }),
  'think.readings': wholeSetting(1, 16, {
    title: 'Answers from each description',
    description:
      'A frozen copy answers the question from the description, which earns the share that are right.',
  }),
  'apply.steps': wholeSetting(1, 100_000, {
    title: 'Steps on the questions',
    description: 'The rest of a round, which is GRPO on the problems themselves.',
  }),
  'pool.variants': wholeSetting(0, 2048, {
    title: 'Most variants',
    description:
      'A problem that is seldom solved gets a variant with more to see, until there are this many.',
  }),
};
type Settings = ValuesOf<typeof settings>;
type DogeContext = Context<Settings, VerifiedTask>;

/** An attempt is a description, and its answer is what the reader most often made of it. */
async function* think(context: DogeContext, due: readonly Group[]): AsyncGenerator<PhaseReport, Group[]> {
  const { task, format, settings } = context;
  const masked = { ...format, prompt: describePrompt, maxTokens: () => CAPTION_TOKENS + 1 };
  const described = await solve({ ...context, format: masked }, yield* submitProblems(context, due));
  const read = await followUp(context, described, READER, READER, ({ completion }, problem) => {
    const request = { maxTokens: format.maxTokens(problem), count: settings['think.readings'] };
    return captionIn(completion)
      ? [{ ...request, prompt: blindPrompt(problem, completion.slice(0, -1)) }]
      : [];
  });
  const groups = read.map((group): Group => {
    const problem = group.problem ?? '';
    const related = (group.related ?? []).map((each) => ({
      ...each,
      answer: format.answerOf(problem, each.completion),
    }));
    const attempts = group.attempts.map((each) => {
      const readings = related.filter(({ parentId }) => parentId === each.id);
      const answers = readings.map(({ answer }) => answer);
      const passed = mean(verify(task, { problem, attempts: readings }).attempts.map(earned)) || 0;
      const terms = [
        {
          name: 'reader',
          value: (1 - FORMAT_WEIGHT) * passed,
          working: `${shown(1 - FORMAT_WEIGHT)} × ${shown(passed)} right`,
        },
        { name: 'format', value: answers.length > 0 ? FORMAT_WEIGHT : 0 },
      ];
      return { ...each, answer: voteOfAnswered(answers).label, terms };
    });
    return { ...group, attempts, related };
  });
  yield {
    phase: 'solve',
    groups,
    note: 'the question was hidden, and a frozen copy answered from the descriptions',
  };
  return groups;
}

async function* dogeStep(context: DogeContext, pool: string[]): AsyncGenerator<PhaseReport, string[]> {
  const { settings, step, policy, key } = context;
  const inRound = (step - 1) % (settings['think.steps'] + settings['apply.steps']);
  if (inRound === 0) await policy.copy(SOLVER, READER);

  // Stage 1. GRPO on descriptions, which earn as much as they help the frozen reader.
  if (inRound < settings['think.steps']) {
    yield* learn(context, yield* think(context, dueIn(pool, context)));
    return pool;
  }

  // Stage 2. GRPO on the questions, and variants of those that are seldom solved join the pool.
  const groups = verifyAll(context, yield* rollOut(context, dueIn(pool, context)));
  yield* learn(context, groups);
  const hard = problemsOf(groups.filter((group) => solveRate(group) >= RARELY && solveRate(group) <= SELDOM));
  const variants = hard.flatMap(
    (problem, row) => withMoreToSee(problem, new Random(key('variant', row))) ?? [],
  );
  return [...pool, ...variants].slice(0, settings['pool.size'] + settings['pool.variants']);
}

export default defineRecipe({
  id: 'doge',
  title: 'DoGe',
  summary:
    'A model that practises a few problems learns their answers, not their subject. So it first describes each picture with the question hidden, and earns as much as that helps a frozen copy to answer.',
  paper: arxiv(
    '2512.06835',
    'Decouple to Generalize: Context-First Self-Evolving Learning for Data-Scarce Vision-Language Reasoning',
  ),
  departures: [
    "The frozen copy sees only the description. The authors' also sees the picture.",
    `${GENERATOR_DRAWS} models that write variants, and there is no corpus to write new problems from.`,
    'It answers once from each description, not four times.',
    'Both stages have one group size, temperature and clip, and only the first has a reward for format.',
  ],
  family: 'vision',
  parts: { problems: 'selected', reward: 'verifier', learners: 'roles', update: 'group' },
  phases: {
    propose: 'A small set of pictures',
    solve: 'Describe, or later answer',
    score: 'Did the reader get it right?',
    update: 'GRPO',
  },
  idea: 'solve',
  feedback: 'problems that are seldom solved',
  trial: { task: 'scenes' },
  claim: {
    sentence:
      'Where problems are scarce, learning from their context first generalises better than only solving them.',
    because: 'There are few problems, and each question is about a small part of its picture.',
    situation: { task: 'scenes', tokens: 200_000, 'pool.size': 16, 'pool.variants': 0, 'solver.lr': 0.003 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'GRPO on the questions alone', settings: { 'think.steps': 0 } },
    seeds: 20,
    seen: 'It was a little ahead on average, but far less than runs differ with the 16 problems that they draw.',
  },
  needs: ['verifier', 'scenes'],
  settings,
  defaults: (tuned) => ({
    ...verifiedDefaults(tuned),
    'pool.size': 32,
    'think.steps': 20,
    'think.readings': 1,
    'apply.steps': 10,
    'pool.variants': 32,
  }),
  validate: forRewards('positive'),
  state: poolSchema,
  init: (context) => problemsOf(uniformProblems(context, context.settings['pool.size'])),
  step: dogeStep,
});
