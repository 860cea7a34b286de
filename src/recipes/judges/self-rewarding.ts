/** Self-Rewarding (arXiv 2401.10020): the model scores its own replies, and learns by DPO from its best and its worst. */
import { arxiv, type Context, defineRecipe } from '../recipe.ts';
import type { PhaseReport } from '../rollout.ts';
import type { ValuesOf } from '../settings.ts';
import { UNTRAINED } from '../shared/controls.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { rollOut } from '../shared/sampling.ts';
import { ONLINE_PAIRS } from './shared/cards.ts';
import { learnFromPairs, PAIR_METRICS, pairDefaults, pairSettings } from './shared/pairs.ts';
import { guidedJudge, judgeIn, judgeSettings, validateGuide } from './shared/rubrics.ts';
import { samplesSetting, scored } from './shared/scoring.ts';

const settings = { ...pairSettings, ...judgeSettings, ...samplesSetting };

async function* selfRewardingStep(
  context: Context<ValuesOf<typeof settings>>,
): AsyncGenerator<PhaseReport, void> {
  // 1. Several replies to each problem.
  const groups = yield* rollOut(context);

  // 2. The same model scores each from 1 to 5, several times over.
  const how = { adapter: judgeIn(context), count: context.settings['judge.samples'] };
  const judged = await scored(context, guidedJudge(context), groups, how);

  // 3. DPO: −log σ(β (log π/π₀ of the best − log π/π₀ of the worst)).
  yield* learnFromPairs(context, judged);
}

export default defineRecipe({
  id: 'self-rewarding',
  title: 'Self-Rewarding',
  summary:
    'The model writes several replies, and then scores each as its own judge. It learns to prefer the one that it scored highest to the one that it scored lowest.',
  paper: arxiv('2401.10020', 'Self-Rewarding Language Models'),
  afterDescription: true,
  departures: [
    ONLINE_PAIRS,
    "Problems come from the task's generator, and not from a model.",
    'The judge gives a score with no reasoning before it.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'judge', learners: 'solver', update: 'preference' },
  phases: { ...FROM_GENERATOR, score: 'It scores its own replies', update: 'DPO on the best and the worst' },
  idea: 'score',
  trial: { task: 'stories' },
  claim: {
    sentence: 'A model that learns from its own scores follows instructions better than it did.',
    because: 'The base tells a good story from a bad one more often than it writes a good one.',
    situation: { task: 'stories', tokens: 30_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: UNTRAINED,
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({ ...pairDefaults(tuned), rubric: '', judge: 'solver' as const, 'judge.samples': 3 }),
  validate: validateGuide,
  metrics: PAIR_METRICS,
  step: selfRewardingStep,
});
