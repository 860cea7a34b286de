/** CoMAS (arXiv 2510.08529): agents solve, criticise and score for each other, and what a solver loses its critic gains. */
import { at, range } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { shown, type Term } from '../../learn/rewards.ts';
import { type Query, TOP_SCORE } from '../../model/judging.ts';
import { arxiv, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import {
  annotated,
  type Group,
  type Metrics,
  type PhaseReport,
  type Rollout,
  rolloutsOf,
} from '../rollout.ts';
import { type ValuesOf, wholeSetting } from '../settings.ts';
import { UNTRAINED } from '../shared/controls.ts';
import { ADVANTAGES, practiceSettings, validateObjective } from '../shared/hyperparameters.ts';
import { solve, submitProblems, uniformProblems } from '../shared/sampling.ts';
import { chosenAdvantages, conclude, trainSolver } from '../shared/training.ts';
import { judgedDefaults } from './shared/cards.ts';
import {
  about,
  consult,
  type Heard,
  type Place,
  repliesIn,
  withHeard,
  withJudgments,
  withRoleRewards,
} from './shared/consult.ts';
import { guidedJudge, rubricSetting, validateGuide } from './shared/rubrics.ts';

const settings = {
  ...practiceSettings,
  ...rubricSetting,
  agents: wholeSetting(1, 8, {
    title: 'Agents',
    description: 'Each is an adapter, and takes every role in turn. Only the first is evaluated.',
    fixed: true,
  }),
};
type ComasContext = Context<ValuesOf<typeof settings>>;

const agentsIn = ({ settings }: ComasContext): string[] =>
  range(settings.agents).map((index) => (index === 0 ? SOLVER : `agent-${index + 1}`));

/** Gives each subject to an agent that is drawn at random. What it writes bears its name. */
async function inTurns<Subject extends Place, Reading>(
  context: ComasContext,
  subjects: readonly Subject[],
  role: string,
  query: (subject: Subject) => Query<Reading>,
): Promise<Heard<Subject, Reading>[]> {
  const random = new Random(context.key('turns', role));
  const speakers = subjects.map(() => random.pick(agentsIn(context)));
  const heard: Heard<Subject, Reading>[] = [];
  for (const agent of agentsIn(context)) {
    const own = subjects.filter((_, index) => speakers[index] === agent);
    const said = await consult(context, own, { adapter: agent, role, purpose: `${role} ${agent}`, query });
    heard.push(...said.map((each) => ({ ...each, rollout: annotated(each.rollout, { agent }) })));
  }
  return heard;
}

async function solveInTurns(context: ComasContext, proposed: readonly Group[]): Promise<Group[]> {
  const agents = agentsIn(context);
  const groups = [...proposed];
  for (const [seat, agent] of agents.entries()) {
    const rows = range(groups.length).filter((row) => row % agents.length === seat);
    const solved = await solve(
      context,
      rows.map((row) => at(groups, row)),
      { adapter: agent, purpose: agent },
    );
    for (const [index, group] of solved.entries())
      groups[at(rows, index)] = {
        ...group,
        attempts: group.attempts.map((each) => annotated(each, { agent })),
      };
  }
  return groups;
}

/** The solver's share is (score − 1) / 4, and its critic has the rest. With no score, neither earns. */
function payFor(side: 'solver' | 'critic', score: number | null | undefined): Term[] {
  if (!score) return [{ name: 'no score', value: 0 }];
  const solvers = (score - 1) / (TOP_SCORE - 1);
  return [
    {
      name: 'score',
      value: side === 'solver' ? solvers : 1 - solvers,
      working: `the ${side}'s share of a score of ${shown(score)}`,
    },
  ];
}

async function* comasStep(context: ComasContext): AsyncGenerator<PhaseReport, void> {
  const { critique, score } = guidedJudge(context);
  const solved = await solveInTurns(
    context,
    yield* submitProblems(context, uniformProblems(context, context.settings.problems)),
  );
  yield { phase: 'solve', groups: solved };

  const critiques = await inTurns(context, repliesIn(solved), 'critic', ({ problem, reply }) =>
    critique(problem, reply),
  );
  yield { phase: 'criticise', groups: withHeard(solved, critiques) };

  // An agent scores the reply in the light of its critique. It is paid nothing, and fined if it gives no score.
  const debates = critiques.map(({ subject, reading, rollout }) => ({
    ...subject,
    parentId: rollout.id,
    fault: reading ?? '',
  }));
  const scores = await inTurns(context, debates, 'scorer', ({ problem, reply, fault }) =>
    score(problem, reply, fault),
  );
  const scoreAfter = (said: Rollout | undefined): number | null | undefined =>
    said && about(scores, said)[0]?.reading;
  const estimator = ADVANTAGES['reinforce-pp'];
  const discussed = withHeard(solved, [
    ...withRoleRewards([critiques], estimator, ({ rollout, reading }) =>
      reading === null ? [{ name: 'malformed', value: 0 }] : payFor('critic', scoreAfter(rollout)),
    ),
    ...withRoleRewards([scores], estimator, ({ reading }) => [
      { name: 'format', value: reading === null ? -1 : 0 },
    ]),
  ]);
  const judged = withJudgments(discussed, (attempt) => {
    const given = scoreAfter(about(critiques, attempt)[0]?.rollout);
    return { terms: payFor('solver', given), judged: (given ?? 0) / TOP_SCORE };
  });

  const groups = chosenAdvantages(context, judged);
  yield* conclude(groups, async () => {
    const metrics: Metrics[] = [];
    for (const adapter of agentsIn(context)) {
      const pick = (group: Group): Rollout[] =>
        rolloutsOf(group).filter(({ annotations }) => annotations?.agent === adapter);
      metrics.push(await trainSolver(context, groups, { adapter, pick }));
    }
    return at(metrics, 0);
  });
}

export default defineRecipe({
  id: 'comas',
  title: 'CoMAS',
  summary:
    'Several agents take turns to solve, to criticise and to score. A high score pays the solver and a low one pays its critic, and there is no other reward.',
  paper: arxiv('2510.08529', 'CoMAS: Co-Evolving Multi-Agent Systems via Interaction Rewards'),
  afterDescription: true,
  departures: [
    'A discussion has one round, and a critique names one fault.',
    'There are two agents, not four, and each turn goes to either. So an agent often criticises or scores its own reply.',
    'Scores go from 1 to 5, not to 3. Each role is standardised by itself.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'judge', learners: 'several', update: 'baseline' },
  phases: {
    propose: "The task's generator",
    solve: 'An agent replies',
    criticise: 'Any agent finds fault',
    score: 'Any agent scores the two',
    update: 'REINFORCE++ for each agent',
  },
  idea: 'criticise',
  trial: { task: 'stories' },
  claim: {
    sentence: 'Agents get better from discussing with each other, with no reward from outside.',
    because: 'The base often finds the fault in a story that it would have written itself.',
    situation: { task: 'stories', tokens: 35_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: UNTRAINED,
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...judgedDefaults(tuned),
    problems: 24,
    advantage: 'reinforce-pp' as const,
    rubric: '',
    agents: 2,
  }),
  validate: (values, task) => validateGuide(values, task) ?? validateObjective(values, 'positive'),
  async init(context) {
    for (const agent of agentsIn(context).slice(1)) await context.policy.create(agent, context.key(agent));
  },
  step: comasStep,
});
