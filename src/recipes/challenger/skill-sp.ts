/** Skill Self-Play (arXiv 2607.22529), after descriptions of the paper. A library of skills steers the proposer. The solver never sees it. */

import { z } from 'zod';
import { at } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { grpo } from '../../learn/advantages.ts';
import { expanded, productOf, stepsIn, textOf } from '../../tasks/agents/workshop/bench.ts';
import type { VerifiedTask } from '../../tasks/task.ts';
import { arxiv, CHALLENGER, defineRecipe, SOLVER } from '../recipe.ts';
import { numberSetting } from '../settings.ts';
import { actingDefaults, notesOf, reflectOn, withChildren } from '../shared/acting.ts';
import { bothRolesSettings } from '../shared/both-roles.ts';
import { backedOnly, explore } from '../shared/exploring.ts';
import { frontierOf, frontierReward, learnerSettings } from '../shared/frontier.ts';
import { CHALLENGER_DEFAULTS, validateObjective } from '../shared/hyperparameters.ts';
import {
  creditedToProposals,
  ENTRY_METRICS,
  MEMORY_DEFAULTS,
  memoryMetrics,
  memoryNow,
  memorySchema,
  memorySettings,
  validateMemory,
  withEntries,
  worthOf,
  writtenIn,
} from '../shared/memory.ts';
import { verifyAll } from '../shared/rewards.ts';
import { rollOut } from '../shared/sampling.ts';
import {
  chosenAdvantages,
  conclude,
  rewardProposals,
  trainChallenger,
  trainSolver,
} from '../shared/training.ts';

const settings = {
  ...bothRolesSettings,
  ...learnerSettings,
  ...memorySettings,
  'skills.share': numberSetting(0, 1, {
    title: 'Orders built on a skill',
    description:
      'The share of proposers that are handed one. The rest explore freely, and new skills come from them.',
  }),
};

/** By itself, with no other tool at hand. */
function works(task: VerifiedTask, skill: string): boolean {
  const steps = expanded(stepsIn(skill) ?? [], []);
  return steps !== null && task.isCorrect(productOf(skill), textOf(steps));
}

export default defineRecipe({
  id: 'skill-sp',
  title: 'Skill Self-Play',
  summary:
    'A library of tested skills keeps the proposer both valid and varied: it is handed one, and builds a task round it. Skills that lead to the frontier are drawn more often, and free exploration adds new ones.',
  paper: arxiv(
    '2607.22529',
    'Skill Self-Play: Pushing the Frontier of LLM Capability with Co-Evolving Skills',
  ),
  afterDescription: true,
  departures: [
    'A skill is a saved sequence of calls. It is tested when it is added, and is never rewritten; one that stops serving is drawn less.',
    'Building an order round a skill, and writing one, are skills that the base was pretrained on.',
    'All three parts change at every step, not in rounds.',
  ],
  family: 'challenger',
  parts: { problems: 'challenger', reward: 'verifier', learners: 'pair', update: 'group' },
  phases: {
    propose: 'Orders, some built on a skill',
    solve: 'Attempts, with no tool',
    reflect: 'New skills, from free exploration',
    score: 'The proposer earns at the frontier',
    update: 'GRPO for both',
  },
  idea: 'reflect',
  feedback: 'which skills lead to the frontier',
  trial: { task: 'workshop' },
  claim: {
    sentence:
      'A proposer that is steered by an evolving library of skills teaches more than one that is not.',
    because:
      'A skill takes the proposer far along a chain in one call, so its orders are longer and cost fewer tokens.',
    situation: { task: 'workshop', tokens: 80_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'self-play with no library', settings: { 'memory.size': 0, 'solver.kl': 0.1 } },
    seen: 'Both gained about 35 points, and ended level. The library led on three seeds and trailed on two.',
  },
  needs: ['workshop', 'verifier'],
  metrics: ENTRY_METRICS,
  settings,
  defaults: (tuned) => ({
    ...CHALLENGER_DEFAULTS,
    ...actingDefaults(tuned),
    ...MEMORY_DEFAULTS,
    'challenger.kl': 0.1,
    'skills.share': 0.6,
  }),
  validate: (chosen, task) => validateMemory(chosen, task) ?? validateObjective(chosen, 'binary'),
  players: [SOLVER, CHALLENGER],
  state: z.object({ memory: memorySchema }),
  init: () => ({ memory: [] }),

  async *step(context, state) {
    const { task, settings: chosen, key } = context;
    const library = memoryNow(context, state.memory);
    const drawn = (index: number): string[] =>
      library.length > 0 && index < chosen['skills.share'] * chosen.problems
        ? [at(library, new Random(key('skill', index)).weighted(library.map(worthOf))).text]
        : [];
    const proposed = (await explore(context, CHALLENGER, drawn)).map((group) => backedOnly(task, group));
    const rewarded = verifyAll(context, yield* rollOut(context, proposed));

    const novel = rewarded.flatMap((group) =>
      chosen['memory.size'] > 0 &&
      group.proposal &&
      notesOf(group.proposal).length === 0 &&
      frontierOf(group) > 0
        ? group.proposal
        : [],
    );
    const reflected = withChildren(rewarded, await reflectOn(context, null, novel));
    yield { phase: 'reflect', groups: reflected };

    const groups = rewardProposals(chosenAdvantages(context, reflected), grpo('group'), frontierReward);
    const induced = writtenIn(context, groups).filter(({ text }) => works(task, text));
    const memory = memoryNow(
      context,
      withEntries(
        creditedToProposals(library, groups, (group) => frontierOf(group) > 0),
        induced,
      ),
    );
    yield* conclude(groups, async () => ({
      ...memoryMetrics(memory),
      ...(await trainSolver(context, groups)),
      ...(await trainChallenger(context, groups)),
    }));
    return { memory };
  },
});
