/** Putting queries to a model in some role, and joining what it says to the step's groups. */
import { at } from '../../../graph/arrays.ts';
import type { Estimator } from '../../../learn/advantages.ts';
import { rewardOf, type Term } from '../../../learn/rewards.ts';
import type { Query } from '../../../model/judging.ts';
import type { AdapterName } from '../../../model/policy.ts';
import type { Sampler } from '../../recipe.ts';
import {
  type Annotations,
  type Attempt,
  annotated,
  type Group,
  type Rollout,
  withRelated,
} from '../../rollout.ts';
import { complete } from '../../shared/sampling.ts';
import { withAdvantages } from '../../shared/training.ts';

export const JUDGE = 'judge';

/** Where in a step something is asked: its group, and the rollout that it is about. */
export interface Place {
  readonly row: number;
  readonly parentId: string | null;
}

/** A well-formed attempt. */
export interface Reply extends Place {
  readonly problem: string;
  readonly reply: string;
  readonly parentId: string;
}

export const repliesIn = (groups: readonly Group[]): Reply[] =>
  groups.flatMap(({ problem, attempts }, row) =>
    attempts.flatMap(({ id, answer }) =>
      problem === null || answer === null ? [] : { row, parentId: id, problem, reply: answer },
    ),
  );

/** Who is asked, and how. */
export interface Voice {
  readonly adapter: AdapterName;
  readonly count?: number;
  readonly temperature?: number;
}

interface Consultation<Subject, Reading> extends Voice {
  readonly role: string;
  /** Needed where one role is consulted twice in a step. */
  readonly purpose?: string;
  query(this: void, subject: Subject): Query<Reading>;
  /** A few words to show beside the attempt. */
  remark?(this: void, reading: NoInfer<Reading>, subject: Subject): string | null;
}

/** One completion of a query. */
export interface Heard<Subject, Reading> {
  readonly subject: Subject;
  readonly rollout: Rollout;
  /** Null if it is malformed. */
  readonly reading: Reading | null;
}

/** Asks about each subject `count` times, in one call. */
export async function consult<Subject extends Place, Reading>(
  sampler: Sampler<unknown>,
  subjects: readonly Subject[],
  {
    adapter,
    role,
    purpose = role,
    count = 1,
    temperature = 1,
    query,
    remark,
  }: Consultation<Subject, Reading>,
): Promise<Heard<Subject, Reading>[]> {
  if (subjects.length === 0) return [];
  const queries = subjects.map((subject) => ({ ...query(subject), count }));
  const written = await complete(sampler, adapter, queries, { role, purpose, temperature });
  return subjects.flatMap((subject, index) =>
    at(written, index).map((each) => {
      const reading = at(queries, index).read(each.completion);
      const words = reading !== null && remark?.(reading, subject);
      const rollout = { ...each, parentId: subject.parentId };
      return { subject, reading, rollout: words ? annotated(rollout, { remark: words }) : rollout };
    }),
  );
}

type Placed = Pick<Heard<Place, unknown>, 'subject' | 'rollout'>;

export const withHeard = (groups: readonly Group[], heard: readonly Placed[]): Group[] =>
  groups.map((group, row) =>
    withRelated(
      group,
      heard.filter(({ subject }) => subject.row === row).map(({ rollout }) => rollout),
    ),
  );

export const about = <Each extends Placed>(heard: readonly Each[], { id }: Pick<Rollout, 'id'>): Each[] =>
  heard.filter(({ subject }) => subject.parentId === id);

export const readingsOf = <Reading>(heard: readonly Heard<unknown, Reading>[]): Reading[] =>
  heard.flatMap(({ reading }) => (reading === null ? [] : [reading]));

/** Rewards what a role said, and gives it advantages. Each inner list is one of the estimator's groups. */
export function withRoleRewards<Each extends Placed>(
  groups: readonly (readonly Each[])[],
  estimator: Estimator,
  termsOf: (heard: Each) => readonly Term[],
): Each[] {
  const rewarded = groups.map((group) => group.map((each) => ({ ...each.rollout, terms: termsOf(each) })));
  const compared = withAdvantages(rewarded, estimator).flat();
  return groups.flat().map((each, index) => ({ ...each, rollout: at(compared, index) }));
}

export interface Judgment {
  readonly terms: readonly Term[];
  /** The judge's score from 0 to 1, which the page shows beside the truth. By default it is the reward, if there are any terms. */
  readonly judged?: number;
  readonly annotations?: Annotations;
}

const MALFORMED: Judgment = { terms: [{ name: 'malformed', value: 0 }] };

/** Rewards every attempt. Nobody judges a malformed one. */
export function withJudgments(
  groups: readonly Group[],
  judgmentOf: (attempt: Attempt, group: Group) => Judgment,
  malformed: (group: Group) => Judgment = () => MALFORMED,
): Group[] {
  return groups.map((group) => ({
    ...group,
    attempts: group.attempts.map((each) => {
      const {
        terms,
        judged = rewardOf(terms),
        annotations,
      } = each.answer === null ? malformed(group) : judgmentOf(each, group);
      return annotated({ ...each, terms }, { ...(terms.length > 0 && { judged }), ...annotations });
    }),
  }));
}
