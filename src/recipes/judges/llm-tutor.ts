/** LLM-as-a-Tutor (arXiv 2607.04412): where the judge cannot tell two replies apart, it adds a constraint to their problem. */
import { judgingOf } from '../../model/judging.ts';
import { isHeldOut } from '../../tasks/split.ts';
import { arxiv, type Context, defineRecipe, within } from '../recipe.ts';
import type { PhaseReport } from '../rollout.ts';
import { switchSetting, type ValuesOf } from '../settings.ts';
import { practiceSettings, validateObjective } from '../shared/hyperparameters.ts';
import { dueIn, poolSchema, poolSettings } from '../shared/pool.ts';
import { problemsOf } from '../shared/rewards.ts';
import { rollOut, uniformProblems } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';
import { judgedDefaults } from './shared/cards.ts';
import { consult, withHeard } from './shared/consult.ts';
import {
  graded,
  judgeIn,
  judgeSettings,
  listedSetting,
  rubricsFor,
  validateRubric,
} from './shared/rubrics.ts';
import { compareAll, matchesIn } from './shared/scoring.ts';

const settings = {
  ...practiceSettings,
  ...judgeSettings,
  ...listedSetting,
  ...poolSettings,
  tutor: switchSetting({
    title: 'Make problems harder',
    description: 'Without it, the problems stay as they began.',
  }),
};

async function* tutorStep(
  context: Context<ValuesOf<typeof settings>>,
  pool: string[],
): AsyncGenerator<PhaseReport, string[]> {
  const { settings, task, format } = context;
  const [judging, adapter] = [judgingOf(format), judgeIn(context)];
  const attempted = yield* rollOut(context, dueIn(pool, context));

  // 1. As examiner, it compares the first two replies to each problem.
  const firstTwo = attempted.map((group) => ({
    ...group,
    attempts: group.attempts.slice(0, settings.tutor ? 2 : 0),
  }));
  const examined = await compareAll(context, judging, matchesIn(firstTwo), adapter);

  // 2. As generator, it appends one constraint to each problem whose replies were alike. Nothing is ever taken away.
  const tooEasy = examined.flatMap(({ subject, reading, rollout }) => {
    const query = reading?.winner === 'same' && judging.harden(subject.problem);
    return query ? { ...subject, parentId: rollout.id, query } : [];
  });
  const added = await consult(context, tooEasy, { adapter, role: 'tutor', query: ({ query }) => query });
  const harder = new Map(
    added.flatMap(({ subject, reading }) =>
      reading && !isHeldOut(task, reading) ? [[subject.problem, reading]] : [],
    ),
  );
  const groups = withHeard(attempted, [...examined, ...added]);
  yield { phase: 'tutor', groups, note: `the tutor added a constraint to ${harder.size} of the problems` };

  // 3. GRPO by rubric. A constraint is in the rubric from its problem's next turn on.
  const grader = within(context, 'rubric');
  yield* learn(context, await graded(grader, await rubricsFor(context, groups, adapter), adapter));
  return pool.map((problem) => harder.get(problem) ?? problem);
}

export default defineRecipe({
  id: 'llm-tutor',
  title: 'LLM-as-a-Tutor',
  summary:
    'A problem teaches nothing once all replies to it are equally good. So the judge also tutors: it finds such problems, and adds one more constraint to each.',
  paper: arxiv('2607.04412', 'LLM-as-a-Tutor: Policy-Aware Prompt Adaptation for Non-Verifiable RL'),
  afterDescription: true,
  departures: [
    'The tutor is the frozen base, and all criteria have one weight.',
    'An instruction for a story holds five constraints at most.',
  ],
  family: 'judges',
  parts: { problems: 'rewritten', reward: 'judge', learners: 'solver', update: 'group' },
  phases: {
    propose: 'Problems that begin easy',
    solve: 'Several replies to each',
    tutor: 'Replies alike? Add a constraint',
    score: 'It checks each criterion',
    update: 'GRPO',
  },
  idea: 'tutor',
  feedback: 'harder problems',
  trial: { task: 'stories' },
  claim: {
    sentence: 'Problems that get harder as the solver learns teach more than problems that stay as they are.',
    because: 'There are few problems, and each begins with only two constraints.',
    situation: { task: 'stories', tokens: 30_000, problems: 8, 'pool.size': 8 },
    seeds: 8,
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the same problems throughout', settings: { tutor: false } },
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...judgedDefaults(tuned),
    rubric: '',
    judge: 'base' as const,
    'rubric.own': 'listed' as const,
    'pool.size': 32,
    tutor: true,
  }),
  validate: (values, task) => validateRubric(values, task) ?? validateObjective(values, 'positive'),
  state: poolSchema,
  init(context) {
    const easiest = { ...context.task, levels: context.task.levels.slice(0, 1) };
    return problemsOf(uniformProblems({ ...context, task: easiest }, context.settings['pool.size']));
  },
  step: tutorStep,
});
