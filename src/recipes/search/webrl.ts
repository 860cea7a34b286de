/** WebRL (arXiv 2411.02337); `departures` says where it differs. */
import { z } from 'zod';
import { at } from '../../graph/arrays.ts';
import { portableExp } from '../../graph/portable-math.ts';
import { fitHead, negated, outputOf, type Sparse } from '../../learn/linear-head.ts';
import { sigmoid } from '../../learn/preference-loss.ts';
import { mean } from '../../learn/statistics.ts';
import { type Episode, exchange, modelTokenCount } from '../../model/episode.ts';
import { ORDER_TOKENS, variantPrompt } from '../../tasks/agents/workshop/roles.ts';
import { callsIn, transcriptOf } from '../../tasks/agents/world.ts';
import { isRight, type VerifiedTask } from '../../tasks/task.ts';
import { sparseSchema } from '../judges/shared/reward-model.ts';
import { arxiv, CHALLENGER, defineRecipe, type Sampler, SOLVER } from '../recipe.ts';
import { type Attempt, annotated, type Rollout } from '../rollout.ts';
import { switchSetting } from '../settings.ts';
import { actingDefaults } from '../shared/acting.ts';
import { recall } from '../shared/both-roles.ts';
import { readOrder } from '../shared/exploring.ts';
import { forRewards, practiceSettings } from '../shared/hyperparameters.ts';
import { dueIn, poolSchema, poolSettings } from '../shared/pool.ts';
import { problemsOf, solveRate } from '../shared/rewards.ts';
import { complete, isOpen, rollOut, uniformProblems } from '../shared/sampling.ts';
import { chosenAdvantages, conclude, imitate, solverRate, trainSolver } from '../shared/training.ts';

/** The authors': the critic's value for a task to be kept, and the mean chance of a token for a success to be replayed. */
const [FEASIBLE, FAMILIAR] = [
  { least: 0.05, most: 0.75 },
  { least: 0.5, most: 0.95 },
];
const [MOST_STORED, MOST_REPLAYED, RIDGE] = [128, 16, 0.002];

const episodeSchema = z
  .array(z.object({ by: z.enum(['model', 'environment']), tokens: z.array(z.number()).readonly() }))
  .readonly();

const settings = {
  ...practiceSettings,
  ...poolSettings,
  curriculum: switchSetting({
    title: 'Write new tasks from failures',
    description: 'Without that, it goes round the tasks that it started from.',
  }),
};

/** For the critic, an order is how many times each thing's name is in it, and how many steps it takes. */
function featuresOf({ task, tokenizer, format }: Sampler, problem: string): Sparse {
  return [
    ...tokenizer.encode(format.prompt(problem)).map((token) => [token, 1] as const),
    [-1, task.levelOf(problem) / 4],
  ];
}

const labelled = (features: Sparse, isGood: boolean): Sparse => (isGood ? features : negated(features));
const chanceBy =
  (head: Sparse) =>
  (features: Sparse): number =>
    sigmoid(outputOf(head)(features));

type Ended = Pick<Attempt, 'completion'> & { readonly problem: string };

/** For the judge, an attempt is how ready the base was to stop where it did. */
async function endingsOf(
  { policy, tokenizer, format }: Sampler,
  attempts: readonly Ended[],
): Promise<Sparse[]> {
  const episodes = attempts.map(({ problem, completion }) =>
    exchange(
      tokenizer.encode(format.prompt(problem) + transcriptOf(callsIn(completion))),
      tokenizer.encode(format.stop),
    ),
  );
  const scores = episodes.length > 0 ? await policy.score(null, episodes, ['logp', 'entropy']) : [];
  return scores.map(({ logp, entropy }) => [
    [0, 1],
    [1, portableExp(at(logp, -1))],
    [2, at(entropy, -1) + 0],
  ]);
}

/** It is also shown each attempt cut short after every call, or giving up early would fool it. */
async function judgeFrom(sampler: Sampler<VerifiedTask>, attempts: readonly Ended[]): Promise<Sparse> {
  const { task, format } = sampler;
  const cuts = attempts.flatMap(({ problem, completion }) =>
    callsIn(completion).map((_, index, calls) => ({
      problem,
      completion: transcriptOf(calls.slice(0, index + 1)) + format.stop,
    })),
  );
  const endings = await endingsOf(sampler, cuts);
  const examples = cuts.map(({ problem, completion }, index) =>
    labelled(at(endings, index), isRight(task, problem, format.answerOf(problem, completion))),
  );
  return examples.length > 0 ? fitHead(examples, RIDGE) : [];
}

/** Stored successes that the solver now finds neither strange nor obvious. */
async function worthReplaying({ policy }: Sampler, stored: readonly Episode[]): Promise<Episode[]> {
  const scores = stored.length > 0 ? await policy.score(SOLVER, stored, ['logp']) : [];
  const chances = scores.map(({ logp }) => portableExp(mean([...logp])));
  return stored
    .filter((_, index) => at(chances, index) > FAMILIAR.least && at(chances, index) <= FAMILIAR.most)
    .slice(-MOST_REPLAYED);
}

export default defineRecipe({
  id: 'webrl',
  title: 'WebRL',
  summary:
    'Tasks that the agent failed are rewritten into new ones, of which a critic keeps those within reach. A learned judge of outcomes gives the rewards, and old successes are replayed.',
  paper: arxiv(
    '2411.02337',
    'WebRL: Training LLM Web Agents via Self-Evolving Online Curriculum Reinforcement Learning',
  ),
  departures: [
    'The judge is a linear head on how ready the base was to stop, and the critic one on the order. The verifier is used once, to label attempts at the first tasks for the judge.',
    "The update is GRPO with a KL penalty, and replayed successes are imitated in a smaller update of their own. The authors' is a squared loss against the last phase's policy.",
    'The frozen base writes the new tasks, which it was pretrained to do.',
  ],
  family: 'search',
  parts: { problems: 'rewritten', reward: 'judge', learners: 'solver', update: 'group' },
  phases: {
    propose: 'Failures, rewritten and filtered',
    solve: 'Several attempts',
    score: 'A learned judge marks them',
    update: 'GRPO, with old successes',
  },
  idea: 'propose',
  feedback: 'the tasks that it failed',
  trial: { task: 'workshop' },
  claim: {
    sentence: 'A curriculum that grows out of failures takes an agent further than its first tasks can.',
    because: 'It starts from eight orders, which leave out many of the things that can be made.',
    situation: { task: 'workshop', tokens: 80_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the first tasks alone', settings: { curriculum: false } },
  },
  needs: ['workshop', 'verifier'],
  paysItself: true,
  settings,
  defaults: (tuned) => ({ ...actingDefaults(tuned), 'pool.size': 8, curriculum: true }),
  validate: forRewards('binary'),
  state: z.object({
    pool: poolSchema,
    failed: poolSchema,
    judge: sparseSchema,
    critic: sparseSchema,
    outcomes: z.array(sparseSchema),
    stored: z.array(episodeSchema),
  }),
  init: (context) => ({
    pool: problemsOf(uniformProblems(context, context.settings['pool.size'])),
    failed: [],
    judge: [],
    critic: [],
    outcomes: [],
    stored: [],
  }),

  async *step(context, state) {
    const { policy, settings: chosen } = context;
    const parents = chosen.curriculum ? problemsOf(recall(context, state.failed, chosen.problems)) : [];
    const requests = parents.map((parent) => ({
      prompt: variantPrompt(parent),
      maxTokens: ORDER_TOKENS,
      count: 2,
    }));
    const written = await complete(context, null, requests, { role: CHALLENGER, purpose: 'propose' });
    const variants = parents.flatMap((parent, row) =>
      at(written, row).map((each) => ({ ...readOrder(context, each), parent })),
    );
    const feasible = variants.filter((group) => {
      if (!isOpen(group)) return false;
      const value = chanceBy(state.critic)(featuresOf(context, group.problem));
      return value >= FEASIBLE.least && value <= FEASIBLE.most;
    });
    const attempted = yield* rollOut(
      context,
      [...feasible, ...dueIn(state.pool, context)].slice(0, chosen.problems),
    );

    const attempts = attempted
      .filter(isOpen)
      .flatMap(({ problem, attempts: some }) => some.map((each) => ({ ...each, problem })));
    const ends = await endingsOf(context, attempts);
    const judge =
      state.judge.length === 0 && attempts.length > 0 ? await judgeFrom(context, attempts) : state.judge;
    const verdicts = new Map(
      attempts.map(({ id, answer }, index) => [id, answer === null ? 0 : chanceBy(judge)(at(ends, index))]),
    );
    const isPassed = ({ id }: Rollout): boolean => (verdicts.get(id) ?? 0) > 0.5;
    const rewarded = attempted.map((group) => ({
      ...group,
      attempts: group.attempts.map((each) => ({
        ...annotated(each, { judged: verdicts.get(each.id) ?? 0 }),
        terms: [{ name: 'judged right', value: Number(isPassed(each)) }],
      })),
    }));
    const groups = chosenAdvantages(context, rewarded);
    yield* conclude(groups, async () => {
      const replayed = chosen['solver.frozen'] ? [] : await worthReplaying(context, state.stored);
      const metrics = await trainSolver(context, groups);
      const targets = replayed.map((episode) => ({ episode, weight: 1 / modelTokenCount(episode) }));
      if (targets.length > 0) await imitate(policy, SOLVER, targets, solverRate(context) / 4);
      return metrics;
    });

    const failed = problemsOf(groups.filter((group) => solveRate(group) < 1));
    const outcomes = [
      ...state.outcomes,
      ...attempts.map((each) => labelled(featuresOf(context, each.problem), isPassed(each))),
    ].slice(-2 * MOST_STORED);
    return {
      pool: state.pool,
      failed: [...new Set([...state.failed, ...failed])].slice(-MOST_STORED),
      judge,
      critic: outcomes.length > 0 ? fitHead(outcomes, 10 * RIDGE) : [],
      outcomes,
      stored: [...state.stored, ...attempts.filter(isPassed).map(({ episode }) => episode)].slice(
        -MOST_STORED,
      ),
    };
  },
});
