/** From the rollouts of a tree search to where each is drawn. */
import { mean, total } from '../../learn/statistics.ts';
import { type Group, inRole, type Rollout } from '../../recipes/rollout.ts';
import { STEP } from '../../recipes/shared/tree-search.ts';

export interface Placed {
  readonly id: string;
  readonly parentId: string | null;
  readonly text: string;
  /** The reply up to here. */
  readonly reply: string;
  /** From 1. The problem is at 0. */
  readonly depth: number;
  /** Each leaf has a row of its own, and a parent lies between its children. */
  readonly row: number;
  readonly descent: number;
  readonly visits: number;
  readonly scorer: number;
  readonly value: number;
  /** Set if a reply ends here, and was marked. */
  readonly correct: boolean | undefined;
}

export interface Tree {
  /** Parents first. */
  readonly nodes: readonly Placed[];
  readonly rootRow: number;
  readonly rows: number;
  readonly descents: number;
}

/** All of it is laid out at once, so that nothing moves as it grows. */
export function treeOf(group: Group): Tree {
  const steps = inRole(group, STEP);
  let rows = 0;
  const middleOf = (nodes: readonly Placed[], parentId: string | null): number =>
    nodes.length > 0
      ? mean(nodes.filter((node) => node.parentId === parentId).map(({ row }) => row))
      : rows++;
  function place(
    { id, parentId, completion, annotations }: Rollout,
    before: string,
    depth: number,
  ): Placed[] {
    const reply = before + completion;
    const below = under(id, reply, depth + 1);
    const noted = (name: string): number => Number(annotations?.[name] ?? 0);
    const node = {
      id,
      parentId,
      text: completion,
      reply,
      depth,
      row: middleOf(below, id),
      descent: noted('descent'),
      visits: noted('visits'),
      scorer: noted('scorer'),
      value: noted('value'),
      correct: group.attempts.find((attempt) => attempt.parentId === id)?.correct,
    };
    return [node, ...below];
  }
  const under = (id: string | null, reply: string, depth: number): Placed[] =>
    steps.filter(({ parentId }) => parentId === id).flatMap((step) => place(step, reply, depth));
  const nodes = under(null, '', 1);
  const rootRow = middleOf(nodes, null);
  // Every descent passes through one of the first steps, even if it adds nothing.
  const descents = total(nodes.filter(({ depth }) => depth === 1).map(({ visits }) => visits));
  return { nodes, rootRow, rows, descents };
}
