/** What several of these recipes say and set alike. */
import type { Control } from '../../claim.ts';
import { verifiedDefaults } from '../../shared/hyperparameters.ts';
import type { Tuned } from '../../tuning.ts';

export const SELF_REWARDING: Control = { title: 'Self-Rewarding', settings: { recipe: 'self-rewarding' } };

export const ONLINE_PAIRS =
  'Each step makes fresh pairs and takes one update on them, with the base as the reference. The paper trains in a few long rounds.';

/** Each reply is also read by a judge, so a step holds fewer of them than usual. */
export const judgedDefaults = (tuned: Tuned) => ({ ...verifiedDefaults(tuned), problems: 16, groupSize: 4 });
