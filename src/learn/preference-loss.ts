/**
 * Losses on a chosen and a rejected reply: −log σ(margin). A batch may be cut anywhere, so no graph holds both of a
 * pair. Instead the margin is found first, and each reply is imitated with the weight that gives the same gradient.
 */
import { portableExp, portableLog } from '../graph/portable-math.ts';
import type { Episode } from '../model/episode.ts';
import type { Example } from '../model/loss.ts';
import { mean, shareOf } from './statistics.ts';

export const sigmoid = (x: number): number => 1 / (1 + portableExp(-x));

/** One reply, with its total log-probability now and under the reference. */
export interface Side {
  readonly episode: Episode;
  readonly tokens: number;
  readonly logp: number;
  readonly referenceLogp: number;
}

/** A reply's implicit reward, and its derivative by the reply's log-probability. */
export interface PreferenceObjective {
  reward(this: void, side: Side): number;
  slope(this: void, side: Side): number;
  /** By how much the chosen reply's reward should lead. */
  readonly lead: number;
}

/** DPO (arXiv 2305.18290) */
export const dpo = (beta: number): PreferenceObjective => ({
  reward: ({ logp, referenceLogp }) => beta * (logp - referenceLogp),
  slope: () => beta,
  lead: 0,
});

/** SimPO (arXiv 2405.14734), which needs no reference, and is fair to long replies. */
export const simpo = (beta: number, lead: number): PreferenceObjective => ({
  reward: ({ logp, tokens }) => (beta * logp) / tokens,
  slope: ({ tokens }) => beta / tokens,
  lead,
});

export interface PreferenceBatch {
  /** For `imitationLoss`. */
  readonly examples: Example[];
  /** The mean over pairs. */
  readonly loss: number;
  /** The share of pairs whose chosen reply already has the higher reward. */
  readonly accuracy: number;
}

export function preferenceBatch(
  pairs: readonly (readonly [chosen: Side, rejected: Side])[],
  { reward, slope, lead }: PreferenceObjective,
): PreferenceBatch {
  const margins = pairs.map(([chosen, rejected]) => reward(chosen) - reward(rejected) - lead);
  const examples = pairs.flatMap(([chosen, rejected], index) => {
    const pull = sigmoid(-(margins[index] ?? 0)) / pairs.length;
    return [
      { episode: chosen.episode, inputs: { weight: pull * slope(chosen) } },
      { episode: rejected.episode, inputs: { weight: -pull * slope(rejected) } },
    ];
  });
  return {
    examples,
    // Written so that a large margin of either sign cannot overflow.
    loss: mean(
      margins.map((margin) => Math.max(0, -margin) + portableLog(1 + portableExp(-Math.abs(margin)))),
    ),
    accuracy: shareOf(margins, (margin) => margin + lead > 0),
  };
}
