/** Multiples of the learning rate, for steps that count from 1. */

/** 1 until `hold` of the run has passed, then a straight line down to `floor` at the last step. */
export function holdThenDecay(step: number, steps: number, hold: number, floor: number): number {
  const past = step / steps - hold;
  return past <= 0 ? 1 : 1 - (1 - floor) * Math.min(1, past / (1 - hold));
}

export function warmUp(step: number, steps: number): number {
  return Math.min(1, step / steps);
}
