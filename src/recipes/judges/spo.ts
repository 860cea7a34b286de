/** SPO (arXiv 2401.04056): replies to one problem play each other before a judge, and each earns its share of wins. */
import { arxiv, type Context, defineRecipe } from '../recipe.ts';
import type { PhaseReport } from '../rollout.ts';
import { choiceSetting, type ValuesOf } from '../settings.ts';
import { practiceSettings, validateObjective } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { rollOut } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';
import { judgedDefaults } from './shared/cards.ts';
import { withHeard } from './shared/consult.ts';
import {
  attemptFeatures,
  BLANK_MODEL,
  paidByModel,
  type RewardModel,
  refitted,
  rewardModelSchema,
} from './shared/reward-model.ts';
import { guidedJudge, rubricSetting, validateGuide } from './shared/rubrics.ts';
import { compareAll, matchesIn, outcomeOf, paidByWins } from './shared/scoring.ts';

/** The control's reward model learns from the latest comparisons. */
const REMEMBERED = 256;

const settings = {
  ...practiceSettings,
  ...rubricSetting,
  'reward.from': choiceSetting(['wins', 'model'], {
    title: 'A reply earns',
    description:
      'Its share of wins, or what a reward model gives it that is fitted to the same comparisons at every step.',
  }),
};

async function* spoStep(
  context: Context<ValuesOf<typeof settings>>,
  before: RewardModel,
): AsyncGenerator<PhaseReport, RewardModel> {
  const judging = guidedJudge(context);
  const groups = yield* rollOut(context);
  const compared = await compareAll(context, judging, matchesIn(groups), null);
  if (context.settings['reward.from'] === 'wins') {
    yield* learn(context, paidByWins(groups, compared));
    return before;
  }

  const features = await attemptFeatures(context, judging, groups);
  const pairs = compared
    .flatMap(outcomeOf)
    .map(
      ([chosen, rejected]) =>
        [features.get(chosen.parentId) ?? [], features.get(rejected.parentId) ?? []] as const,
    );
  const model = refitted(before, pairs, REMEMBERED);
  yield* learn(context, paidByModel(withHeard(groups, compared), model, features));
  return model;
}

export default defineRecipe({
  id: 'spo',
  title: 'SPO',
  summary:
    "A model's replies to one problem are compared with each other, pair by pair. Each earns the share of comparisons that it wins, so no reward model is needed.",
  paper: arxiv('2401.04056', 'A Minimaximalist Approach to Reinforcement Learning from Human Feedback'),
  afterDescription: true,
  departures: [
    'The frozen base is the rater, and it compares text. The paper is on continuous control.',
    'A reply meets the rest of its group, and not a queue of earlier ones. GRPO does the learning.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'judge', learners: 'solver', update: 'group' },
  phases: { ...FROM_GENERATOR, score: 'A judge compares every pair', update: 'GRPO on shares of wins' },
  idea: 'score',
  trial: { task: 'stories' },
  claim: {
    sentence: 'Learning from wins directly takes fewer samples than learning through a reward model.',
    because: "The judge's preferences are noisy, and need not agree with any one ranking.",
    situation: { task: 'stories', tokens: 15_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'a reward model on the same comparisons', settings: { 'reward.from': 'model' } },
    seen: "Both doubled the base's accuracy, and the reward model was slightly ahead. This judge ranks stories by a score, so there are few cycles for wins to handle better.",
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({ ...judgedDefaults(tuned), rubric: '', 'reward.from': 'wins' as const }),
  validate: (values, task) =>
    validateGuide(values, task) ??
    validateObjective(values, values['reward.from'] === 'wins' ? 'positive' : 'signed'),
  state: rewardModelSchema,
  init: () => BLANK_MODEL,
  step: spoStep,
});
