/**
 * Weak spots, after ACCEL (arXiv 2203.01302). Failures are rare in ordinary practice, but they lie near one
 * another. So a buffer keeps the problems on which the solver wavered, and a challenger edits them into the next.
 */
import { z } from 'zod';
import { range } from '../../graph/arrays.ts';
import { portableExp } from '../../graph/portable-math.ts';
import { Random } from '../../graph/random.ts';
import { total } from '../../learn/statistics.ts';
import { messageOf } from '../../model/errors.ts';
import { arxiv, CHALLENGER, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import type { Attempt, Group, Metrics } from '../rollout.ts';
import {
  choiceSetting,
  numberSetting,
  optionsOf,
  textSetting,
  type ValuesOf,
  wholeSetting,
} from '../settings.ts';
import { asProposed, blindEdits, writtenEdits } from '../shared/edits.ts';
import {
  challengerSettings,
  practiceSettings,
  validateObjective,
  verifiedDefaults,
} from '../shared/hyperparameters.ts';
import { type Ancestor, bufferSchema, extended, type Line, lastOf } from '../shared/lineage.ts';
import { isMixed, problemsOf, solveRate, successes, verifyAll } from '../shared/rewards.ts';
import { rollOut, uniformProblems } from '../shared/sampling.ts';
import { chosenAdvantages, conclude, imitate, trainSolver } from '../shared/training.ts';

const SURE = 0.8;
const chanceOf = ({ logp }: Attempt): number => portableExp(total(logp));

const WEAK_SPOTS = {
  mixed: isMixed,
  failed: (group: Group) => solveRate(group) < 1,
  // A sure solver also slips now and then. In a long run, such accidents would crowd the real gaps out of the buffer.
  unsure: (group: Group) => solveRate(group) > 0 && successes(group).every((each) => chanceOf(each) < SURE),
};

const settings = {
  ...practiceSettings,
  source: choiceSetting(['challenger', 'frozen', 'blind', 'uniform', 'stratified'], {
    title: 'Problems come from',
    description:
      'Edits by a challenger that learns, or a control: edits by the untrained base (frozen), random edits (blind), ordinary problems and no edits (uniform), or an expert who draws every level alike (stratified).',
  }),
  edited: numberSetting(0, 1, {
    title: 'Edited share',
    description:
      'The share of each batch that is edited from the buffer. Ordinary problems make up the rest.',
  }),
  buffer: wholeSetting(1, 1024, {
    title: 'Buffer size',
    description: 'How many of the latest weak spots are kept as parents.',
  }),
  'buffer.keeps': choiceSetting(optionsOf(WEAK_SPOTS), {
    title: 'A weak spot is',
    description:
      'A problem with right and wrong attempts (mixed); with any wrong one (failed); or with a right one that the solver gave less than an 80% chance (unsure), which suits tasks with one right reply.',
  }),
  parent: textSetting(200, {
    title: 'A parent of your own',
    description: 'When it changes, that step edits only this problem, which then joins the buffer.',
  }),
  'challenger.lr': challengerSettings['challenger.lr'],
  'challenger.frozen': challengerSettings['challenger.frozen'],
};

type WeakSpots = Context<ValuesOf<typeof settings>>;

/** Lest a buffer of one problem fill a batch with its neighbours. */
const MOST_CHILDREN = 4;

function edit(context: WeakSpots, parents: readonly Line[]): Promise<Group[]> | Group[] {
  const { source } = context.settings;
  const problems = parents.map((line) => lastOf(line).problem);
  if (source === 'uniform' || source === 'stratified') return [];
  if (source === 'blind') return blindEdits(context, problems);
  return writtenEdits(context, source === 'challenger' ? CHALLENGER : null, problems);
}

/** The challenger imitates the weak spots, whoever wrote them, and so learns what they have in common. */
async function trainChallenger(context: WeakSpots, found: readonly Group[]): Promise<Metrics> {
  const { settings, policy } = context;
  if (settings.source !== 'challenger' || settings['challenger.frozen'] || found.length === 0) return {};
  const targets = problemsOf(found).map((problem) => ({ episode: asProposed(context, problem), weight: 1 }));
  return imitate(policy, CHALLENGER, targets, settings['challenger.lr']);
}

export default defineRecipe({
  id: 'weak-spots',
  title: 'Weak spots',
  summary:
    'Ordinary practice seldom meets what the solver cannot do. A challenger keeps the problems on which the solver wavered, learns what they have in common, and edits them into harder neighbours.',
  paper: arxiv('2203.01302', 'Evolving Curricula with Regret-Based Environment Design'),
  afterDescription: true,
  departures: [
    'The paper edits the levels of a game at random. Here a language model chooses the token to take out, and writes the one that goes in.',
    'A problem is kept if the solver wavered on it, in place of an estimate of regret.',
    'The challenger learns by imitating the problems that were kept, and the solver by GRPO.',
  ],
  family: 'challenger',
  parts: { problems: 'rewritten', reward: 'verifier', learners: 'pair', update: 'group' },
  phases: {
    propose: 'Edit what it got wrong',
    solve: 'Several attempts',
    score: 'A verifier checks',
    update: 'GRPO, and imitation',
  },
  idea: 'propose',
  feedback: 'where the solver wavered',
  trial: { task: 'addition' },
  claim: {
    sentence:
      'Editing the problems at the edge of what a learner can do builds harder ones than random draws ever reach, and the learner then masters them.',
    because:
      'The base fails only on long chains of carries. Random sums almost never have one, but a small edit can make a short chain longer.',
    situation: { task: 'addition', tokens: 140_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    // It does best with other settings than the method, and is given them.
    control: { title: 'plain practice', settings: { source: 'uniform', groupSize: 8, 'solver.lr': 0.0005 } },
  },
  needs: ['text', 'verifier'],
  races: true,
  settings,
  defaults: (tuned) => ({
    ...verifiedDefaults(tuned),
    groupSize: 2,
    source: 'challenger' as const,
    edited: 0.75,
    buffer: 64,
    'buffer.keeps': 'mixed' as const,
    parent: '',
    'challenger.lr': 0.01,
    'challenger.frozen': false,
  }),
  validate(settings, task) {
    try {
      if (settings.parent) task.readProblem(settings.parent);
    } catch (error) {
      return `parent: ${messageOf(error)}`;
    }
    return validateObjective(settings, 'binary');
  },
  players: [SOLVER, CHALLENGER],
  state: z.object({ buffer: bufferSchema, adopted: z.string() }),
  init: () => ({ buffer: [], adopted: '' }),

  async *step(context, { buffer, adopted }) {
    const { settings, task, step } = context;
    const given = settings.parent && settings.parent !== adopted ? task.readProblem(settings.parent) : '';
    const pool = given
      ? [extended<Omit<Ancestor, 'edits'>>(undefined, { problem: given, solved: null, step })]
      : buffer;
    const count = Math.min(
      Math.round(settings.edited * settings.problems),
      given ? Infinity : MOST_CHILDREN * pool.length,
    );
    const random = new Random(context.key('parents'));
    const parents = range(count).map(() => random.pick(pool));

    const children = await edit(context, parents);
    const proposed = [...children, ...uniformProblems(context, settings.problems - children.length)];
    const marked = chosenAdvantages(context, verifyAll(context, yield* rollOut(context, proposed)));
    const found = marked.filter(WEAK_SPOTS[settings['buffer.keeps']]);
    const groups = marked.map((group) => {
      if (!group.proposal || group.heldOut) return group;
      const terms = [{ name: 'found a weak spot', value: Number(found.includes(group)) }];
      return { ...group, proposal: { ...group.proposal, terms } };
    });
    yield* conclude(groups, async () => ({
      ...(await trainSolver(context, groups)),
      ...(await trainChallenger(context, found)),
    }));

    const lines = found.map((group) =>
      extended<Omit<Ancestor, 'edits'>>(
        parents.find((line) => lastOf(line).problem === group.parent),
        { problem: group.problem ?? '', solved: solveRate(group), step },
      ),
    );
    // A problem that was tried again is judged anew.
    const tried = new Set(problemsOf(groups));
    const kept = buffer.filter((line) => !tried.has(lastOf(line).problem));
    return {
      buffer: [...kept, ...(given ? pool : []), ...lines].slice(-settings.buffer),
      adopted: settings.parent,
    };
  },
});
