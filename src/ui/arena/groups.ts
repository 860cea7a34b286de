/** Readings of a group that the arena and the inspector share. Any part of a group may be absent. */
import { rewardOf } from '../../learn/rewards.ts';
import { SOLVER } from '../../recipes/recipe.ts';
import { type Group, inRole, type Rollout } from '../../recipes/rollout.ts';

export const rewardIn = (rollout: Rollout | undefined): number | undefined =>
  rollout?.terms && rewardOf(rollout.terms);

export const rightCount = ({ attempts }: Group): number => attempts.filter(({ correct }) => correct).length;

export const problemText = ({ problem, proposal }: Group): string => problem ?? proposal?.completion ?? '';

/** One line of a group's tree. */
export interface Line {
  readonly rollout: Rollout;
  /** Such as "attempt 2", or "attempt 2, checker 1". */
  readonly name: string;
  /** The last part of the name. */
  readonly label: string;
  readonly depth: number;
}

export const roleName = ({ role }: Rollout): string => role.replaceAll('-', ' ');

function nounFor(rollout: Rollout, parent: Line | undefined): string {
  if (rollout.role === SOLVER) return 'attempt';
  return parent || rollout.answer === undefined ? roleName(rollout) : `${roleName(rollout)}'s attempt`;
}

/** Every rollout but the proposal, each followed by those that came of it. */
export function linesOf({ attempts, related = [] }: Group): Line[] {
  const all = [...attempts, ...related];
  const ids = new Set(all.map(({ id }) => id));
  function under(parent: Line | undefined, siblings: readonly Rollout[]): Line[] {
    return siblings.flatMap((rollout) => {
      const alike = siblings.filter(({ role }) => role === rollout.role);
      const role = nounFor(rollout, parent);
      const label = alike.length > 1 || !parent ? `${role} ${alike.indexOf(rollout) + 1}` : role;
      const line = {
        rollout,
        label,
        name: parent ? `${parent.name}, ${label}` : label,
        depth: parent ? parent.depth + 1 : 0,
      };
      // A damaged file could make a rollout its own ancestor.
      const children = ids.delete(rollout.id) ? all.filter(({ parentId }) => parentId === rollout.id) : [];
      // A verdict on it stands next to it, ahead of any other answers that came of it.
      children.sort((a, b) => Number(a.answer !== undefined) - Number(b.answer !== undefined));
      return [line, ...under(line, children)];
    });
  }
  return under(
    undefined,
    all.filter(({ parentId }) => !ids.has(parentId ?? '')),
  );
}

/** The lines of a game, whose attempts are its turns, whoever took them. */
export const turnsOf = ({ attempts }: Group): Line[] =>
  attempts.map((rollout, index) => ({
    rollout,
    name: `turn ${index + 1}`,
    label: `turn ${index + 1}`,
    depth: 0,
  }));

/** Indices into `groups`, the best paid first. Before scoring that is the order of writing. */
export function byReward(groups: readonly Group[]): number[] {
  return groups
    .map(({ proposal }, index) => ({ index, reward: rewardIn(proposal) ?? -Number.MAX_VALUE }))
    .sort((a, b) => b.reward - a.reward)
    .map(({ index }) => index);
}

/** As many as the list shows without scrolling. */
const BEST_PAID = 8;

/** The group that shows most: a hard one that was still solved, that is trained on, and that paid well. */
export function mostTelling(groups: readonly Group[]): number {
  const bestPaid = byReward(groups).slice(0, BEST_PAID);
  const interest = groups.map((group, index) => {
    const [right, all] = [rightCount(group), group.attempts.length];
    if (all === 0) return -3;
    if (group.skipped) return -2;
    // Of those with nothing to compare, one that was reflected on still shows the method at work.
    if (right === 0 || right === all) return inRole(group, 'reflector').length > 0 ? -0.9 : -1;
    const isWellPaid = rewardIn(group.proposal) !== undefined && bestPaid.includes(index);
    return Number(isWellPaid) - Math.abs(right / all - 0.3);
  });
  return interest.indexOf(Math.max(...interest));
}

/** What the solver learns from the group, in a sentence. */
export function takeawayOf(group: Group): string {
  const { problem, heldOut, skipped, attempts, related = [] } = group;
  const all = [...attempts, ...related];
  if (problem === null) return 'This is not a well-formed problem, so nobody attempts it.';
  if (heldOut) return 'This problem belongs to the held-out test, so nobody attempts it or trains on it.';
  if (attempts.length === 0)
    return related.some(({ role }) => role === 'teacher')
      ? "The solver does not attempt it, but imitates the teacher's reply."
      : 'The solver has not attempted it yet.';
  if (skipped) return `The solver does not train on this one: ${skipped}.`;
  if (attempts.every(({ terms }) => !terms)) return 'These attempts have not been scored.';
  if (attempts.some(({ annotations }) => annotations?.credit)) {
    const opening = attempts.every(({ correct }) => correct === false) ? 'Every attempt failed, but a' : 'A';
    return `${opening} teacher with a hint gives each token its own credit.`;
  }
  if (all.every(({ advantage }) => !advantage)) return 'These attempts are scored, but not compared.';
  const compared = attempts.some(({ advantage }) => advantage) ? attempts : all;
  return compared.some(({ advantage }) => advantage?.value)
    ? 'Attempts with a positive advantage become likelier, and the others less likely.'
    : 'No signal: every attempt earned the same, so there is nothing to learn here.';
}
