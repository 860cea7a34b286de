/** SPADE (arXiv 2608.19197): a designer of environments is paid the agent's regret. */
import { z } from 'zod';
import { at } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { grpo } from '../../learn/advantages.ts';
import { mean } from '../../learn/statistics.ts';
import { chainOf, stepsIn, textOf } from '../../tasks/agents/workshop/bench.ts';
import { commissionIn } from '../../tasks/agents/workshop/roles.ts';
import type { Kit } from '../../tasks/agents/world.ts';
import { arxiv, defineRecipe, SOLVER } from '../recipe.ts';
import { type Group, inRole, withRelated } from '../rollout.ts';
import { actingDefaults, type KitOf, solveWith } from '../shared/acting.ts';
import { bothRolesSettings, rewardOwnProposals } from '../shared/both-roles.ts';
import { explore, solutionOf } from '../shared/exploring.ts';
import { validateObjective } from '../shared/hyperparameters.ts';
import {
  creditedToProposals,
  ENTRY_METRICS,
  MEMORY_DEFAULTS,
  memoryMetrics,
  memoryNow,
  memorySchema,
  memorySettings,
  newEntry,
  validateMemory,
  withEntries,
} from '../shared/memory.ts';
import { earned, solveRate, verifyAll } from '../shared/rewards.ts';
import { isOpen, submitProblems } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';

const HINTED = 'hinted';

/** The designer's own solution, as one tool for each chain. */
function hintsOf({ proposal }: Group): string[] {
  const steps = (proposal && stepsIn(solutionOf(proposal))) ?? [];
  const chains = new Set(steps.map(([item]) => chainOf(item)));
  return [...chains].map((chain) => textOf(steps.filter(([item]) => chain.includes(item))));
}

function kitFor({ proposal }: Group, notes: readonly string[]): Kit {
  const commission = proposal && commissionIn(proposal.completion);
  return { notes, ...(commission && { calls: commission.calls }) };
}

const regretOf = (group: Group): number => mean(inRole(group, HINTED).map(earned)) - solveRate(group);

export default defineRecipe({
  id: 'spade',
  title: 'SPADE',
  summary:
    "One model designs environments and acts in them. As the designer it earns the agent's regret: how much better the agent does with the designer's own solution as a hint.",
  paper: arxiv('2608.19197', 'SPADE: Self-Play in Adaptive Synthetic Executable Environments'),
  departures: [
    'An environment is written as an order and a limit on calls, not as code. The hint is a set of tools, which the base was pretrained to use.',
    'The designer is grounded by exploring the workshop, not by documents. Its memory holds the hints of earlier environments that had regret, and it builds on one.',
    "The reward is the regret alone, floored at 0, from one greedy attempt with the hint. The authors' script blends it with a reward for a middling solve rate.",
  ],
  family: 'challenger',
  parts: { problems: 'solver', reward: 'verifier', learners: 'roles', update: 'group' },
  phases: {
    propose: 'It designs an environment',
    solve: 'Attempts without the hint',
    hint: 'Attempts with it',
    score: 'The designer earns the gap',
    update: 'One update for both roles',
  },
  idea: 'hint',
  feedback: 'solved with the hint, and not without',
  trial: { task: 'workshop' },
  claim: {
    sentence: "A designer that learns from the agent's regret teaches more than one that stays as it was.",
    because: 'The base mostly orders one thing, which the agent soon makes without any hint.',
    situation: { task: 'workshop', tokens: 80_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'a designer that does not learn', settings: { source: 'frozen' } },
    seen: 'Both gained about 55 points, and ended level. Each led by about ten points on some seeds.',
  },
  needs: ['workshop', 'verifier'],
  metrics: ENTRY_METRICS,
  settings: { ...bothRolesSettings, ...memorySettings },
  defaults: (tuned) => ({
    ...actingDefaults(tuned),
    ...MEMORY_DEFAULTS,
    'solver.kl': 0.1,
    source: 'challenger' as const,
  }),
  validate: (chosen, task) => validateMemory(chosen, task) ?? validateObjective(chosen, 'binary'),
  state: z.object({ memory: memorySchema }),
  init: () => ({ memory: [] }),

  async *step(context, state) {
    const before = memoryNow(context, state.memory);
    const recalled = (index: number): string[] =>
      before.length > 0 && index % 2 === 1
        ? [new Random(context.key('recall', index)).pick(before).text]
        : [];
    const designed = yield* submitProblems(context, await explore(context, SOLVER, recalled));
    const attempted = await solveWith(context, designed, (_, row) => kitFor(at(designed, row), []));
    yield { phase: 'solve', groups: attempted };

    const withHint: KitOf = (_, row) => kitFor(at(designed, row), hintsOf(at(designed, row)));
    const hinted = verifyAll(
      context,
      await solveWith(context, designed, withHint, { purpose: HINTED, count: 1, temperature: 0 }),
    );
    const rewarded = verifyAll(context, attempted).map((group, row) =>
      withRelated(
        group,
        at(hinted, row).attempts.map((each) => ({ ...each, role: HINTED })),
      ),
    );
    yield { phase: 'hint', groups: rewarded };

    const groups = rewardOwnProposals(context, rewarded, grpo('group'), (group) => [
      isOpen(group)
        ? { name: 'regret', value: Math.max(0, regretOf(group)) }
        : { name: 'malformed', value: 0 },
    ]);
    const telling = rewarded.filter((group) => regretOf(group) > 0);
    const added = telling.flatMap((group) =>
      hintsOf(group).map((text) => newEntry(text, context.step, group.problem)),
    );
    const memory = memoryNow(
      context,
      withEntries(
        creditedToProposals(before, rewarded, (group) => regretOf(group) > 0),
        added,
      ),
    );
    yield* learn(context, groups, memoryMetrics(memory));
    return { memory };
  },
});
