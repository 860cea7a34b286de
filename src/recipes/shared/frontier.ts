/** A challenger with an adapter of its own, which is paid for what the solver gets right half the time. */
import type { Term } from '../../learn/rewards.ts';
import type { Group } from '../rollout.ts';
import { challengerSettings } from './hyperparameters.ts';
import { solveRate } from './rewards.ts';

export const learnerSettings = {
  'challenger.lr': challengerSettings['challenger.lr'],
  'challenger.kl': challengerSettings['challenger.kl'],
  'challenger.frozen': challengerSettings['challenger.frozen'],
};

/** 1 at a solve rate of a half, and 0 at either end or if nobody attempted it. */
export const frontierOf = (group: Group): number =>
  group.attempts.length === 0 ? 0 : 1 - 2 * Math.abs(solveRate(group) - 0.5);

export const frontierReward = (group: Group): Term[] => [
  { name: group.attempts.length === 0 ? 'no fair problem' : 'near the frontier', value: frontierOf(group) },
];
