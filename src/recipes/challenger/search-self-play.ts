/** Search Self-play (arXiv 2510.18821); `departures` says where it differs. */

import { grpo } from '../../learn/advantages.ts';
import { NO_KIT } from '../../tasks/agents/world.ts';
import { arxiv, defineRecipe, SOLVER } from '../recipe.ts';
import { actingDefaults } from '../shared/acting.ts';
import { rewardOwnProposals } from '../shared/both-roles.ts';
import { forRewards } from '../shared/hyperparameters.ts';
import { solveRate } from '../shared/rewards.ts';
import { isOpen } from '../shared/sampling.ts';
import {
  askAndAnswer,
  GIVEN_ANSWER,
  SEARCH_PLAY_METRICS,
  SEARCH_PLAY_PHASES,
  searchPlaySettings,
} from '../shared/search-play.ts';
import { learn } from '../shared/training.ts';

export default defineRecipe({
  id: 'search-self-play',
  title: 'Search Self-play',
  summary:
    'Given an answer, the model searches outwards from it and writes a question that leads back. If its own documents bear the question out, it then tries to answer it, and as the asker earns what it fails.',
  paper: arxiv(
    '2510.18821',
    'Search Self-play: Pushing the Frontier of Agent Capability without Supervision',
  ),
  departures: [
    GIVEN_ANSWER,
    "The proposer's reward is standardised over the step's proposals; the paper uses it as it is.",
    'A question that fails the check is not replaced by one from an earlier step.',
  ],
  family: 'challenger',
  parts: { problems: 'solver', reward: 'author', learners: 'roles', update: 'group' },
  phases: {
    ...SEARCH_PLAY_PHASES,
    score: 'The asker earns what the solver fails',
    update: 'One update for both roles',
  },
  idea: 'check',
  feedback: 'checked, and not solved',
  trial: { task: 'search' },
  claim: {
    sentence:
      'A proposer that learns keeps its questions hard, and so teaches more than one that stays as it was.',
    because:
      'The base mostly asks questions of one hop, where two spare searches hide what the solver does not know.',
    situation: { task: 'search', tokens: 50_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'a proposer that does not learn', settings: { source: 'frozen', 'solver.kl': 0.05 } },
    beside: [{ title: 'questions that nobody checks', settings: { 'check.documents': false } }],
    seen: "Both gained over 50 points, and ended level. There are few facts to learn, and a frozen proposer's questions meet them all.",
  },
  needs: ['search'],
  labelFree: true,
  metrics: SEARCH_PLAY_METRICS,
  settings: searchPlaySettings,
  defaults: (tuned) => ({
    ...actingDefaults(tuned),
    'solver.kl': 0.1,
    source: 'challenger' as const,
    'check.documents': true,
  }),
  validate: forRewards('binary'),

  async *step(context) {
    const rewarded = yield* askAndAnswer(context, SOLVER, () => NO_KIT);
    const groups = rewardOwnProposals(context, rewarded, grpo('group'), (group) => [
      isOpen(group)
        ? { name: 'not solved', value: 1 - solveRate(group) }
        : { name: 'no fair question', value: 0 },
    ]);
    yield* learn(context, groups);
  },
});
