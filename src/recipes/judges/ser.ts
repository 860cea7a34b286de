/** SER (arXiv 2411.00418): a reward model starts from a few labels, and labels the rest of its own training data. */
import { at } from '../../graph/arrays.ts';
import { outputOf, type Sparse } from '../../learn/linear-head.ts';
import { sigmoid } from '../../learn/preference-loss.ts';
import { arxiv, type Context, defineRecipe } from '../recipe.ts';
import type { PhaseReport } from '../rollout.ts';
import { type ValuesOf, wholeSetting } from '../settings.ts';
import { practiceSettings, validateObjective } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { rollOut } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';
import {
  type Labelled,
  labelDefaults,
  labelledSchema,
  labelSettings,
  relabelled,
  UNLABELLED,
  validateLabels,
} from './shared/labels.ts';
import { attemptFeatures, paidByModel, refitted } from './shared/reward-model.ts';
import { guidedJudge } from './shared/rubrics.ts';
import { matchesIn } from './shared/scoring.ts';

const [GOOD, BAD, WIDE_GAP] = [0.55, 0.45, 0.3];

/** Whether the model is sure enough of two scores to label their pair: one is good and one bad, or they are far apart. */
export const isClear = (higher: number, lower: number): boolean =>
  (higher > GOOD && lower < BAD) || higher - lower > WIDE_GAP;

const settings = {
  ...practiceSettings,
  ...labelSettings,
  'reward.grownTo': wholeSetting(0, 1024, {
    title: 'Pairs to grow to',
    description: 'The reward model labels pairs for itself until it has learnt from this many; 0 for none.',
  }),
};

async function* serStep(
  context: Context<ValuesOf<typeof settings>>,
  before: Labelled,
): AsyncGenerator<PhaseReport, Labelled> {
  const groups = yield* rollOut(context);
  const { source, model: seeded } = await relabelled(context, before);
  const features = await attemptFeatures(context, guidedJudge(context), groups);

  // It scores the step's replies, keeps the pairs that it is sure of, and learns from its own labels.
  const output = outputOf(seeded.head);
  const scoreOf = (reply: Sparse): number => sigmoid(output(reply) - seeded.baseline);
  const own = matchesIn(groups)
    .map(({ parentId, rival }) => [parentId, rival.parentId].map((id) => features.get(id) ?? []))
    .map((pair) => pair.toSorted((a, b) => scoreOf(b) - scoreOf(a)))
    .map((pair) => [at(pair, 0), at(pair, 1)] as const)
    .filter(([chosen, rejected]) => isClear(scoreOf(chosen), scoreOf(rejected)))
    .slice(0, Math.max(0, context.settings['reward.grownTo'] - seeded.examples.length));
  const model = refitted(seeded, own);
  yield { phase: 'label', groups, metrics: { 'reward/pairs': model.examples.length } };

  yield* learn(context, paidByModel(groups, model, features));
  return { model, source };
}

export default defineRecipe({
  id: 'ser',
  title: 'SER',
  summary:
    'Labels are dear, so a reward model starts from only a few. It then labels more pairs itself, keeps those that it is sure of, and learns from them.',
  paper: arxiv('2411.00418', 'Self-Evolved Reward Learning for LLMs'),
  departures: [
    "The reward model is a linear head, and its first labels are the frozen base's, or yours.",
    "It labels the solver's replies while the solver learns, by GRPO. The paper finishes the reward model first, and then runs PPO.",
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'model', learners: 'solver', update: 'group' },
  phases: {
    ...FROM_GENERATOR,
    label: 'The reward model labels its own data',
    score: 'The reward model scores',
    update: 'GRPO',
  },
  idea: 'label',
  trial: { task: 'stories' },
  claim: {
    sentence:
      'A reward model that labels its own data teaches better than one that has only its first few labels.',
    because: 'The first labels are about a seventh of all that it comes to learn from, as in the paper.',
    situation: { task: 'stories', tokens: 20_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the first labels alone', settings: { 'reward.grownTo': 0 } },
    seen: "Both doubled the base's accuracy, and ended level. The first labels were already enough for so short a run.",
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({ ...labelDefaults(tuned), 'reward.grownTo': 400 }),
  validate: (values, task) => validateLabels(values, task) ?? validateObjective(values, 'signed'),
  metrics: {
    'reward/pairs': {
      title: 'Labelled pairs',
      description: 'How many the reward model has learnt from, its own among them.',
    },
  },
  state: labelledSchema,
  init: () => UNLABELLED,
  step: serStep,
});
