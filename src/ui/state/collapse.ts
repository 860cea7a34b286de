import type { StepRecord } from '../../run/record.ts';
import { measured, type Point } from '../charts/series.ts';

/** Several times the error of an evaluation, and more than the dips of a healthy run. */
const FALL = 0.2;

/** The best evaluation, if the latest is far below it and also worse than the base. */
export function peakBeforeCollapse(history: readonly StepRecord[]): Point | undefined {
  const evaluations = measured(history, 'eval/greedy');
  const [base, latest] = [evaluations[0], evaluations.at(-1)];
  if (!base || !latest || latest.value >= base.value) return undefined;
  const best = evaluations.reduce((a, b) => (b.value > a.value ? b : a));
  return latest.value < best.value - FALL ? best : undefined;
}
