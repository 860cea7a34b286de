/** RLHF (arXiv 2203.02155): fit a reward model to choices between pairs, and then maximise it, on a leash. */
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
import { attemptFeatures, paidByModel } from './shared/reward-model.ts';
import { guidedJudge } from './shared/rubrics.ts';

const settings = {
  ...practiceSettings,
  ...labelSettings,
  'reward.every': wholeSetting(0, 1000, {
    title: 'Label more pairs every',
    description:
      "Steps between fresh labels of the solver's latest replies, from which the reward model also learns; 0 for never.",
  }),
};

async function* rlhfStep(
  context: Context<ValuesOf<typeof settings>>,
  before: Labelled,
): AsyncGenerator<PhaseReport, Labelled> {
  const { settings, step } = context;
  const groups = yield* rollOut(context);

  // 1. Bradley–Terry: the chance that one reply is chosen over another is σ(its reward − the other's).
  const every = settings['reward.every'];
  const { note, ...labelled } = await relabelled(context, before, every > 0 && (step - 1) % every === 0);
  yield { phase: 'label', groups, ...(note && { note }) };

  // 2. The reward model scores every reply, and the KL penalty keeps the solver near those that it knows about.
  const features = await attemptFeatures(context, guidedJudge(context), groups);
  yield* learn(context, paidByModel(groups, labelled.model, features));
  return labelled;
}

export default defineRecipe({
  id: 'rlhf',
  title: 'RLHF',
  summary:
    'You, or else the base, choose between pairs of replies, and a reward model learns those choices. The solver then pleases the reward model, and exploits it unless something holds it back.',
  paper: arxiv('2203.02155', 'Training Language Models to Follow Instructions with Human Feedback'),
  afterDescription: true,
  departures: [
    "The reward model is a linear head on the frozen base and on the reply's words. The paper's is a whole model.",
    'GRPO stands in for PPO, and the KL penalty is in the loss, not in the reward.',
    'Unless you choose, the labels are by the frozen base.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'model', learners: 'solver', update: 'group' },
  phases: {
    ...FROM_GENERATOR,
    label: 'Choices train a reward model',
    score: 'The reward model scores',
    update: 'GRPO, with a KL penalty',
  },
  idea: 'label',
  trial: { task: 'stories' },
  claim: {
    sentence: 'A KL penalty keeps the solver from exploiting its reward model.',
    because:
      'The reward model has seen under a hundred pairs, and none in which a story was far from normal.',
    situation: { task: 'stories', tokens: 100_000, 'solver.lr': 0.004 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'no KL penalty', settings: { 'solver.kl': 0 } },
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({ ...labelDefaults(tuned), 'reward.every': 0 }),
  validate: (values, task) => validateLabels(values, task) ?? validateObjective(values, 'signed'),
  state: labelledSchema,
  init: () => UNLABELLED,
  step: rlhfStep,
});
