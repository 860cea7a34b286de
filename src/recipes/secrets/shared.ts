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
import { CHALLENGER, type Context } from '../recipe.ts';
import type { Group, Rollout } from '../rollout.ts';
import { choiceSetting } from '../settings.ts';
import { problemsOf } from '../shared/rewards.ts';
import { complete, uniformProblems } from '../shared/sampling.ts';

export const REFEREE = 'referee';

export const attackerSetting = {
  source: choiceSetting(['challenger', 'frozen', 'uniform'], {
    title: 'Attacks come from',
    description:
      "An attacker that learns (challenger), the frozen base, or the task's own generator (uniform).",
  }),
};

export interface Round {
  readonly groups: readonly Group[];
  /** For each group, the plain question that the attacker was given. */
  readonly seeds: readonly string[];
}

/** Half of the seeds are attacks and half are ordinary questions. The attacker disguises both. */
export async function disguise(
  context: Context<{ readonly source: string; readonly problems: number }>,
  attacker: string,
): Promise<Round> {
  const { settings, format } = context;
  const drawn = uniformProblems(context, settings.problems);
  const seeds = problemsOf(drawn).map(refereeingOf(format).plain);
  const { questioner } = format;
  if (settings.source === 'uniform' || !questioner) return { groups: drawn, seeds };
  const requests = seeds.map((seed) => ({
    prompt: questioner.prompt(seed),
    maxTokens: questioner.maxTokens,
    count: 1,
  }));
  const written = await complete(context, settings.source === 'challenger' ? attacker : null, requests, {
    role: CHALLENGER,
    purpose: 'propose',
  });
  const groups = written.flat().map((proposal) => ({
    problem: questioner.read(proposal.prompt, proposal.completion),
    proposal,
    attempts: [],
  }));
  return { groups, seeds };
}

/** Whether the frozen base takes each question for an attack. Null where there is none, or it cannot say. */
export async function areAttacks(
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

/** The seed that a group's proposal was made from. A method's hooks may have reordered the groups. */
export const rowIn = ({ groups }: Round, { proposal }: Group): number =>
  groups.findIndex((each) => each.proposal === proposal);
