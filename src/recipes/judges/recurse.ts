/** RecurSE (arXiv 2608.24231): a judge learns from a copy of itself, which scores the reasoning of each judgment. */

import { chunks } from '../../graph/arrays.ts';
import { judgingOf, type Query, TOP_SCORE } from '../../model/judging.ts';
import { arxiv, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import { inRole, type PhaseReport } from '../rollout.ts';
import { choiceSetting, scaled, type ValuesOf } from '../settings.ts';
import { UNTRAINED } from '../shared/controls.ts';
import { ADVANTAGES, practiceSettings, validateObjective } from '../shared/hyperparameters.ts';
import { rollOut, uniformProblems } from '../shared/sampling.ts';
import { conclude, trainSolver } from '../shared/training.ts';
import { judgedDefaults } from './shared/cards.ts';
import { about, consult, JUDGE, withHeard, withRoleRewards } from './shared/consult.ts';
import { JUDGE_METRICS, judgeAccuracy } from './shared/evaluation.ts';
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

const settings = {
  ...practiceSettings,
  ...rubricSetting,
  ...listedSetting,
  checker: choiceSetting(['synchronised', 'frozen', 'coupled'], {
    title: 'The checker',
    description:
      'A copy of the judge that gives a score; the frozen base; or a copy that answers yes or no, in the very tokens that the judge is learning to favour.',
  }),
};
type RecurseContext = Context<ValuesOf<typeof settings>>;

/** From 0 to 1. */
function auditQuery({ settings, format }: RecurseContext, { subject, rollout }: Checked): Query<number> {
  const { audit, agree } = judgingOf(format);
  const query: Query<number | boolean> = (settings.checker === 'coupled' ? agree : audit)(
    subject,
    rollout.completion,
  );
  return {
    ...query,
    read(completion) {
      const reading = query.read(completion);
      return typeof reading === 'number' ? (reading - 1) / (TOP_SCORE - 1) : Number(reading);
    },
  };
}

async function* recurseStep(context: RecurseContext): AsyncGenerator<PhaseReport, void> {
  const { settings } = context;

  // 1. The frozen base writes one reply to each problem, and the judge is sampled on each of its criteria.
  const written = yield* rollOut(context, uniformProblems(context, settings.problems), {
    adapter: null,
    count: 1,
  });
  const { groups: replied, rubrics } = await rubricsFor(context, written, SOLVER);
  const checks = await checkAll(context, checksIn(replied, rubrics), {
    adapter: SOLVER,
    temperature: 1,
    count: settings.groupSize,
  });
  yield { phase: 'judge', groups: paidByYeses(withHeard(replied, checks), checks) };

  // 2. The checker audits each judgment, and its score is the judgment's reward.
  const audits = await consult(
    context,
    checks.flatMap((check) =>
      check.reading === null ? [] : { row: check.subject.row, parentId: check.rollout.id, check },
    ),
    {
      adapter: settings.checker === 'frozen' ? null : SOLVER,
      role: 'checker',
      temperature: 0,
      query: ({ check }) => auditQuery(context, check),
    },
  );

  // 3. GRPO, in which a group is the judgments of one criterion.
  const rewarded = withRoleRewards(
    chunks(checks, settings.groupSize),
    ADVANTAGES[settings.advantage],
    ({ rollout }) => [{ name: 'audit', value: about(audits, rollout)[0]?.reading ?? 0 }],
  );
  const groups = paidByYeses(withHeard(replied, [...rewarded, ...audits]), checks);
  yield* conclude(groups, () => trainSolver(context, groups, { pick: (group) => inRole(group, JUDGE) }));
}

export default defineRecipe({
  id: 'recurse',
  title: 'RecurSE',
  summary:
    'Here it is the judge that learns, and it has no labels either. A copy of it audits the reasoning of each judgment, and gives a score that shares no token with a verdict.',
  paper: arxiv('2608.24231', 'RecurSE: Bounded Recursive Self-Evaluation for LLM Rubric Judges'),
  afterDescription: true,
  departures: [
    'The reasoning is one word of evidence, and the checker has no meta-rubric.',
    "There is no monitor that stops the run early. The chart of the judge's accuracy shows where it would.",
    'Only judgments are trained on, and the same adapter writes worse stories for it.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'judge', learners: 'roles', update: 'group' },
  phases: {
    propose: "The task's generator",
    solve: 'The frozen base replies',
    judge: 'The judge checks each criterion',
    score: 'A copy audits each judgment',
    update: 'GRPO on the judgments',
  },
  idea: 'score',
  trial: { task: 'stories' },
  claim: {
    sentence: "A judge gets more accurate from its own copy's audits, with no label.",
    because: 'The base sometimes says yes without looking, and can see that when it rereads the judgment.',
    situation: { task: 'stories', tokens: 20_000 },
    metric: 'eval/judge',
    direction: 'higher',
    control: UNTRAINED,
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...judgedDefaults(tuned),
    steps: 30,
    'solver.lr': scaled(tuned.solverRate, 0.5),
    rubric: '',
    'rubric.own': 'listed' as const,
    checker: 'synchronised' as const,
  }),
  validate: (values, task) => validateRubric(values, task) ?? validateObjective(values, 'positive'),
  metrics: JUDGE_METRICS,
  evaluate: judgeAccuracy,
  lacksHooks: ['reward', 'keep', 'advantages'],
  step: recurseStep,
});
