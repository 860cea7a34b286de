/** SESA (arXiv 2607.29468), after its abstract: search self-play in which the solver, and only the solver, has a memory of skills. */
import { z } from 'zod';
import { grpo } from '../../learn/advantages.ts';
import { arxiv, CHALLENGER, defineRecipe, SOLVER } from '../recipe.ts';
import { actingDefaults, reflectOn, withChildren } from '../shared/acting.ts';
import { frontierReward, learnerSettings } from '../shared/frontier.ts';
import { CHALLENGER_DEFAULTS, validateObjective } from '../shared/hyperparameters.ts';
import {
  MEMORY_DEFAULTS,
  memoryMetrics,
  memoryNow,
  memorySchema,
  memorySettings,
  remembered,
  retrieval,
  validateMemory,
  WITH_MEMORY,
} from '../shared/memory.ts';
import { earned } from '../shared/rewards.ts';
import {
  askAndAnswer,
  GIVEN_ANSWER,
  SEARCH_PLAY_METRICS,
  SEARCH_PLAY_PHASES,
  searchPlaySettings,
} from '../shared/search-play.ts';
import {
  chosenAdvantages,
  conclude,
  rewardProposals,
  trainChallenger,
  trainSolver,
} from '../shared/training.ts';

export default defineRecipe({
  id: 'sesa',
  title: 'SESA',
  summary:
    "In search self-play, the solver's failures are distilled into notes that it alone may read. The notes change what it can solve, which changes what the challenger is paid to ask.",
  paper: arxiv(
    '2607.29468',
    'Self-Play Meets Skill Evolution: Self-Evolving Search Agents that Pose, Solve, and Remember',
  ),
  afterDescription: true,
  departures: [
    'A skill says where to look for one relation, and is retrieved by that relation. The frozen base writes it.',
    'Following a note, and writing one, are skills that the base was pretrained on.',
    GIVEN_ANSWER,
  ],
  family: 'challenger',
  parts: { problems: 'challenger', reward: 'author', learners: 'pair', update: 'group' },
  phases: {
    ...SEARCH_PLAY_PHASES,
    reflect: 'Failures become notes',
    score: 'The challenger earns at the frontier',
    update: 'GRPO for both',
  },
  idea: 'reflect',
  feedback: 'solved about half the time',
  trial: { task: 'search' },
  claim: {
    sentence: 'Self-play with a memory of skills ends above self-play without one.',
    because:
      'One failure can show where a relation is kept, and a note holds that at once, where weights need many updates.',
    situation: { task: 'search', tokens: 20_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'Search Self-play', settings: { recipe: 'search-self-play' } },
  },
  needs: ['search'],
  labelFree: true,
  ...WITH_MEMORY,
  metrics: { ...SEARCH_PLAY_METRICS, ...WITH_MEMORY.metrics },
  settings: { ...searchPlaySettings, ...learnerSettings, ...memorySettings },
  defaults: (tuned) => ({
    ...CHALLENGER_DEFAULTS,
    ...actingDefaults(tuned),
    ...MEMORY_DEFAULTS,
    steps: 30,
    'eval.every': 3,
    'challenger.kl': 0.05,
    'check.documents': true,
  }),
  validate: (chosen, task) => validateMemory(chosen, task) ?? validateObjective(chosen, 'binary'),
  players: [SOLVER, CHALLENGER],
  state: z.object({ memory: memorySchema }),
  init: () => ({ memory: [] }),

  async *step(context, state) {
    const before = memoryNow(context, state.memory);
    const rewarded = yield* askAndAnswer(context, CHALLENGER, retrieval(context.task, before));

    const failures = rewarded.flatMap(({ attempts }) => attempts.find((each) => earned(each) === 0) ?? []);
    const reflected = withChildren(rewarded, await reflectOn(context, null, failures));
    yield { phase: 'reflect', groups: reflected };

    const groups = rewardProposals(chosenAdvantages(context, reflected), grpo('group'), frontierReward);
    const memory = remembered(context, before, groups);
    yield* conclude(groups, async () => ({
      ...memoryMetrics(memory),
      ...(await trainSolver(context, groups)),
      ...(await trainChallenger(context, groups)),
    }));
    return { memory };
  },
});
