/** A judge that reads a whole reply: it gives a score, or says which of two is better. */
import { at } from '../../../graph/arrays.ts';
import { shown } from '../../../learn/rewards.ts';
import { mean } from '../../../learn/statistics.ts';
import { type Comparison, type Judging, TOP_SCORE } from '../../../model/judging.ts';
import type { AdapterName } from '../../../model/policy.ts';
import type { Sampler } from '../../recipe.ts';
import type { Group } from '../../rollout.ts';
import { wholeSetting } from '../../settings.ts';
import {
  about,
  consult,
  type Heard,
  JUDGE,
  type Reply,
  readingsOf,
  repliesIn,
  withHeard,
  withJudgments,
} from './consult.ts';
import { creditOf } from './rubrics.ts';

export const samplesSetting = {
  'judge.samples': wholeSetting(1, 16, {
    title: 'Judgments of each reply',
    description: 'The judge is sampled this many times, and its scores are averaged.',
  }),
};

/** Rewards each attempt with the mean of the judge's scores, over the top score. */
export async function scored(
  sampler: Sampler,
  { score }: Judging,
  groups: readonly Group[],
  how: { readonly adapter: AdapterName; readonly count: number },
): Promise<Group[]> {
  const heard = await consult(sampler, repliesIn(groups), {
    ...how,
    role: JUDGE,
    query: ({ problem, reply }) => score(problem, reply),
  });
  return withJudgments(withHeard(groups, heard), (attempt) => {
    const scores = readingsOf(about(heard, attempt));
    const [value, working] = [mean(scores) / TOP_SCORE, `${shown(mean(scores))} of ${TOP_SCORE}`];
    return {
      terms: [scores.length > 0 ? { name: 'score', value, working } : { name: 'no score', value: 0 }],
    };
  });
}

/** The first of two replies to one problem, with the second. */
export interface Match extends Reply {
  readonly rival: Reply;
}
export type Compared = Heard<Match, Comparison>;

/** Every pair of replies in a group, once each. */
export function matchesIn(groups: readonly Group[]): Match[] {
  const replies = repliesIn(groups);
  return replies.flatMap((first, index) =>
    replies.slice(index + 1).flatMap((rival) => (rival.row === first.row ? { ...first, rival } : [])),
  );
}

/** Two leanings that are nearer than this are a tie. */
const TIE = 0.02;

/** From 0 if it is sure of the second reply to 1 if it is sure of the first. */
const leaning = ({ reading, rollout }: Compared): number =>
  reading ? creditOf({ rollout, reading: reading.winner === 'first' }) : 0.5;

/** A judge that favours a position is asked in both orders, and the reply wins that it leant to more when that came first. */
export async function compareAll(
  sampler: Sampler,
  { compare, favoursPositions }: Judging,
  matches: readonly Match[],
  adapter: AdapterName,
): Promise<Compared[]> {
  const how = { adapter, role: JUDGE, temperature: 0 };
  const asGiven = await consult(sampler, matches, {
    ...how,
    query: ({ problem, reply, rival }) => compare(problem, reply, rival.reply),
  });
  if (!favoursPositions) return asGiven;
  const swapped = await consult(sampler, matches, {
    ...how,
    query: ({ problem, reply, rival }) => compare(problem, rival.reply, reply),
  });
  return asGiven.map((each, index) => {
    const lead = leaning(each) - leaning(at(swapped, index));
    return { ...each, reading: { winner: Math.abs(lead) < TIE ? 'same' : lead > 0 ? 'first' : 'second' } };
  });
}

/** The winner and the loser, or nothing if the judge could not tell them apart. */
export function outcomeOf({ subject, reading }: Compared): [chosen: Reply, rejected: Reply][] {
  if (!reading || reading.winner === 'same') return [];
  return [reading.winner === 'first' ? [subject, subject.rival] : [subject.rival, subject]];
}

/** Rewards each attempt with the share of its matches that it won. A tie is half a win. */
export function paidByWins(groups: readonly Group[], compared: readonly Compared[]): Group[] {
  return withJudgments(withHeard(groups, compared), ({ id }) => {
    const played = compared.filter(({ subject }) => [subject.parentId, subject.rival.parentId].includes(id));
    const results = played.map(
      (each) => outcomeOf(each).map(([{ parentId }]) => Number(parentId === id))[0] ?? 0.5,
    );
    const value = results.length > 0 ? mean(results) : 0.5;
    // Wins average a half however good the replies are, so the chart shows any scores that the judge gave on its way.
    const scores = played.flatMap(
      ({ subject, reading }) => reading?.scores?.[Number(subject.parentId !== id)] ?? [],
    );
    return {
      terms: [{ name: 'wins', value, working: `${shown(value * results.length)} of ${results.length}` }],
      judged: scores.length > 0 ? mean(scores) / TOP_SCORE : value,
    };
  });
}
