/** Inner runs that are each trained under a reward of their own. */
import { range } from '../../graph/arrays.ts';
import type { Term } from '../../learn/rewards.ts';
import { mean, shareOf } from '../../learn/statistics.ts';
import { type Formula, formulaOf, PRIMITIVES } from '../../tasks/agents/formula.ts';
import { callsIn } from '../../tasks/agents/world.ts';
import { isRight, type VerifiedTask } from '../../tasks/task.ts';
import type { HookName } from '../method.ts';
import { type Context, within } from '../recipe.ts';
import type { Attempt, Group } from '../rollout.ts';
import { type ValuesOf, wholeSetting } from '../settings.ts';
import { worldOf } from './acting.ts';
import { practiceSettings } from './hyperparameters.ts';
import { hardProblems } from './levels.ts';
import { solveRate, verifyAll, withTerms } from './rewards.ts';
import { solve } from './sampling.ts';
import { chosenAdvantages, trainSolver } from './training.ts';

export const formulaSettings = {
  ...practiceSettings,
  students: wholeSetting(2, 16, {
    title: 'Rewards tried in each step',
    description: 'Each trains a student of its own.',
  }),
  'inner.steps': wholeSetting(1, 100, {
    title: 'Steps of an inner run',
    description: 'The steps of GRPO that each student takes.',
  }),
  exam: wholeSetting(1, 512, {
    title: 'Problems in the exam',
    description:
      "Training problems of every level, on which each student is measured by the task's own verdict.",
  }),
};

type Teaching = Context<ValuesOf<typeof formulaSettings>, VerifiedTask>;

export const VERDICT_ALONE: Formula = formulaOf((name) => Number(name === 'right'));
export const INNER_HOOKS: readonly HookName[] = ['problems', 'reward', 'keep', 'advantages'];

export const formulaText = (formula: Formula): string =>
  PRIMITIVES.flatMap((name) =>
    formula[name] === 0 ? [] : `${formula[name] > 0 ? '+' : ''}${formula[name]} ${name}`,
  ).join(' ') || '0';

function termsOf(
  task: VerifiedTask,
  problem: string,
  { completion, answer }: Attempt,
  formula: Formula,
): Term[] {
  const calls = callsIn(completion);
  const counted: Formula = {
    right: Number(isRight(task, problem, answer)),
    worked: calls.length === 0 ? 0 : shareOf(calls, ({ worked }) => worked),
    first: Number(calls[0]?.worked === true),
    calls: calls.length / worldOf(task).callsFor(problem),
  };
  return PRIMITIVES.flatMap((name) =>
    formula[name] === 0 ? [] : { name, value: formula[name] * counted[name] + 0 },
  );
}

/** Every student meets the same hard problems, so that only the reward differs. Gives the groups of its last step. */
export async function trainUnder(
  context: Teaching,
  adapter: string,
  formula: Formula,
  student: number,
): Promise<readonly Group[]> {
  let groups: readonly Group[] = [];
  for (const step of range(context.settings['inner.steps'])) {
    const problems = hardProblems(within(context, 'inner', step), context.settings.problems);
    const attempted = await solve(context, problems, { adapter, purpose: `inner ${student} ${step}` });
    const rewarded = attempted.map((group) =>
      withTerms(group, (each) => termsOf(context.task, group.problem ?? '', each, formula)),
    );
    groups = chosenAdvantages(context, rewarded);
    await trainSolver(context, groups, { adapter });
  }
  return groups;
}

/** Sampled, since a short run moves chances long before it changes a greedy answer. All copies share the draws. */
export async function examScore(
  context: Teaching,
  adapter: string | null,
  exam: readonly Group[],
): Promise<number> {
  const sat = await solve(context, exam, { adapter, purpose: 'exam', count: 2 });
  return mean(verifyAll(context, sat).map(solveRate));
}
