/** Self-rewarding rubric RL (arXiv 2509.25534): the model checks its own replies, one criterion at a time, and that is GRPO's reward. */
import { arxiv, type Context, defineRecipe } from '../recipe.ts';
import type { PhaseReport } from '../rollout.ts';
import type { ValuesOf } from '../settings.ts';
import { PLAIN_GRPO, UNTRAINED } from '../shared/controls.ts';
import { practiceSettings, validateObjective } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { rollOut } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';
import { judgedDefaults, SELF_REWARDING } from './shared/cards.ts';
import { VARIETY_METRICS, variety } from './shared/evaluation.ts';
import {
  graded,
  judgeIn,
  judgeSettings,
  listedSetting,
  rubricsFor,
  validateRubric,
} from './shared/rubrics.ts';

const settings = { ...practiceSettings, ...judgeSettings, ...listedSetting };

async function* rubricStep(context: Context<ValuesOf<typeof settings>>): AsyncGenerator<PhaseReport, void> {
  // 1. Several replies to each problem.
  const groups = yield* rollOut(context);

  // 2. A rubric is the problem's own criteria, and the general ones. The reward is the share that the judge finds met.
  const judge = judgeIn(context);
  const judged = await graded(context, await rubricsFor(context, groups, judge), judge);

  // 3. GRPO.
  yield* learn(context, judged);
}

export default defineRecipe({
  id: 'rubric-rl',
  title: 'Rubric RL',
  summary:
    'No program marks the replies, so the model checks its own against a rubric, one criterion at a time. The share that it finds met is the reward.',
  paper: arxiv('2509.25534', 'Self-Rewarding Rubric-Based Reinforcement Learning for Open-Ended Reasoning'),
  afterDescription: true,
  departures: [
    "A rubric is the instruction's constraints and some general criteria, all of one weight. The paper's are written by physicians, with points.",
    'The judge gives its likeliest judgment, which counts for less if it is unsure.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'judge', learners: 'solver', update: 'group' },
  phases: { ...FROM_GENERATOR, score: 'It checks each criterion', update: 'GRPO' },
  idea: 'score',
  trial: { task: 'stories' },
  claim: {
    sentence: 'A model that grades itself by a rubric gets better at open-ended work, with no other judge.',
    because: 'The base is far better at checking one constraint than at keeping to several.',
    situation: { task: 'stories', tokens: 80_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: UNTRAINED,
    beside: [SELF_REWARDING, { ...PLAIN_GRPO, title: 'GRPO with the true verifier' }],
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...judgedDefaults(tuned),
    rubric: '',
    judge: 'solver' as const,
    'rubric.own': 'listed' as const,
  }),
  validate: (values, task) => validateRubric(values, task) ?? validateObjective(values, 'positive'),
  metrics: VARIETY_METRICS,
  evaluate: variety,
  step: rubricStep,
});
