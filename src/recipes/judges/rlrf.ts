/** RLRF (arXiv 2403.14238): explore by criticising and revising, and learn to prefer what that finds. */
import { at } from '../../graph/arrays.ts';
import type { Judging } from '../../model/judging.ts';
import { judgingOf } from '../../model/judging.ts';
import { arxiv, type Context, defineRecipe, SOLVER, within } from '../recipe.ts';
import type { Attempt, Group, PhaseReport } from '../rollout.ts';
import { type ValuesOf, wholeSetting } from '../settings.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { earned } from '../shared/rewards.ts';
import { rollOut } from '../shared/sampling.ts';
import { ONLINE_PAIRS } from './shared/cards.ts';
import { consult, repliesIn, withHeard } from './shared/consult.ts';
import { asAttempt, learnFromPairs, PAIR_METRICS, pairDefaults, pairSettings } from './shared/pairs.ts';
import {
  graded,
  judgeIn,
  judgeSettings,
  listedSetting,
  rubricsFor,
  validateRubric,
} from './shared/rubrics.ts';

const settings = {
  ...pairSettings,
  ...judgeSettings,
  ...listedSetting,
  revisions: wholeSetting(0, 16, {
    title: 'Revisions',
    description:
      "How many times each group's most promising reply is criticised and revised; 0 for no reflection.",
  }),
};
type RlrfContext = Context<ValuesOf<typeof settings>>;

const mostPromising = ({ attempts }: Group): Attempt[] =>
  attempts.toSorted((a, b) => earned(b) - earned(a)).slice(0, 1);

/** Groups that hold only the revisions, and the critiques that led to them. */
async function reflect(
  context: RlrfContext,
  { critique, revise }: Judging,
  groups: readonly Group[],
): Promise<Group[]> {
  const drafts = repliesIn(groups.map((group) => ({ ...group, attempts: mostPromising(group) })));
  const critiques = await consult(context, context.settings.revisions > 0 ? drafts : [], {
    adapter: judgeIn(context),
    role: 'critic',
    count: context.settings.revisions,
    query: ({ problem, reply }) => critique(problem, reply),
    remark: (fault) => fault && `critic: fix ${fault}`,
  });
  const faulted = critiques.flatMap(({ subject, reading, rollout }) =>
    reading ? { ...subject, parentId: rollout.id, fault: reading } : [],
  );
  const revisions = await consult(context, faulted, {
    adapter: SOLVER,
    role: 'revision',
    query: ({ problem, reply, fault }) => ({
      prompt: revise(problem, reply, fault),
      maxTokens: context.format.maxTokens(problem),
      read: (text) => text,
    }),
  });
  const emptied = groups.map(({ problem }, row) => ({
    problem,
    attempts: revisions
      .filter(({ subject }) => subject.row === row)
      .map(({ subject, rollout }) => asAttempt(context, subject.problem, rollout)),
  }));
  return withHeard(emptied, critiques);
}

async function* rlrfStep(context: RlrfContext): AsyncGenerator<PhaseReport, void> {
  // 1. Fine-grained feedback on a few first replies.
  const { groups: drafts, rubrics } = await rubricsFor(context, yield* rollOut(context), judgeIn(context));
  const judged = await graded(context, { groups: drafts, rubrics }, judgeIn(context));

  // 2. The best of them is criticised and revised, and the revisions get the same feedback.
  const reflections = await reflect(context, judgingOf(context.format), judged);
  const revised = await graded(
    within(context, 'revised'),
    { groups: reflections, rubrics },
    judgeIn(context),
  );
  const groups = judged.map((group, row) => {
    const { attempts, related = [] } = at(revised, row);
    return {
      ...group,
      attempts: [...group.attempts, ...attempts],
      related: [...(group.related ?? []), ...related],
    };
  });
  yield { phase: 'reflect', groups };

  // 3. DPO on the best and the worst of them all, under the plain prompt.
  yield* learnFromPairs(context, groups);
}

export default defineRecipe({
  id: 'rlrf',
  title: 'RLRF',
  summary:
    'Sampling again seldom finds a much better reply. So the model criticises its best one and revises it, and then learns to write the revision at the first try.',
  paper: arxiv(
    '2403.14238',
    'Reinforcement Learning from Reflective Feedback (RLRF): Aligning and Improving LLMs via Fine-Grained Self-Reflection',
  ),
  afterDescription: true,
  departures: [
    ONLINE_PAIRS,
    'The model gives its own feedback, where the paper trains another on the ratings of GPT-4.',
    'A critique names one fault.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'judge', learners: 'solver', update: 'preference' },
  phases: {
    ...FROM_GENERATOR,
    reflect: 'It criticises and revises its best',
    score: 'It checks each criterion',
    update: 'DPO',
  },
  idea: 'reflect',
  trial: { task: 'stories' },
  claim: {
    sentence: 'Reflection finds better replies to learn from than more sampling does.',
    because: 'The base seldom writes a rare word unprompted, but puts it in once a critique names it.',
    situation: { task: 'stories', tokens: 15_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'more samples, and no reflection', settings: { revisions: 0 } },
    seen: 'Reflection was slightly ahead, and the interval just reached zero. Plain sampling already finds a better story in most groups.',
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...pairDefaults(tuned),
    groupSize: 2,
    rubric: '',
    judge: 'solver' as const,
    'rubric.own': 'listed' as const,
    revisions: 1,
  }),
  validate: validateRubric,
  metrics: PAIR_METRICS,
  step: rlrfStep,
});
