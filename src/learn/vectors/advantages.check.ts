import { type Estimator, grpo, type Rewards, verlGrpo } from '../advantages.ts';
import type { Checkers } from './checker.ts';

function advantagesBy(estimator: Estimator, rewards: Rewards): { advantages: number[][] } {
  return { advantages: estimator(rewards).map((group) => group.map(({ value }) => value)) };
}

export const ADVANTAGES: Checkers = {
  trl_grpo_advantage: {
    compute: ({ rewards, scale }: { rewards: Rewards; scale: 'group' | 'batch' | 'none' }) =>
      advantagesBy(grpo(scale), rewards),
  },
  verl_grpo_advantage: { compute: ({ rewards }: { rewards: Rewards }) => advantagesBy(verlGrpo, rewards) },
};
