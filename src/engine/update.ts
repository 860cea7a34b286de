import { type AdamSettings, adamInput, adamStep } from '../graph/adamw.ts';
import { at, need } from '../graph/arrays.ts';
import { Graph } from '../graph/graph.ts';
import { NonFiniteError } from '../model/errors.ts';
import { flatSize } from '../model/flat-layout.ts';
import type { UpdateResult } from '../model/policy.ts';
import type { Gradient } from './executor.ts';
import type { Workbench } from './workbench.ts';

/** Takes one optimiser step, and keeps it only if every number in it is finite. */
export async function applyGradient(
  { runtime, adapters, tuning }: Workbench,
  name: string,
  gradient: Gradient,
  settings: AdamSettings,
): Promise<UpdateResult> {
  const { parameters, mean, variance, updates } = adapters.get(name);
  const adam = await runtime.program('adam', () => adamStep(new Graph(), flatSize(tuning.specs)));
  const feeds = {
    parameters,
    mean,
    variance,
    gradient: gradient.vector,
    settings: adamInput(settings, updates + 1),
  };
  const next = await adam.run(feeds, adam.outputs);

  const read = await runtime.download([need(next, 'norms'), ...Object.values(gradient.terms)]);
  if (!read.every((values) => values.every(Number.isFinite))) {
    throw new NonFiniteError(`The update of the ${name} overflowed, so it was not applied`);
  }
  adapters.set(name, {
    parameters: need(next, 'newParameters'),
    mean: need(next, 'newMean'),
    variance: need(next, 'newVariance'),
    updates: updates + 1,
  });
  const terms = Object.keys(gradient.terms).map((term, index) => [term, at(at(read, index + 1), 0)] as const);
  return { terms: Object.fromEntries(terms), gradientNorm: at(at(read, 0), 0) };
}
