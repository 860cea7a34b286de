/** How much better than expected each attempt did. */
import { deviation, mean } from './statistics.ts';

/** One row for each group. Null is an attempt that could not be scored. */
export type Rewards = readonly (readonly (number | null)[])[];

/** value = (reward − baseline) / scale. The parts are kept so that the page can show the sum. */
export interface Advantage {
  readonly value: number;
  readonly baseline: number;
  readonly scale: number;
}

export type Estimator = (rewards: Rewards) => Advantage[][];

const UNSCORED: Advantage = { value: 0, baseline: 0, scale: 1 };

export function scored(rewards: readonly (number | null)[]): number[] {
  return rewards.filter((reward) => reward !== null);
}

export function advantageOf(reward: number | null, baseline: number, scale: number): Advantage {
  return reward === null ? UNSCORED : { value: (reward - baseline) / scale, baseline, scale };
}

/** The mean, but exactly the common value if all are equal: rounding must not invent a signal. */
export function groupMean(rewards: readonly number[]): number {
  const [first = 0] = rewards;
  return rewards.every((reward) => reward === first) ? first : mean(rewards);
}

/** GRPO as TRL computes it. The baseline is the group's mean, and `spread` says whose deviation divides. */
export function grpo(spread: 'group' | 'batch' | 'none', epsilon = 1e-4): Estimator {
  return (rewards) => {
    const ofBatch = deviation(scored(rewards.flat()));
    return rewards.map((group) => {
      const known = scored(group);
      const scale = spread === 'none' ? 1 : (spread === 'batch' ? ofBatch : deviation(known)) + epsilon;
      const baseline = groupMean(known);
      return group.map((reward) => advantageOf(reward, baseline, scale));
    });
  };
}

/** GRPO as verl computes it: a smaller epsilon, and a group of one keeps its reward. */
export const verlGrpo: Estimator = (rewards) =>
  rewards.flatMap((group) =>
    group.length === 1
      ? [group.map((reward) => advantageOf(reward, 0, 1 + 1e-6))]
      : grpo('group', 1e-6)([group]),
  );
