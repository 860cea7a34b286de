/** SAGE (arXiv 2512.17102), after descriptions of the paper. */
import { z } from 'zod';
import { at } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { CHAINS, chainOf } from '../../tasks/agents/workshop/bench.ts';
import { MOST_ITEMS } from '../../tasks/agents/workshop/workshop.ts';
import { callsIn, NO_KIT, wordsOf } from '../../tasks/agents/world.ts';
import { isHeldOut } from '../../tasks/split.ts';
import { arxiv, defineRecipe, type Sampler, SOLVER } from '../recipe.ts';
import { childrenOf, type Group, type Rollout, rolloutsOf, withRelated } from '../rollout.ts';
import { numberSetting } from '../settings.ts';
import {
  actingDefaults,
  type KitOf,
  notesOf,
  REFLECTOR,
  reflectOn,
  rollOutWith,
  solveWith,
  withChildren,
  worldOf,
} from '../shared/acting.ts';
import { ADVANTAGES, practiceSettings, validateObjective } from '../shared/hyperparameters.ts';
import {
  credited,
  MEMORY_DEFAULTS,
  memoryMetrics,
  memoryNow,
  memorySchema,
  memorySettings,
  validateMemory,
  WITH_MEMORY,
  withEntries,
  writtenIn,
} from '../shared/memory.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { earned, verifyAll, withTerms } from '../shared/rewards.ts';
import { isOpen } from '../shared/sampling.ts';
import { chosenAdvantages, conclude, trainSolver, withAdvantages } from '../shared/training.ts';

const NEXT = 'next task';

/** The same things in another order, with one more if there is room. It is never held out. */
function similarTo({ task, key }: Sampler, problem: string): string {
  const [random, items] = [new Random(key('similar', problem)), wordsOf(problem)];
  const added = random.pick(random.pick(CHAINS.filter((chain) => !items.map(chainOf).includes(chain))));
  const longer = random.shuffled([...items, added].slice(0, MOST_ITEMS)).join(' ');
  return isHeldOut(task, longer) ? problem : longer;
}

export default defineRecipe({
  id: 'sage',
  title: 'SAGE',
  summary:
    'Each rollout is a chain of two similar tasks: the agent solves one, writes tools, and has them for the other. It earns extra when a tool that it wrote helps, and so learns to write and to use them.',
  paper: arxiv('2512.17102', 'Reinforcement Learning for Self-Improving Agent with Skill Library'),
  afterDescription: true,
  departures: [
    'Tools are written after the first task, not during it. Writing and using them were pretrained, where the paper fine-tunes on an expert.',
    'Tools that served are also kept in a library, with which the agent is evaluated. A chain starts with none.',
  ],
  family: 'memory',
  parts: { problems: 'generator', reward: 'shaped', learners: 'memory', update: 'centred' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'The first task',
    reflect: 'It writes tools',
    next: 'A similar task, with those tools',
    score: 'Extra if a tool helped',
    update: 'One update for all three',
  },
  idea: 'next',
  trial: { task: 'workshop' },
  claim: {
    sentence:
      'An agent that is trained to write and use a library of skills does better than one trained without it.',
    because: 'The longest orders leave no call to spare, or need more than there are.',
    situation: { task: 'workshop', tokens: 8000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: {
      title: 'GRPO',
      settings: { recipe: 'grpo', problems: 4, groupSize: 8, 'solver.schedule': 'constant' },
    },
    beside: [{ title: 'the same library, with frozen weights', settings: { 'solver.frozen': true } }],
  },
  needs: ['workshop', 'verifier'],
  ...WITH_MEMORY,
  settings: {
    ...practiceSettings,
    ...memorySettings,
    'skill.bonus': numberSetting(0, 10, {
      title: 'Bonus for a tool that helped',
      description:
        'Paid in the second task if it succeeds with a tool, and in the first if that succeeded too.',
    }),
  },
  defaults: (tuned) => ({
    ...actingDefaults(tuned),
    ...MEMORY_DEFAULTS,
    steps: 20,
    'eval.every': 2,
    problems: 4,
    groupSize: 4,
    advantage: 'centred' as const,
    'skill.bonus': 1,
  }),
  validate: (chosen, task) => validateMemory(chosen, task) ?? validateObjective(chosen, 'positive'),
  state: z.object({ memory: memorySchema }),
  init: () => ({ memory: [] }),

  async *step(context, state) {
    const { task, settings } = context;
    const { notes } = worldOf(task);
    const first = verifyAll(context, yield* rollOutWith(context, () => NO_KIT));
    const reflected = withChildren(
      first,
      await reflectOn(
        context,
        SOLVER,
        first.flatMap(({ attempts }) => attempts),
      ),
    );
    yield { phase: 'reflect', groups: reflected };

    const toolsAfter = (group: Group, attempt: Rollout): string[] =>
      childrenOf(group, attempt).flatMap(({ completion }) => notes.writtenIn(completion));
    const similar = first.map((group) => ({
      problem: isOpen(group) ? similarTo(context, group.problem) : null,
      attempts: [],
    }));
    const kitOf: KitOf = (_, row, column) => ({
      notes: toolsAfter(at(reflected, row), at(at(reflected, row).attempts, column)),
    });
    const second = verifyAll(context, await solveWith(context, similar, kitOf, { purpose: NEXT }));
    const bonuses = second.map(({ attempts }) =>
      attempts.map((each) => {
        const isHelped =
          earned(each) > 0 && notesOf(each).some((tool) => notes.served(tool, callsIn(each.completion)));
        return isHelped ? settings['skill.bonus'] : 0;
      }),
    );
    const withBonus = (groups: readonly Group[], name: string): Group[] =>
      groups.map((group, row) =>
        withTerms(group, (each, column) => [
          ...(each.terms ?? []),
          { name, value: earned(each) > 0 ? at(at(bonuses, row), column) : 0 },
        ]),
      );
    const paidSecond = withAdvantages(
      withBonus(second, 'used a tool').map(({ attempts }) => attempts),
      ADVANTAGES[settings.advantage],
    );
    // Its answer is to another problem than its group's, so it is left out.
    const chained = withBonus(reflected, 'its tool helped').map((group, row) =>
      withRelated(
        group,
        at(paidSecond, row).map(({ answer: _answer, ...each }, column) => ({
          ...each,
          role: NEXT,
          parentId: at(group.attempts, column).id,
        })),
      ),
    );
    yield { phase: 'next', groups: chained };

    // Writing tools is the end of the first task, and shares its advantage.
    const groups = chosenAdvantages(context, chained).map((group) => ({
      ...group,
      related: (group.related ?? []).map((each) => {
        const advantage =
          each.role === REFLECTOR && group.attempts.find(({ id }) => id === each.parentId)?.advantage;
        return advantage ? { ...each, advantage } : each;
      }),
    }));
    const tested = credited(
      task,
      withEntries(memoryNow(context, state.memory), writtenIn(context, groups)),
      second,
    );
    const memory = memoryNow(
      context,
      tested.filter(({ served }) => served > 0),
    );
    yield* conclude(groups, async () => ({
      ...memoryMetrics(memory),
      ...(await trainSolver(context, groups, { pick: rolloutsOf })),
    }));
    return { memory };
  },
});
