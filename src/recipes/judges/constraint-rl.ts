/**
 * Self-supervised RL for instruction following (arXiv 2510.14420): a classifier learns what meets a constraint from
 * replies that were written with it and without it, and then pays for each constraint by itself.
 */
import { at } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { fitHead, negated, outputOf, type Sparse } from '../../learn/linear-head.ts';
import { sigmoid } from '../../learn/preference-loss.ts';
import { judgingOf } from '../../model/judging.ts';
import { arxiv, type Context, defineRecipe, within } from '../recipe.ts';
import type { PhaseReport } from '../rollout.ts';
import { choiceSetting, type ValuesOf, wholeSetting } from '../settings.ts';
import { practiceSettings, validateObjective } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { problemsOf } from '../shared/rewards.ts';
import { rollOut, uniformProblems } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';
import { judgedDefaults } from './shared/cards.ts';
import { about, consult, withHeard, withJudgments } from './shared/consult.ts';
import { lastStates, sparseSchema } from './shared/reward-model.ts';
import {
  type Checked,
  checkAll,
  checksIn,
  generalRubric,
  rubricSetting,
  rubricTerms,
  validateRubric,
} from './shared/rubrics.ts';

const RIDGE = 0.1;
/** The index of a feature that is always 1. No hidden state has it. */
const BIAS = 0;

const settings = {
  ...practiceSettings,
  ...rubricSetting,
  'reward.pairs': wholeSetting(1, 512, {
    title: 'Pairs for the classifier',
    description: 'Each is a reply that was written with a constraint, and one without it.',
    fixed: true,
  }),
  'reward.for': choiceSetting(['each', 'all'], {
    title: 'A reply is paid for',
    description: 'Each constraint that it meets, or only for meeting them all.',
  }),
};
type ConstraintContext = Context<ValuesOf<typeof settings>>;

/** The base's state just before its verdict. The verdict itself is never read. */
async function featuresOf(context: ConstraintContext, checks: readonly Checked[]): Promise<Sparse[]> {
  const states = await lastStates(
    context,
    checks.map(({ rollout }) => rollout.episode),
  );
  return states.map((state) => [...state, [BIAS, 1]]);
}

/** A reply is labelled as meeting a constraint if its prompt had that constraint. Nobody looks at whether it does. */
async function trainClassifier(context: ConstraintContext): Promise<Sparse> {
  const { format, settings, key } = context;
  const { listed, constrained } = judgingOf(format);
  const prompts = problemsOf(uniformProblems(context, settings['reward.pairs'])).flatMap((problem, row) => {
    const all = new Random(key('order', row)).shuffled(
      listed(problem).length > 0 ? listed(problem) : generalRubric(context),
    );
    const shared = { row, parentId: null, problem, criterion: at(all, -1) };
    return [all, all.slice(0, -1)].map((criteria) => ({
      ...shared,
      prompt: constrained(problem, criteria),
      label: criteria === all,
    }));
  });
  const written = await consult(context, prompts, {
    adapter: null,
    role: 'example',
    query: ({ prompt, problem }) => ({
      prompt,
      maxTokens: format.maxTokens(problem),
      read: (text) => format.answerOf(problem, text),
    }),
  });
  const examples = written.flatMap(({ subject, reading, rollout }) =>
    reading === null ? [] : { ...subject, parentId: rollout.id, reply: reading },
  );
  const features = await featuresOf(context, await checkAll(context, examples, { adapter: null }));
  return fitHead(
    features.map((each, index) => (at(examples, index).label ? each : negated(each))),
    RIDGE,
  );
}

async function* constraintStep(
  context: ConstraintContext,
  before: Sparse | null,
): AsyncGenerator<PhaseReport, Sparse> {
  const attempted = yield* rollOut(context);
  const head = before ?? (await trainClassifier(within(context, 'classifier')));

  const { listed } = judgingOf(context.format);
  const rubrics = attempted.map(({ problem }) => [...listed(problem ?? ''), ...generalRubric(context)]);
  const checks = await checkAll(context, checksIn(attempted, rubrics), { adapter: null });
  const chances = (await featuresOf(context, checks)).map(outputOf(head)).map(sigmoid);
  const classified = checks.map((check, index) => ({ ...check, chance: at(chances, index) }));
  const groups = withJudgments(withHeard(attempted, checks), (attempt) => {
    const own = about(classified, attempt);
    if (context.settings['reward.for'] === 'each') return { terms: rubricTerms(own, ({ chance }) => chance) };
    return { terms: [{ name: 'all met', value: Number(own.every(({ chance }) => chance > 0.5)) }] };
  });
  yield* learn(context, groups);
  return head;
}

export default defineRecipe({
  id: 'constraint-rl',
  title: 'Constraint-wise RL',
  summary:
    'Instructions are their own labels: a reply that was written with a constraint is likelier to meet it than one without. A classifier learns from that, and then pays for each constraint by itself.',
  paper: arxiv(
    '2510.14420',
    'Instructions are all you need: Self-supervised Reinforcement Learning for Instruction Following',
  ),
  departures: [
    'The classifier is a linear head on the state in which the frozen base is about to give a verdict. So it finds a skill that the base has, and does not learn one.',
    'It marks every constraint. The authors mark by rule those that a program can check.',
    'Problems are not ordered into a curriculum.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'model', learners: 'solver', update: 'group' },
  phases: { ...FROM_GENERATOR, score: 'A classifier marks each constraint', update: 'GRPO' },
  idea: 'score',
  trial: { task: 'stories' },
  claim: {
    sentence: 'Paying for each constraint teaches more than paying only when all are met.',
    because: 'Most sampled stories miss some constraint, so the whole reward is seldom earned.',
    situation: { task: 'stories', tokens: 15_000, problems: 8 },
    seeds: 8,
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'all or nothing', settings: { 'reward.for': 'all' } },
    seen: 'Both gained about 30 points, and ended level. About one sampled story in four meets every constraint, which is not rare enough to starve the control.',
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...judgedDefaults(tuned),
    rubric: '',
    'reward.pairs': 96,
    'reward.for': 'each' as const,
  }),
  validate: (values, task) => validateRubric(values, task) ?? validateObjective(values, 'positive'),
  state: sparseSchema.nullable(),
  init: () => null,
  step: constraintStep,
});
