/** ScalingInter-RL (arXiv 2509.08755), after descriptions of the paper. */

import { mean } from '../../learn/statistics.ts';
import { arxiv, defineRecipe } from '../recipe.ts';
import { measured } from '../rollout.ts';
import { numberSetting } from '../settings.ts';
import { actingDefaults, rollOutWith, worldOf } from '../shared/acting.ts';
import { forRewards, practiceSettings } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { problemsOf, verifyAll } from '../shared/rewards.ts';
import { learn } from '../shared/training.ts';

const settings = {
  ...practiceSettings,
  'horizon.first': numberSetting(0.1, 3, {
    title: 'First horizon',
    description: "The calls allowed at the start, as a share of the task's own allowance.",
  }),
  'horizon.last': numberSetting(0.1, 3, {
    title: 'Last horizon',
    description: 'The same in the last third of the run. Evaluation always has the whole allowance.',
  }),
};

const STAGES = 3;

export default defineRecipe({
  id: 'scaling-inter',
  title: 'ScalingInter-RL',
  summary:
    'Start with few calls in an episode, and allow more as training goes on. The agent first learns to do simple things without waste, and only then to explore.',
  paper: arxiv(
    '2509.08755',
    'AgentGym-RL: Training LLM Agents for Long-Horizon Decision Making through Multi-Turn Reinforcement Learning',
  ),
  afterDescription: true,
  departures: ["The horizon is a share of each problem's allowance, and grows in three equal stages."],
  family: 'search',
  parts: { problems: 'generator', reward: 'verifier', learners: 'solver', update: 'group' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'Attempts, within the horizon',
    score: 'A verifier checks',
    update: 'GRPO',
  },
  idea: 'solve',
  trial: { task: 'search' },
  claim: {
    sentence: 'A horizon that starts short and grows teaches more than one that is long throughout.',
    because:
      'With searches to spare, a lucky third try earns as much as knowing where to look, and costs more tokens.',
    situation: { task: 'search', tokens: 25_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the whole horizon from the start', settings: { 'horizon.first': 1 } },
    seen: 'The growing horizon led on four seeds of five, and the interval just reached zero.',
  },
  needs: ['notes', 'verifier'],
  metrics: {
    'solver/horizon': {
      title: 'Horizon',
      description: "The mean number of calls that the step's attempts were allowed.",
    },
  },
  settings,
  defaults: (tuned) => ({ ...actingDefaults(tuned), 'horizon.first': 0.5, 'horizon.last': 1 }),
  validate: forRewards('binary'),

  async *step(context) {
    const { task, step, steps, settings: chosen } = context;
    const stage = Math.min(STAGES - 1, Math.floor((STAGES * (step - 1)) / steps));
    const share =
      chosen['horizon.first'] + ((chosen['horizon.last'] - chosen['horizon.first']) * stage) / (STAGES - 1);
    const callsFor = (problem: string): number =>
      Math.max(1, Math.floor(share * worldOf(task).callsFor(problem)));
    const groups = verifyAll(
      context,
      yield* rollOutWith(context, (problem) => ({ notes: [], calls: callsFor(problem) })),
    );
    yield* learn(context, groups, measured({ 'solver/horizon': mean(problemsOf(groups).map(callsFor)) }));
  },
});
