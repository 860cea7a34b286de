/** Which step, and which model, a figure is from. Held-out figures are measured only now and then. */
import { recipeOf } from '../state/store.ts';
import type { Charted } from './charted.ts';

/** The step for a figure to name: its own, unless the run rests at that very step. */
export function stepToName(
  step: number | undefined,
  { history, playing }: Pick<Charted, 'history' | 'playing'>,
): number | undefined {
  return playing || step !== history.length - 1 ? step : undefined;
}

/** The bare base's value, if it was measured. With an imported adapter or an agent, step 0 is only the start. */
export function baseValue(
  { history: [first], experiment }: Pick<Charted, 'history' | 'experiment'>,
  metric: string,
): number | undefined {
  const isBare = !('adapter' in experiment.settings || recipeOf({ experiment }).agent);
  return (isBare ? first?.metrics : first?.base)?.[metric];
}
