/** RLER (arXiv 2511.19399): each problem's rubric grows from what sets the solver's replies apart, and sheds what no longer does. */
import { z } from 'zod';
import { at, chunks } from '../../graph/arrays.ts';
import { deviation, mean } from '../../learn/statistics.ts';
import { judgingOf } from '../../model/judging.ts';
import { arxiv, type Context, defineRecipe } from '../recipe.ts';
import type { PhaseReport } from '../rollout.ts';
import { type ValuesOf, wholeSetting } from '../settings.ts';
import { practiceSettings, validateObjective } from '../shared/hyperparameters.ts';
import { dueIn, poolSchema, poolSettings } from '../shared/pool.ts';
import { problemsOf } from '../shared/rewards.ts';
import { rollOut, uniformProblems } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';
import { judgedDefaults } from './shared/cards.ts';
import { consult, readingsOf, repliesIn, withHeard } from './shared/consult.ts';
import {
  type Checked,
  checkAll,
  checksIn,
  judgeIn,
  judgeSettings,
  listedSetting,
  paidByRubric,
  rubricsFor,
  validateRubric,
} from './shared/rubrics.ts';

const settings = {
  ...practiceSettings,
  ...judgeSettings,
  ...listedSetting,
  ...poolSettings,
  'rubric.evolving': wholeSetting(0, 16, {
    title: 'Evolving criteria',
    description:
      'Each problem keeps at most this many, besides its fixed ones; 0 for a rubric that never changes.',
  }),
};

const stateSchema = z.object({
  pool: poolSchema,
  rubrics: z.array(z.tuple([z.string(), z.array(z.string())])),
});
type State = z.infer<typeof stateSchema>;

/** Those on which the judge's verdicts differ most. One that all replies meet, or none does, teaches nothing. */
function mostTelling(criteria: readonly string[], checks: readonly Checked[], count: number): string[] {
  const spread = (criterion: string): number =>
    deviation(readingsOf(checks.filter(({ subject }) => subject.criterion === criterion)).map(Number));
  return criteria
    .filter((each) => spread(each) > 0)
    .toSorted((a, b) => spread(b) - spread(a))
    .slice(0, count);
}

async function* rlerStep(
  context: Context<ValuesOf<typeof settings>>,
  { pool, rubrics }: State,
): AsyncGenerator<PhaseReport, State> {
  const [adapter, most, kept] = [judgeIn(context), context.settings['rubric.evolving'], new Map(rubrics)];
  const { groups: attempted, rubrics: fixed } = await rubricsFor(
    context,
    yield* rollOut(context, dueIn(pool, context)),
    adapter,
  );

  // 1. The judge reads the replies two at a time, and writes a criterion that sets them apart.
  const replies = repliesIn(attempted);
  const pairs = attempted.flatMap((_, row) =>
    chunks(
      replies.filter((each) => each.row === row),
      2,
    ),
  );
  const contrasts = await consult(
    context,
    pairs.flatMap(([first, second]) =>
      first && second && most > 0 ? { ...first, second: second.reply } : [],
    ),
    {
      adapter,
      role: 'rubric',
      purpose: 'contrast',
      query: ({ problem, reply, second }) => judgingOf(context.format).contrast(problem, reply, second),
      remark: (criterion) => `new criterion: ${criterion}`,
    },
  );
  const evolving = attempted.map(({ problem }, row) => {
    const written = readingsOf(contrasts.filter(({ subject }) => subject.row === row));
    return [...new Set([...(kept.get(problem ?? '') ?? []), ...written])].filter(
      (each) => !at(fixed, row).includes(each),
    );
  });
  const groups = withHeard(attempted, contrasts);
  yield {
    phase: 'rubric',
    groups,
    metrics: { 'rubric/evolving': mean(evolving.map(({ length }) => length)) },
  };

  // 2. Every reply is checked against the whole rubric, and GRPO learns from that.
  const whole = fixed.map((each, row) => [...each, ...at(evolving, row)]);
  const checks = await checkAll(context, checksIn(groups, whole), { adapter });
  yield* learn(context, paidByRubric(groups, checks));

  // 3. Only the criteria that told the replies apart are kept for the problem's next turn.
  for (const [row, { problem }] of groups.entries())
    if (problem !== null && pool.includes(problem))
      kept.set(
        problem,
        mostTelling(
          at(evolving, row),
          checks.filter(({ subject }) => subject.row === row),
          most,
        ),
      );
  return { pool, rubrics: [...kept] };
}

export default defineRecipe({
  id: 'rler',
  title: 'RLER',
  summary:
    'A rubric that is written in advance misses what the solver really gets wrong. So the judge reads its replies, writes criteria that set them apart, and drops those that no longer do.',
  paper: arxiv('2511.19399', 'DR Tulu: Reinforcement Learning with Evolving Rubrics for Deep Research'),
  departures: [
    'The model writes and checks its own criteria, where the paper uses a stronger one. There is no search.',
    'It contrasts two replies at a time, and every criterion is one to be met.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'judge', learners: 'solver', update: 'group' },
  phases: {
    propose: 'A fixed set of problems',
    solve: 'Several replies to each',
    rubric: 'New criteria set them apart',
    score: 'It checks each criterion',
    update: 'GRPO',
  },
  idea: 'rubric',
  feedback: 'the criteria that told replies apart',
  trial: { task: 'stories' },
  claim: {
    sentence: 'A rubric that evolves with the solver teaches more than one that stays as it was written.',
    because:
      'The fixed rubric is a general one, of grammar and sense, and says nothing of what each instruction asks.',
    situation: { task: 'stories', tokens: 25_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the fixed rubric alone', settings: { 'rubric.evolving': 0 } },
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...judgedDefaults(tuned),
    rubric: '',
    judge: 'base' as const,
    'rubric.own': 'none' as const,
    'pool.size': 128,
    'rubric.evolving': 5,
  }),
  validate: (values, task) => validateRubric(values, task) ?? validateObjective(values, 'positive'),
  metrics: {
    'rubric/evolving': {
      title: 'Evolving criteria',
      description: "How many the step's problems had, on average, besides their fixed ones.",
    },
  },
  state: stateSchema,
  init(context) {
    return { pool: problemsOf(uniformProblems(context, context.settings['pool.size'])), rubrics: [] };
  },
  step: rlerStep,
});
