/** Self-Challenging (arXiv 2506.01716), after descriptions of the paper. */
import { arxiv, defineRecipe, SOLVER } from '../recipe.ts';
import { actingDefaults } from '../shared/acting.ts';
import { bothRolesSettings } from '../shared/both-roles.ts';
import { UNTRAINED } from '../shared/controls.ts';
import { backedOnly, explore } from '../shared/exploring.ts';
import { forRewards } from '../shared/hyperparameters.ts';
import { verifyAll } from '../shared/rewards.ts';
import { rollOut } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';

export default defineRecipe({
  id: 'self-challenging',
  title: 'Self-Challenging',
  summary:
    'The agent first plays with the tools, and then writes a task together with its own solution. Only tasks which that solution passes are kept, and the agent trains on them.',
  paper: arxiv('2506.01716', 'Self-Challenging Language Model Agents'),
  afterDescription: true,
  departures: [
    'A task is an order, and its check is that the things are in hand. Doing nothing always fails it, so no failing case is written.',
    'The executor learns by GRPO, and writes new tasks at each step. The paper makes one set, and imitates its successes.',
  ],
  family: 'challenger',
  parts: { problems: 'solver', reward: 'verifier', learners: 'solver', update: 'group' },
  phases: {
    propose: 'It explores, and orders what it made',
    solve: 'Attempts at orders that have a solution',
    score: 'The order is checked',
    update: 'GRPO',
  },
  idea: 'propose',
  trial: { task: 'workshop' },
  claim: {
    sentence:
      'An agent that trains only on tasks of its own making does far better on tasks that others set.',
    because: 'What it has just made can surely be made, and every order teaches where some things are made.',
    situation: { task: 'workshop', tokens: 80_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: UNTRAINED,
    beside: [{ title: "the generator's orders", settings: { source: 'uniform' } }],
  },
  needs: ['workshop', 'verifier'],
  settings: bothRolesSettings,
  defaults: (tuned) => ({ ...actingDefaults(tuned), 'solver.kl': 0.1, source: 'challenger' as const }),
  validate: forRewards('binary'),

  async *step(context) {
    const proposed = (await explore(context, SOLVER)).map((group) => backedOnly(context.task, group));
    yield* learn(context, verifyAll(context, yield* rollOut(context, proposed)));
  },
});
