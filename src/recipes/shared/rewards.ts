/** Writing rewards onto attempts, and reading them back. */
import { at } from '../../graph/arrays.ts';
import type { Estimator } from '../../learn/advantages.ts';
import { rewardOf, type Term } from '../../learn/rewards.ts';
import { isKnown, isRight, trueScore, unmet, type VerifiedTask } from '../../tasks/task.ts';
import { type Attempt, annotated, type Group, inRole, type Rollout, rolloutsOf } from '../rollout.ts';
import { verify } from './sampling.ts';
import { withAdvantages } from './training.ts';

export function withTerms(
  group: Group,
  termsOf: (attempt: Attempt, index: number) => readonly Term[],
): Group {
  return {
    ...group,
    attempts: group.attempts.map((each, index) => ({ ...each, terms: termsOf(each, index) })),
  };
}

/** One named reward for each attempt. */
export function withRewards(group: Group, name: string, values: readonly number[]): Group {
  return withTerms(group, (_, index) => [{ name, value: at(values, index) }]);
}

/** Absolute Zero's rewards for a solver. */
export function verifySigned(task: VerifiedTask, group: Group): Group {
  if (task.reward) return verify(task, group);
  return withTerms(group, ({ answer }) => {
    if (answer === null || group.problem === null) return [{ name: 'malformed', value: -1 }];
    return [
      isRight(task, group.problem, answer) ? { name: 'correct', value: 1 } : { name: 'wrong', value: -0.5 },
    ];
  });
}

export function earned({ terms = [] }: Rollout): number {
  return rewardOf(terms);
}

export function successes({ attempts }: Group): Attempt[] {
  return attempts.filter((each) => earned(each) > 0);
}

/** NaN if nobody attempted it, which lies in no band. */
export function solveRate(group: Group): number {
  return successes(group).length / group.attempts.length;
}

export function isMixed(group: Group): boolean {
  return solveRate(group) > 0 && solveRate(group) < 1;
}

/** The problems that may be trained on. */
export function problemsOf(groups: readonly Group[]): string[] {
  return groups.flatMap(({ problem, heldOut }) => (problem === null || heldOut ? [] : problem));
}

/** Keeps the solver from training on a group that it attempted, if there is a reason. */
export function skippedIf(group: Group, reason: string | null): Group {
  return reason === null || group.attempts.length === 0 ? group : { ...group, skipped: reason };
}

export function verifyAll({ task }: { readonly task: VerifiedTask }, groups: readonly Group[]): Group[] {
  return groups.map((group) => verify(task, group));
}

export function onlyIfMixed(group: Group): Group {
  return skippedIf(group, isMixed(group) ? null : 'every attempt earned the same');
}

/** Rewards a group's rollouts in one role. `termsOf` may leave one unscored, and then nobody trains on it. */
export function rewardRole(
  group: Group,
  role: string,
  termsOf: (rollout: Rollout, parent: Rollout | undefined) => readonly Term[] | null,
): Group {
  if (!group.related) return group;
  const byId = new Map(rolloutsOf(group).map((each) => [each.id, each]));
  const related = group.related.map((each) => {
    const terms = each.role === role && termsOf(each, byId.get(each.parentId ?? ''));
    return terms ? { ...each, terms } : each;
  });
  return { ...group, related };
}

/** Gives the scored rollouts of one role their advantages. Those with one parent are one of the estimator's groups. */
export function roleAdvantages(groups: readonly Group[], role: string, estimator: Estimator): Group[] {
  const siblings = new Map<string | null, Rollout[]>();
  for (const each of groups.flatMap((group) => inRole(group, role)))
    siblings.set(each.parentId, [...(siblings.get(each.parentId) ?? []), each]);
  const compared = withAdvantages([...siblings.values()], estimator).flat();
  const byId = new Map(compared.map((each) => [each.id, each]));
  return groups.map((group) =>
    group.related ? { ...group, related: group.related.map((each) => byId.get(each.id) ?? each) } : group,
  );
}

/** Marks each answer as really right or wrong. One that can be partly right, or that a judge scored, gets its true score. */
export function withTruth(task: VerifiedTask, group: Group): Group {
  const { problem, attempts, related } = group;
  if (problem === null || !isKnown(task, problem)) return group;
  const marked = <R extends Rollout>(each: R): R =>
    each.answer === undefined ? each : { ...each, correct: isRight(task, problem, each.answer) };
  const scored = (each: Attempt): Attempt => {
    if (!task.rubric && each.annotations?.judged === undefined) return each;
    const faults = unmet(task, problem, each.answer).join('; ');
    return annotated(each, { truth: trueScore(task, problem, each.answer), ...(faults && { faults }) });
  };
  return {
    ...group,
    attempts: attempts.map(marked).map(scored),
    ...(related && { related: related.map(marked) }),
  };
}
