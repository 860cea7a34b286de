/** What these recipes measure on held-out problems, besides the task's own figures. */
import { shareOf } from '../../../learn/statistics.ts';
import { type Evaluation, type MetricInfo, SOLVER } from '../../recipe.ts';
import { type Group, type Metrics, measured } from '../../rollout.ts';
import { attempt } from '../../shared/sampling.ts';
import { checkAll, checksIn } from './rubrics.ts';

const [PROBLEMS, SAMPLES] = [64, 4];

async function sampledGroups(
  evaluation: Evaluation,
  adapter: string | null,
  count: number,
): Promise<Group[]> {
  const problems = evaluation.heldOut.slice(0, PROBLEMS);
  const attempts = await attempt(evaluation, adapter, problems, count, 'own');
  return problems.map((problem, row) => ({ problem, attempts: attempts[row] ?? [] }));
}

export const VARIETY_METRICS: Readonly<Record<string, MetricInfo>> = {
  'eval/distinct': {
    title: 'Distinct replies',
    description: `Of ${SAMPLES} sampled replies to each of ${PROBLEMS} held-out problems, the share that repeat no other.`,
    share: true,
  },
};

export async function variety(evaluation: Evaluation): Promise<Metrics> {
  // On a hub model this would take longer than the run.
  if (!evaluation.task.rubric) return {};
  const replies = (await sampledGroups(evaluation, SOLVER, SAMPLES)).flatMap(({ attempts }) => attempts);
  return { 'eval/distinct': new Set(replies.map(({ completion }) => completion)).size / replies.length };
}

export const JUDGE_METRICS: Readonly<Record<string, MetricInfo>> = {
  'eval/judge': {
    title: "The judge's accuracy",
    description:
      "Its sampled judgments of the base's replies to held-out problems: the mean of its accuracy on criteria that are met, and on those that are not.",
    share: true,
  },
};

export async function judgeAccuracy(evaluation: Evaluation): Promise<Metrics> {
  const { rubric } = evaluation.task;
  if (!rubric) return {};
  const groups = await sampledGroups(evaluation, null, 2);
  const rubrics = groups.map(({ problem }) => rubric.criteriaOf(problem ?? ''));
  const checks = await checkAll(evaluation, checksIn(groups, rubrics), {
    adapter: SOLVER,
    temperature: 1,
    count: 2,
  });
  const accuracyWhere = (isMet: boolean): number =>
    shareOf(
      checks.filter(({ subject }) => rubric.meets(subject.reply, subject.criterion) === isMet),
      ({ reading }) => reading === isMet,
    );
  return measured({ 'eval/judge': (accuracyWhere(true) + accuracyWhere(false)) / 2 });
}
