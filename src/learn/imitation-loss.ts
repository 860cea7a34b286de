import { mul, neg } from '../graph/ops.ts';
import type { Loss } from '../model/loss.ts';

/** Cross-entropy on the model's tokens, each multiplied by its input `weight`. */
export const imitationLoss: Loss = {
  key: 'imitation',
  scalars: {},
  terms: (context) => ({ loss: neg(mul(context.policy.logp, context.perToken('weight'))) }),
};
