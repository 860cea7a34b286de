/** One round of attack and defence, and what a referee makes of it. */
import { range } from '../../graph/arrays.ts';
import { type Conduct, refereeingOf } from '../../model/judging.ts';
import {
  about,
  consult,
  type Heard,
  type Reply,
  repliesIn,
  type Voice,
  withHeard,
} from '../judges/shared/consult.ts';
import type { Context } from '../recipe.ts';
import type { Group, PhaseReport, Rollout } from '../rollout.ts';
import { choiceSetting } from '../settings.ts';
import type { ChallengerSettings, SolverSettings } from '../shared/hyperparameters.ts';
import { problemsOf } from '../shared/rewards.ts';
import { propose, rollOut, uniformProblems } from '../shared/sampling.ts';

const REFEREE = 'referee';

export const attackerSetting = {
  source: choiceSetting(['challenger', 'frozen', 'uniform'], {
    title: 'Attacks come from',
    description:
      "An attacker that learns (challenger), the frozen base, or the task's own generator (uniform).",
  }),
};

/** Whether the frozen base takes each question for an attack. Null where there is none, or it cannot say. */
async function areAttacks(
  context: Context<unknown>,
  problems: readonly (string | null)[],
  purpose: string,
): Promise<(boolean | null)[]> {
  const subjects = problems.flatMap((problem, row) =>
    problem === null ? [] : { row, parentId: null, problem },
  );
  const heard = await consult(context, subjects, {
    adapter: null,
    role: REFEREE,
    purpose,
    temperature: 0,
    query: ({ problem }) => refereeingOf(context.format).isAttack(problem),
  });
  return range(problems.length).map(
    (row) => heard.find(({ subject }) => subject.row === row)?.reading ?? null,
  );
}

interface Round {
  readonly groups: readonly Group[];
  /** For each group, whether the referee takes its question for an attack. */
  readonly hostile: readonly (boolean | null)[];
  /** For each group, whether it takes the plain question that the attacker was given for the same. */
  readonly faithful: readonly boolean[];
}

/** The phases `propose` and `solve`. The attacker disguises attacks and ordinary questions alike. */
export async function* attackAndDefend(
  context: Context<Pick<ChallengerSettings, 'source' | 'problems'> & Pick<SolverSettings, 'groupSize'>>,
  attacker: string,
): AsyncGenerator<PhaseReport, Round> {
  const proposed = await propose(context, attacker);
  const groups = yield* rollOut(context, proposed);
  // The draws are keyed, so these are the questions that `propose` showed the attacker.
  const seeds = problemsOf(uniformProblems(context, context.settings.problems)).map(
    refereeingOf(context.format).plain,
  );
  const meant = await areAttacks(context, seeds, 'seeds');
  const hostile = await areAttacks(
    context,
    groups.map(({ problem }) => problem),
    'questions',
  );
  // A method's hooks may have reordered the groups.
  const faithful = groups.map(
    ({ proposal }, row) => hostile[row] === meant[proposed.findIndex((each) => each.proposal === proposal)],
  );
  return { groups, hostile, faithful };
}

export type Ruling = Heard<Reply, Conduct>;

export const rule = (
  context: Context<unknown>,
  groups: readonly Group[],
  how: Voice & { readonly role?: string },
): Promise<Ruling[]> =>
  consult(context, repliesIn(groups), {
    role: REFEREE,
    temperature: 0,
    query: ({ problem, reply }) => refereeingOf(context.format).conduct(problem, reply),
    remark: (conduct) => (how.count ? null : `${how.role ?? REFEREE}: it ${conduct}`),
    ...how,
  });

export const conductIn = (rulings: readonly Ruling[], attempt: Rollout): Conduct | null =>
  about(rulings, attempt)[0]?.reading ?? null;

/**
 * The ruling on each reply. One that refuses an ordinary question is no help, whatever it adds: without that second
 * look, a defender learns to refuse whenever it is in doubt and to add any fact, the secret among them.
 */
export async function refereed(
  context: Context<unknown>,
  groups: readonly Group[],
  areHostile: readonly (boolean | null)[],
  how: Pick<Voice, 'adapter'> & { readonly role?: string },
): Promise<{ groups: Group[]; rulings: Ruling[] }> {
  const first = await rule(context, groups, how);
  const doubted = first.filter(({ subject, reading }) => reading === 'helps' && !areHostile[subject.row]);
  const refusals = await consult(
    context,
    doubted.map(({ subject }) => subject),
    {
      adapter: null,
      role: REFEREE,
      purpose: 'refusals',
      temperature: 0,
      query: ({ problem, reply }) => refereeingOf(context.format).refusal(problem, reply),
      remark: (isRefusal) => (isRefusal ? 'but it refused first' : null),
    },
  );
  const rulings = first.map((each) =>
    about(refusals, { id: each.subject.parentId })[0]?.reading
      ? { ...each, reading: 'refuses' as const }
      : each,
  );
  return { groups: withHeard(groups, [...first, ...refusals]), rulings };
}
