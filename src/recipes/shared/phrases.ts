/** What the descriptions of several recipes have in common. */

export const FROM_GENERATOR = { propose: "The task's generator", solve: 'Several attempts' };

/** The hooks that a step lacks if no attempt in it is given an advantage. */
export const NO_ADVANTAGES = ['reward', 'keep', 'advantages'] as const;

export const STRONG_KL = 'The KL penalty is exact, and much stronger.';

export const BY_FINISHING =
  'The base cannot be told to rewrite a problem, so it is given the first half and writes a new ending.';

export const ONE_BASE =
  'The models are adapters on one base, so they share its mistakes; different models would not.';

export const DECAYING_RATE =
  "By default the learning rate falls in the run's second half; the authors keep it constant.";
