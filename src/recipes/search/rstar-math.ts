/** rStar-Math (arXiv 2501.04519); `departures` says where it differs. */
import { z } from 'zod';
import { at, chunks } from '../../graph/arrays.ts';
import { difference, fitHead, outputOf, type Sparse } from '../../learn/linear-head.ts';
import { sigmoid } from '../../learn/preference-loss.ts';
import { mean, total } from '../../learn/statistics.ts';
import { exchange } from '../../model/episode.ts';
import { isRight } from '../../tasks/task.ts';
import { sparseSchema } from '../judges/shared/reward-model.ts';
import { arxiv, defineRecipe, type Sampler, SOLVER } from '../recipe.ts';
import { type Attempt, measured } from '../rollout.ts';
import { switchSetting, type ValuesOf, wholeSetting } from '../settings.ts';
import { practiceSettings } from '../shared/hyperparameters.ts';
import { bestIndex } from '../shared/inner-runs.ts';
import { FROM_GENERATOR, NO_ADVANTAGES } from '../shared/phrases.ts';
import { problemsOf, successes } from '../shared/rewards.ts';
import { oneByOne } from '../shared/rounds.ts';
import { attempt, submitProblems, uniformProblems, verify } from '../shared/sampling.ts';
import { imitate } from '../shared/training.ts';
import {
  growTrees,
  type Node,
  nodesUnder,
  pathTo,
  qOf,
  type Search,
  stepsOf,
} from '../shared/tree-search.ts';

const [MOST_PAIRS, RIDGE] = [600, 0.003];
/** Of each problem, the right replies that are imitated. */
const IMITATED = 2;

const settings = {
  problems: practiceSettings.problems,
  'solver.lr': practiceSettings['solver.lr'],
  'solver.frozen': practiceSettings['solver.frozen'],
  'search.descents': wholeSetting(1, 64, {
    title: 'Descents in training',
    description: 'Each goes from the root to the end of a reply, which the verifier marks.',
  }),
  'search.answering': wholeSetting(1, 64, {
    title: 'Descents in answering',
    description: 'The same when it is evaluated or asked, with the scorer in place of the verifier.',
  }),
  'search.width': wholeSetting(1, 16, {
    title: 'Steps tried at a node',
    description: 'Those that are alike become one branch.',
  }),
  'search.stepTokens': wholeSetting(1, 64, {
    title: 'Tokens in a step',
    description: 'A reply is cut into steps of this length.',
  }),
  scorer: switchSetting({
    title: 'Learn a scorer of steps',
    description: 'Without one, all new steps look alike to the search.',
  }),
};

type Chosen = ValuesOf<typeof settings>;

/** What the base makes of each reply so far: its last state, how likely it found the reply, and how unsure it now is. */
async function statesAfter(
  { format, tokenizer, policy }: Sampler,
  nodes: readonly Node[],
): Promise<Sparse[]> {
  const episodes = nodes.map(({ problem, text }) =>
    exchange(
      tokenizer.encode(format.prompt(problem)),
      tokenizer.encodeContinuation(text.endsWith(format.stop) ? text : text + format.stop),
    ),
  );
  const scores = nodes.length > 0 ? await policy.score(null, episodes, ['hidden', 'logp', 'entropy']) : [];
  return scores.map(({ hidden, logp, entropy }) => {
    const state = [...hidden.subarray(-hidden.length / logp.length)];
    const length = Math.sqrt(total(state.map((value) => value * value)));
    const features = [
      total([...logp.subarray(0, -1)]) / 4,
      mean([...entropy]),
      at(entropy, -1),
      ...state.map((value) => (2 * value) / length),
    ];
    return features.map((value, index) => [index, value + 0]);
  });
}

function searchWith(
  sampler: Sampler,
  head: Sparse,
  chosen: Chosen,
): Omit<Search, 'descents' | 'purpose' | 'valueOf'> {
  const output = outputOf(head);
  return {
    width: chosen['search.width'],
    stepTokens: chosen['search.stepTokens'],
    exploration: 1,
    score: async (nodes) =>
      head.length === 0
        ? nodes.map(() => 0)
        : (await statesAfter(sampler, nodes)).map((state) => 2 * sigmoid(output(state)) - 1),
  };
}

const endsOf = (root: Node): Node[] => nodesUnder(root).filter(({ isEnd }) => isEnd);
const meanQ = (end: Node): number => mean(pathTo(end).map(qOf));

/** The steps from the root to a node, as one reply. */
function replyAt({ format }: Sampler, node: Node): Attempt {
  const steps = pathTo(node).flatMap(({ rollout }) => rollout ?? []);
  const first = at(steps, 0);
  return {
    ...first,
    id: `${at(steps, -1).id}.whole`,
    role: SOLVER,
    completion: node.text,
    episode: exchange(
      at(first.episode, 0).tokens,
      steps.flatMap(({ episode }) => at(episode, 1).tokens),
    ),
    logp: steps.flatMap(({ logp }) => logp),
    entropy: steps.flatMap(({ entropy }) => entropy),
    answer: format.answerOf(node.problem, node.text),
  };
}

/** Among siblings, the two best that lead to a right reply against the two worst that were tried and do not. */
function pairsUnder(node: Node, isRightEnd: (end: Node) => boolean): [Node, Node][] {
  const ranked = (node.children ?? []).toSorted((a, b) => qOf(b) - qOf(a));
  const leadsRight = (child: Node): boolean =>
    [child, ...nodesUnder(child)].some((each) => each.isEnd && isRightEnd(each));
  const bad = ranked.filter((child) => !leadsRight(child) && (child.visits > 0 || child.isEnd)).slice(-2);
  const here = ranked
    .filter(leadsRight)
    .slice(0, 2)
    .flatMap((good) => bad.map((other): [Node, Node] => [good, other]));
  return [...here, ...ranked.flatMap((child) => pairsUnder(child, isRightEnd))];
}

export default defineRecipe({
  id: 'rstar-math',
  title: 'rStar-Math',
  summary:
    'A tree search tries many next steps, and finds which ones lead to right answers. The best replies are imitated, and a scorer learns which of two steps is better, so as to guide the next search.',
  paper: arxiv(
    '2501.04519',
    'rStar-Math: Small LLMs Can Master Math Reasoning with Self-Evolved Deep Thinking',
  ),
  departures: [
    "The scorer is a linear head on the base's last state, not a second model.",
    'A step is a fixed number of tokens. On countdown one whose arithmetic is wrong is dropped, as the authors drop code that does not run; other tasks have no such check.',
    'A search has a few descents, not 48, and each step of the run is a small round.',
  ],
  family: 'search',
  parts: { problems: 'generator', reward: 'verifier', learners: 'several', update: 'imitation' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'A tree of steps for each',
    update: 'Imitate the best; refit the scorer',
  },
  idea: 'solve',
  trial: { task: 'countdown' },
  claim: {
    sentence:
      'A scorer of steps, learnt from the search itself, lets the search find right answers with no verifier.',
    because:
      'An early move can put the target out of reach, and the same search without a scorer cannot tell.',
    situation: { task: 'countdown', tokens: 15_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the same search with no scorer', settings: { scorer: false } },
  },
  needs: ['text', 'verifier'],
  paysItself: true,
  oneTurn: true,
  metrics: {
    'search/nodes': { title: 'Steps in a tree', description: "The mean size of the step's trees." },
  },
  settings,
  defaults: (tuned) => ({
    steps: 20,
    'eval.every': 4,
    'eval.sampledEvery': 0,
    problems: 16,
    'solver.lr': tuned.solverRate,
    'solver.frozen': false,
    'search.descents': 6,
    'search.answering': 2,
    'search.width': 4,
    'search.stepTokens': 2,
    scorer: true,
  }),
  lacksHooks: NO_ADVANTAGES,
  state: z.object({ pairs: z.array(sparseSchema), head: sparseSchema }),
  init: () => ({ pairs: [], head: [] }),
  agent: ({ head }, chosen) =>
    oneByOne(async (sampler, problems, purpose, temperature) => {
      const search = {
        ...searchWith(sampler, head, chosen),
        descents: chosen['search.answering'],
        purpose,
        valueOf: ({ prior }: Node) => prior,
      };
      const roots = await growTrees(sampler, problems, search);
      // Where every branch failed to run, it answers as it would without a search.
      const plain = await attempt(sampler, SOLVER, problems, 1, purpose, temperature);
      return roots.map((root, row) => {
        const ends = endsOf(root);
        return ends.length > 0
          ? replyAt(sampler, at(ends, bestIndex(ends.map(({ prior }) => prior))))
          : at(at(plain, row), 0);
      });
    }),

  async *step(context, state) {
    const { task, format, policy, settings: chosen } = context;
    const problems = problemsOf(yield* submitProblems(context, uniformProblems(context, chosen.problems)));
    const isRightEnd = ({ problem, text }: Node): boolean =>
      isRight(task, problem, format.answerOf(problem, text));
    const valueOf = (end: Node): number => (isRightEnd(end) ? 1 : -1);
    const roots = await growTrees(context, problems, {
      ...searchWith(context, state.head, chosen),
      descents: chosen['search.descents'],
      purpose: 'search',
      valueOf,
    });
    const groups = roots.map((root) => {
      const ends = endsOf(root).sort((a, b) => meanQ(b) - meanQ(a));
      const attempts = ends.map((end) => ({ ...replyAt(context, end), parentId: end.rollout?.id ?? null }));
      return verify(task, { problem: root.problem, attempts, related: stepsOf(root) });
    });
    yield {
      phase: 'solve',
      groups,
      metrics: measured({ 'search/nodes': mean(roots.map((root) => nodesUnder(root).length)) }),
    };

    const found = chosen.scorer ? roots.flatMap((root) => pairsUnder(root, isRightEnd)) : [];
    const differences = chunks(await statesAfter(context, found.flat()), 2).map(([good = [], bad = []]) =>
      difference(good, bad),
    );
    const pairs = chosen.scorer ? [...state.pairs, ...differences].slice(-MOST_PAIRS) : [];
    const targets = groups
      .flatMap((group) => successes(group).slice(0, IMITATED))
      .map(({ episode }) => ({ episode, weight: 1 }));
    const isTrained = targets.length > 0 && !chosen['solver.frozen'];
    yield {
      phase: 'update',
      groups,
      metrics: isTrained ? await imitate(policy, SOLVER, targets, chosen['solver.lr']) : {},
    };
    return { pairs, head: pairs.length > 0 ? fitHead(pairs, RIDGE) : [] };
  },
});
