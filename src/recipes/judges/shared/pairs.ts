/** Preference pairs, and the update that learns from them. */
import { at, chunks } from '../../../graph/arrays.ts';
import { grpo } from '../../../learn/advantages.ts';
import { imitationLoss } from '../../../learn/imitation-loss.ts';
import { dpo, type PreferenceObjective, preferenceBatch, type Side } from '../../../learn/preference-loss.ts';
import { total } from '../../../learn/statistics.ts';
import { type Episode, exchange } from '../../../model/episode.ts';
import type { Policy } from '../../../model/policy.ts';
import { type Context, type MetricInfo, type Sampler, SOLVER } from '../../recipe.ts';
import type { Attempt, Group, Metrics, PhaseReport, Rollout } from '../../rollout.ts';
import { numberSetting, type ValuesOf } from '../../settings.ts';
import { practiceSettings } from '../../shared/hyperparameters.ts';
import { skippedIf } from '../../shared/rewards.ts';
import { adam, conclude, estimateAdvantages, solverRate, updateMetrics } from '../../shared/training.ts';
import type { Tuned } from '../../tuning.ts';

export const pairSettings = {
  problems: practiceSettings.problems,
  groupSize: practiceSettings.groupSize,
  'solver.lr': practiceSettings['solver.lr'],
  'solver.schedule': practiceSettings['solver.schedule'],
  'solver.frozen': practiceSettings['solver.frozen'],
  'pairs.beta': numberSetting(0.001, 100, {
    title: 'Preference β',
    description:
      'The larger it is, the sooner a pair counts as learnt, and the nearer the solver stays to the base.',
  }),
};
export type PairSettings = ValuesOf<typeof pairSettings>;

export const pairDefaults = (tuned: Tuned) => ({
  steps: tuned.steps,
  problems: 16,
  groupSize: 4,
  'solver.lr': tuned.solverRate,
  'solver.schedule': 'decay' as const,
  'solver.frozen': false,
  'pairs.beta': 0.5,
});

export const PAIR_METRICS: Readonly<Record<string, MetricInfo>> = {
  'pairs/loss': {
    title: 'Preference loss',
    description: "The mean of −log σ(margin) over the step's pairs, before its update.",
  },
  'pairs/accuracy': {
    title: 'Pairs already in order',
    description: "The share of the step's pairs in which the solver already favours the chosen reply.",
    share: true,
  },
};

export type Pair<R extends Rollout = Rollout> = readonly [chosen: R, rejected: R];

const leadOf = ({ advantage }: Rollout): number => advantage?.value ?? 0;

function bestAndWorst(attempts: readonly Attempt[]): Pair<Attempt> {
  const ranked = attempts.toSorted((a, b) => leadOf(b) - leadOf(a));
  return [at(ranked, 0), at(ranked, -1)];
}

/** Only a pair's two rollouts keep an advantage, which says no more than which is which. */
export function markedAs<R extends Rollout>(rollout: R, [chosen, rejected]: Pair): R {
  const { advantage: _advantage, ...rest } = rollout;
  const [value, working] = rollout.id === chosen.id ? [1, 'chosen'] : [-1, 'rejected'];
  const isPaired = [chosen.id, rejected.id].includes(rollout.id);
  return { ...rest, ...(isPaired && { advantage: { value, baseline: 0, scale: 1, working } }) } as R;
}

/** A reply that was written to another prompt, as if it had been written to the problem's own. */
export function asAttempt({ format, tokenizer }: Sampler, problem: string, rollout: Rollout): Attempt {
  const episode = exchange(tokenizer.encode(format.prompt(problem)), at(rollout.episode, -1).tokens);
  return { ...rollout, episode, answer: format.answerOf(problem, rollout.completion) };
}

/** Scores episodes under the solver and under the frozen base, and pairs them off in order. */
export async function sidesOf(policy: Policy, episodes: readonly Episode[]): Promise<[Side, Side][]> {
  const [now, reference] = [
    await policy.score(SOLVER, episodes, ['logp']),
    await policy.score(null, episodes, ['logp']),
  ];
  const sides = episodes.map((episode, index): Side => {
    const logp = [...at(now, index).logp];
    return {
      episode,
      tokens: logp.length,
      logp: total(logp),
      referenceLogp: total([...at(reference, index).logp]),
    };
  });
  return chunks(sides, 2).map((pair) => [at(pair, 0), at(pair, 1)]);
}

async function preferenceStep(
  context: Context<Omit<PairSettings, 'groupSize'>>,
  pairs: readonly Pair[],
  objective: PreferenceObjective,
): Promise<Metrics> {
  const { policy, settings } = context;
  if (pairs.length === 0 || settings['solver.frozen']) return {};
  const episodes = pairs.flat().map(({ episode }) => episode);
  const { examples, loss, accuracy } = preferenceBatch(await sidesOf(policy, episodes), objective);
  const result = await policy.update(SOLVER, examples, imitationLoss, adam(solverRate(context)));
  return { ...updateMetrics(SOLVER, result), 'pairs/loss': loss, 'pairs/accuracy': accuracy };
}

interface Pairing {
  readonly pick?: typeof bestAndWorst;
  readonly objective?: PreferenceObjective;
  /** Pairs of other rollouts, for the same update. */
  readonly more?: readonly Pair[];
}

/** The phases `score` and `update`: each group gives one pair, unless its attempts all earned the same. */
export async function* learnFromPairs(
  context: Context<Omit<PairSettings, 'groupSize'>>,
  rewarded: readonly Group[],
  { pick = bestAndWorst, objective = dpo(context.settings['pairs.beta']), more = [] }: Pairing = {},
): AsyncGenerator<PhaseReport, void> {
  const pairs = [...more];
  const groups = estimateAdvantages(context, rewarded, grpo('none')).map((group) => {
    if (group.skipped || group.attempts.length === 0) return group;
    const pair = pick(group.attempts);
    if (leadOf(pair[0]) <= leadOf(pair[1])) return skippedIf(group, 'no reply was preferred to another');
    pairs.push(pair);
    return { ...group, attempts: group.attempts.map((each) => markedAs(each, pair)) };
  });
  yield* conclude(groups, () => preferenceStep(context, pairs, objective));
}
