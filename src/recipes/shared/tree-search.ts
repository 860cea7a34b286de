/**
 * Monte Carlo tree search over the steps of a reply, for many problems at once. Each node is a rollout in the role
 * `step`, from which the page draws the tree of any recipe.
 */
import { at, range } from '../../graph/arrays.ts';
import { portableLog } from '../../graph/portable-math.ts';
import { type Sampler, SOLVER } from '../recipe.ts';
import type { Rollout } from '../rollout.ts';
import { complete } from './sampling.ts';

export const STEP = 'step';

export interface Node {
  readonly problem: string;
  readonly parent: Node | undefined;
  /** Its prompt is the problem's and all earlier steps. The root has none. */
  readonly rollout: Rollout | undefined;
  /** The reply so far. */
  readonly text: string;
  readonly isEnd: boolean;
  /** The descent that made it, from 1. */
  readonly born: number;
  /** What the scorer made of it, from −1 to 1. */
  prior: number;
  /** Undefined until it is expanded. */
  children: Node[] | undefined;
  visits: number;
  /** The sum of the values that came back through it. */
  returns: number;
}

export interface Search {
  readonly descents: number;
  /** The steps that are sampled at a node. Those that are alike become one child. */
  readonly width: number;
  readonly stepTokens: number;
  /** The weight of the bonus for being seldom visited. */
  readonly exploration: number;
  readonly purpose: string;
  score(this: void, nodes: readonly Node[]): Promise<number[]>;
  /** What a finished reply is worth, from −1 to 1. */
  valueOf(this: void, end: Node): number;
}

/** The scorer's opinion counts as one visit. */
export const qOf = ({ prior, returns, visits }: Node): number => (prior + returns) / (1 + visits);

export const nodesUnder = (node: Node): Node[] =>
  (node.children ?? []).flatMap((each) => [each, ...nodesUnder(each)]);

export const pathTo = (node: Node): Node[] => (node.parent ? [...pathTo(node.parent), node] : []);

/** UCT. */
function chosenChild({ children = [], visits }: Node, exploration: number): Node | undefined {
  const bounds = children.map(
    (child) => qOf(child) + exploration * Math.sqrt(portableLog(1 + visits) / (1 + child.visits)),
  );
  return children[bounds.indexOf(Math.max(...bounds))];
}

/** A step that the task cannot run is dropped, so a node may be left with no children. */
async function expand(
  sampler: Sampler,
  leaves: readonly Node[],
  search: Search,
  born: number,
  depth: number,
): Promise<void> {
  const { format, tokenizer, task } = sampler;
  const requests = leaves.map(({ problem, text }) => ({
    prompt: format.prompt(problem) + text,
    maxTokens: search.stepTokens,
    count: search.width,
  }));
  const purpose = `${search.purpose} ${born} ${depth}`;
  const sampled = await complete(sampler, SOLVER, requests, { role: STEP, purpose });
  for (const [row, parent] of leaves.entries()) {
    const { problem } = parent;
    const distinct = new Map(at(sampled, row).map((each) => [parent.text + each.completion, each]));
    parent.children = [...distinct]
      .filter(([text]) => task.runs?.(text) ?? true)
      .map(([text, rollout]): Node => {
        const isEnd =
          text.endsWith(format.stop) ||
          tokenizer.encodeContinuation(text).length >= format.maxTokens(problem);
        return {
          problem,
          parent,
          rollout,
          text,
          isEnd,
          born,
          prior: 0,
          children: undefined,
          visits: 0,
          returns: 0,
        };
      });
  }
  const made = leaves.flatMap(({ children = [] }) => children);
  const priors = await search.score(made);
  for (const [index, node] of made.entries()) node.prior = at(priors, index);
}

/** One tree for each problem. Every descent goes on to the end of a reply, and all trees take a level together. */
export async function growTrees(
  sampler: Sampler,
  problems: readonly string[],
  search: Search,
): Promise<Node[]> {
  const blank = { parent: undefined, rollout: undefined, text: '', isEnd: false, born: 0, prior: 0 };
  const roots = problems.map(
    (problem): Node => ({ ...blank, problem, children: undefined, visits: 0, returns: 0 }),
  );
  for (const descent of range(search.descents)) {
    let open = roots;
    for (let depth = 0; open.length > 0; depth++) {
      const leaves = open.filter(({ children }) => children === undefined);
      if (leaves.length > 0) await expand(sampler, leaves, search, descent + 1, depth);
      open = open.flatMap((node) => {
        const child = chosenChild(node, search.exploration);
        if (child && !child.isEnd) return child;
        const value = child ? search.valueOf(child) : -1;
        for (let each: Node | undefined = child ?? node; each; each = each.parent) {
          each.visits++;
          each.returns += value;
        }
        return [];
      });
    }
  }
  return roots;
}

/** A tree as rollouts, each the child of the step before it. */
export function stepsOf(root: Node): Rollout[] {
  return nodesUnder(root).flatMap((node) => {
    const { rollout, parent, born, visits, prior } = node;
    const annotations = { descent: born, visits, scorer: prior, value: qOf(node) };
    return rollout ? { ...rollout, parentId: parent?.rollout?.id ?? null, annotations } : [];
  });
}
