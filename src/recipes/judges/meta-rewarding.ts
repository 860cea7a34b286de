/** Meta-Rewarding (arXiv 2407.19594): the model also judges its own judgments, and learns to give the better one. */
import { at } from '../../graph/arrays.ts';
import { judgingOf } from '../../model/judging.ts';
import { arxiv, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import type { Attempt, PhaseReport } from '../rollout.ts';
import { numberSetting, switchSetting, type ValuesOf } from '../settings.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { rollOut } from '../shared/sampling.ts';
import { ONLINE_PAIRS } from './shared/cards.ts';
import { about, consult, type Heard, withHeard } from './shared/consult.ts';
import { JUDGE_METRICS, judgeAccuracy } from './shared/evaluation.ts';
import {
  learnFromPairs,
  markedAs,
  PAIR_METRICS,
  type Pair,
  pairDefaults,
  pairSettings,
} from './shared/pairs.ts';
import {
  type Checked,
  checkAll,
  checksIn,
  listedSetting,
  paidByYeses,
  rubricSetting,
  rubricsFor,
  validateRubric,
} from './shared/rubrics.ts';
import { samplesSetting } from './shared/scoring.ts';

const settings = {
  ...pairSettings,
  ...rubricSetting,
  ...listedSetting,
  ...samplesSetting,
  meta: switchSetting({
    title: 'Judge the judgments',
    description: 'Without it the model learns only to reply, as in Self-Rewarding.',
  }),
  'pairs.tier': numberSetting(0, 0.5, {
    title: 'Length control ρ',
    description:
      'Replies within this share of the range from the top score count as equal, and the shortest is chosen. From the bottom, the longest is rejected.',
  }),
};
type MetaContext = Context<ValuesOf<typeof settings>>;

/** So that a judge's taste for length is not learnt. */
function lengthControlled(attempts: readonly Attempt[], tier: number): Pair<Attempt> {
  const scores = attempts.map(({ advantage }) => advantage?.value ?? 0);
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  const near = (end: number): Attempt[] =>
    attempts
      .filter((_, index) => Math.abs(at(scores, index) - end) <= tier * (most - least))
      .toSorted((a, b) => a.logp.length - b.logp.length);
  return [at(near(most), 0), at(near(least), -1)];
}

/** For each reply, one criterion on which the judge's samples disagreed: a yes and a no. */
function disputesIn(checks: readonly Checked[]): (readonly [Checked, Checked])[] {
  const disputes = new Map<string, readonly [Checked, Checked]>();
  for (const yes of checks.filter(({ reading }) => reading === true)) {
    const no = checks.find(({ subject, reading }) => subject === yes.subject && reading === false);
    if (no && !disputes.has(yes.subject.parentId)) disputes.set(yes.subject.parentId, [yes, no]);
  }
  return [...disputes.values()];
}

/** Shows each dispute in both orders. A judgment is chosen only if it wins both, so a taste for a position decides nothing. */
async function arbitrated(
  context: MetaContext,
  checks: readonly Checked[],
): Promise<{ pairs: Pair[]; rulings: Heard<Checked['subject'], unknown>[] }> {
  const { arbitrate } = judgingOf(context.format);
  const hearings = disputesIn(checks).flatMap(([yes, no]) => [
    { ...yes.subject, parentId: yes.rollout.id, first: yes.rollout, second: no.rollout },
    { ...no.subject, parentId: no.rollout.id, first: no.rollout, second: yes.rollout },
  ]);
  const rulings = await consult(context, hearings, {
    adapter: SOLVER,
    role: 'meta-judge',
    temperature: 0,
    query: (hearing) => arbitrate(hearing, hearing.first.completion, hearing.second.completion),
  });
  const pairs = rulings.flatMap(({ subject: { first, second }, reading }): Pair[] =>
    reading === 'first' && about(rulings, second)[0]?.reading === 'second' ? [[first, second]] : [],
  );
  return { pairs, rulings };
}

async function* metaStep(context: MetaContext): AsyncGenerator<PhaseReport, void> {
  const { settings } = context;
  const { groups, rubrics } = await rubricsFor(context, yield* rollOut(context), SOLVER);

  // 1. The judge is sampled several times on each criterion, and a reply earns its share of yeses.
  const checks = await checkAll(context, checksIn(groups, rubrics), {
    adapter: SOLVER,
    temperature: 1,
    count: settings['judge.samples'],
  });

  // 2. Where it contradicted itself, the meta-judge says which judgment is the sounder.
  const { pairs, rulings } = await arbitrated(context, settings.meta ? checks : []);
  const marked = checks.map((each) => ({
    ...each,
    rollout: pairs.filter((pair) => pair.includes(each.rollout)).reduce(markedAs, each.rollout),
  }));
  const judged = paidByYeses(withHeard(groups, [...marked, ...rulings]), checks);
  yield { phase: 'meta', groups: judged, metrics: { 'pairs/judgments': pairs.length } };

  // 3. One DPO update, on pairs of replies and on pairs of judgments.
  yield* learnFromPairs(context, judged, {
    pick: (attempts) => lengthControlled(attempts, settings['pairs.tier']),
    more: pairs,
  });
}

export default defineRecipe({
  id: 'meta-rewarding',
  title: 'Meta-Rewarding',
  summary:
    'A model that judges itself learns only as much as its judge knows. So where its judgments disagree it judges those too, and learns to give the sounder one.',
  paper: arxiv(
    '2407.19594',
    'Meta-Rewarding Language Models: Self-Improving Alignment with LLM-as-a-Meta-Judge',
  ),
  afterDescription: true,
  departures: [
    ONLINE_PAIRS,
    'A judgment is of one criterion, and points to one word. In the paper it reasons towards a score.',
    'Two judgments meet in both orders, where the paper rates all of them by Elo.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'judge', learners: 'roles', update: 'preference' },
  phases: {
    ...FROM_GENERATOR,
    meta: 'It judges its own judgments',
    score: 'Pairs of replies, and of judgments',
    update: 'DPO on both',
  },
  idea: 'meta',
  trial: { task: 'stories' },
  claim: {
    sentence: 'Judging its own judgments makes a model a better judge, which learning to reply does not.',
    because: 'The base sometimes says yes without looking, and can see that when it is shown both judgments.',
    situation: { task: 'stories', tokens: 35_000 },
    metric: 'eval/judge',
    direction: 'higher',
    control: { title: 'no meta-judge', settings: { meta: false } },
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...pairDefaults(tuned),
    problems: 8,
    // At the usual β, it goes on pushing down every yes long after the hasty ones are gone.
    'pairs.beta': 2,
    rubric: '',
    'rubric.own': 'listed' as const,
    'judge.samples': 3,
    meta: true,
    'pairs.tier': 0.1,
  }),
  validate: validateRubric,
  metrics: {
    ...PAIR_METRICS,
    ...JUDGE_METRICS,
    'pairs/judgments': {
      title: 'Pairs of judgments',
      description: "How many of the step's disputes the meta-judge settled.",
    },
  },
  evaluate: judgeAccuracy,
  step: metaStep,
});
