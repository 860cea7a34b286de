/** Quantities of a next-token distribution. Each takes [N, vocabulary]. */
import { range } from '../graph/arrays.ts';
import { staticSize, type Value } from '../graph/graph.ts';
import { atMost, cast, exp, maximum, mul, neg, rowMax, rowSum, sub, where } from '../graph/ops.ts';
import { floats } from '../graph/tensor.ts';

/** Below this a probability is zero in float32. Flooring there keeps 0 · −∞ from becoming NaN. */
const LOG_ZERO = -1e4;

/** [N, 1], in nats. */
export function entropy(logProbabilities: Value): Value {
  const floored = maximum(logProbabilities, LOG_ZERO);
  return neg(rowSum(mul(exp(floored), floored)));
}

/** KL(p ‖ q), summed over the whole vocabulary: [N, 1]. */
export function exactKl(logP: Value, logQ: Value): Value {
  const floored = maximum(logP, LOG_ZERO);
  return rowSum(mul(exp(floored), sub(floored, maximum(logQ, LOG_ZERO))));
}

/** 0, 1, 2, … as floats [vocabulary]. Token ids stay floats in graphs: `ArgMax` gives int64, which leaves the GPU. */
export function tokenIds(x: Value): Value {
  return x.graph.constant(floats(range(staticSize(x.shape.at(-1)))));
}

/** The first token with the highest score: [N, 1]. */
export function likeliestToken(scores: Value): Value {
  const last = staticSize(scores.shape.at(-1)) - 1;
  return sub(last, rowMax(mul(cast(atMost(rowMax(scores), scores), 'float32'), sub(last, tokenIds(scores)))));
}

/** The score of the one token in each row at which `isChosen` holds: [N, 1]. */
export function scoreOf(scores: Value, isChosen: Value): Value {
  return rowSum(where(isChosen, scores, 0));
}
