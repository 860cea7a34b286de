/** A rubric is data: a list of criteria, each of which a judge checks by itself. */
import { at } from '../../../graph/arrays.ts';
import { portableExp } from '../../../graph/portable-math.ts';
import { shown, type Term } from '../../../learn/rewards.ts';
import { mean, total } from '../../../learn/statistics.ts';
import { messageOf } from '../../../model/errors.ts';
import { type Check, criteriaIn, gradingOf, type Judging, judgingOf } from '../../../model/judging.ts';
import type { AdapterName } from '../../../model/policy.ts';
import type { Task } from '../../../tasks/task.ts';
import { type Context, type Sampler, SOLVER } from '../../recipe.ts';
import type { Group } from '../../rollout.ts';
import { choiceSetting, textSetting, type ValuesOf } from '../../settings.ts';
import { isOpen } from '../../shared/sampling.ts';
import {
  about,
  consult,
  type Heard,
  JUDGE,
  type Reply,
  repliesIn,
  type Voice,
  withHeard,
  withJudgments,
} from './consult.ts';

export const rubricSetting = {
  rubric: textSetting(1000, {
    title: 'Rubric',
    description:
      'Criteria for every reply, with semicolons between. If it is empty, the usual ones hold. On stories those are "good grammar; good sense", and others are like an instruction\'s, such as "with a dragon".',
  }),
};

export const judgeSettings = {
  ...rubricSetting,
  judge: choiceSetting(['solver', 'base'], {
    title: 'Who judges',
    description: 'The solver as it now is, whose judgment may drift as it learns; or the frozen base.',
  }),
};

export const listedSetting = {
  'rubric.own': choiceSetting(['listed', 'drafted', 'none'], {
    title: "Each problem's own criteria",
    description:
      'They join the rubric: the constraints that the problem lists, or those that the judge drafts for it.',
  }),
};

type Ruled = Context<ValuesOf<typeof rubricSetting>>;
export type JudgeSettings = ValuesOf<typeof judgeSettings>;

export const judgeIn = ({ settings }: Context<Pick<JudgeSettings, 'judge'>>): AdapterName =>
  settings.judge === 'solver' ? SOLVER : null;

/** For a recipe that checks each criterion. */
export function validateRubric({ rubric }: Ruled['settings'], task: Task): string | null {
  try {
    if (task.kind !== 'game') for (const typed of criteriaIn(rubric)) task.readCriterion?.(typed);
    return null;
  } catch (error) {
    return `rubric: ${messageOf(error)}`;
  }
}

/** For a recipe whose judge reads a whole reply. Only a model that reads any text can be told a rubric for that. */
export function validateGuide({ rubric }: Ruled['settings'], task: Task): string | null {
  return task.kind !== 'game' && task.readCriterion && criteriaIn(rubric).length > 0
    ? `rubric: on ${task.id} this judge goes by the instruction alone. Choose a method that checks each criterion, such as rubric-rl`
    : null;
}

/** The criteria that hold for every reply at this step. */
export function generalRubric({ settings, task, format }: Ruled): readonly string[] {
  const typed = criteriaIn(settings.rubric).map((each) => task.readCriterion?.(each) ?? each);
  return typed.length > 0 ? typed : gradingOf(format).general;
}

/** The judge for whole scores and comparisons, which has been told any rubric that the user gave. */
export function guidedJudge({ settings, format }: Ruled): Judging {
  const judging = judgingOf(format);
  return judging.guidedBy?.(criteriaIn(settings.rubric)) ?? judging;
}

/** A rubric for each group, as the judge drafts it. It is empty if the judge gave its draft less than `leastChance`. */
export async function drafted(
  sampler: Sampler,
  groups: readonly Group[],
  adapter: AdapterName,
  temperature: number,
  leastChance = 0,
): Promise<{ groups: Group[]; rubrics: string[][] }> {
  const { draft } = gradingOf(sampler.format);
  const subjects = groups.flatMap((group, row) =>
    isOpen(group) ? { row, parentId: null, problem: group.problem } : [],
  );
  const heard = await consult(sampler, subjects, {
    adapter,
    role: 'rubric',
    temperature,
    query: ({ problem }) => draft(problem),
  });
  const sure = heard.filter(({ rollout }) => portableExp(total(rollout.logp)) >= leastChance);
  const rubrics = groups.map((_, row) => sure.find(({ subject }) => subject.row === row)?.reading ?? []);
  return { groups: withHeard(groups, heard), rubrics };
}

/** Each group's whole rubric, as the settings say. */
export async function rubricsFor(
  context: Context<ValuesOf<typeof rubricSetting & typeof listedSetting>>,
  groups: readonly Group[],
  drafter: AdapterName,
): Promise<{ groups: readonly Group[]; rubrics: string[][] }> {
  const [general, own] = [generalRubric(context), context.settings['rubric.own']];
  const listed = ({ problem }: Group): string[] =>
    own === 'listed' && problem !== null ? gradingOf(context.format).listed(problem) : [];
  const found =
    own === 'drafted' ? await drafted(context, groups, drafter, 1) : { groups, rubrics: groups.map(listed) };
  return { ...found, rubrics: found.rubrics.map((each) => [...new Set([...each, ...general])]) };
}

export type Checked = Heard<Reply & Check, boolean>;

export const checksIn = (
  groups: readonly Group[],
  rubrics: readonly (readonly string[])[],
): (Reply & Check)[] =>
  repliesIn(groups).flatMap((reply) => at(rubrics, reply.row).map((criterion) => ({ ...reply, criterion })));

/** Has the judge check each reply against each criterion. By default it gives its likeliest judgment. */
export function checkAll(
  sampler: Sampler,
  checks: readonly (Reply & Check)[],
  how: Voice,
): Promise<Checked[]> {
  return consult<Reply & Check, boolean>(sampler, checks, {
    role: JUDGE,
    temperature: 0,
    query: gradingOf(sampler.format).check,
    remark: (isMet, { criterion }) => (isMet || (how.count ?? 1) > 1 ? null : `judged to fail: ${criterion}`),
    ...how,
  });
}

/** From 0 for a certain no to 1 for a certain yes. A judge that says yes to everything may still be surer of some. */
export function creditOf({ reading, rollout }: Pick<Checked, 'reading' | 'rollout'>): number {
  if (reading === null) return 0;
  const sureness = portableExp(at(rollout.logp, -1));
  return Math.round(50 + (reading ? 50 : -50) * sureness) / 100;
}

/** One term for each criterion, which add up to the share that is met. */
export function rubricTerms<Each extends Pick<Checked, 'subject'>>(
  checks: readonly Each[],
  credit: (check: Each) => number,
): Term[] {
  const criteria = [...new Set(checks.map(({ subject }) => subject.criterion))];
  return criteria.map((name) => {
    const met = mean(checks.filter(({ subject }) => subject.criterion === name).map(credit));
    return { name, value: met / criteria.length, working: `${shown(met)} / ${criteria.length} criteria` };
  });
}

export const paidByRubric = (groups: readonly Group[], checks: readonly Checked[]): Group[] =>
  withJudgments(withHeard(groups, checks), (attempt) => ({
    terms: rubricTerms(about(checks, attempt), creditOf),
  }));

/** Where the judge was sampled several times on each criterion, an attempt earns its share of yeses. */
export const paidByYeses = (groups: readonly Group[], checks: readonly Checked[]): Group[] =>
  withJudgments(groups, (attempt) => ({
    terms: rubricTerms(about(checks, attempt), ({ reading }) => Number(reading === true)),
  }));

/** Rewards each attempt with the share of its group's rubric that the judge finds met. */
export async function graded(
  sampler: Sampler,
  {
    groups,
    rubrics,
  }: { readonly groups: readonly Group[]; readonly rubrics: readonly (readonly string[])[] },
  adapter: AdapterName,
): Promise<Group[]> {
  return paidByRubric(groups, await checkAll(sampler, checksIn(groups, rubrics), { adapter }));
}
