import { need } from '../../graph/arrays.ts';
import { gradients } from '../../graph/autodiff.ts';
import { Graph, type Outputs } from '../../graph/graph.ts';
import { add } from '../../graph/ops.ts';
import { flatSize, flattenValues } from '../../model/flat-layout.ts';
import type { Example, Loss } from '../../model/loss.ts';
import { frozenWeights } from '../../model/weights.ts';
import type { Adapter } from '../adapter-store.ts';
import type { Gradient } from '../executor.ts';
import { lossFeeds, lossTotals } from '../loss-graph.ts';
import { CARRY, type Resident } from '../runtime.ts';
import { parameterInputs, type Workbench } from '../workbench.ts';
import { microBatches, type RowShape, shapeKey } from './micro-batch.ts';
import { ancestorMask, predict } from './row-graph.ts';

const TERM = 'term:';

/** Adds one micro-batch's gradient and terms to those carried from the earlier ones. */
function gradientGraph({ model, tuning }: Workbench, shape: RowShape, loss: Loss): Outputs {
  const graph = new Graph();
  const parameters = parameterInputs(graph, tuning);
  const mask = ancestorMask(graph, shape);
  const policy = predict(model.config, tuning.weights(graph, parameters), shape, mask);
  const reference = predict(model.config, frozenWeights(graph, model), shape, mask);
  const totals = lossTotals(loss, shape, policy, reference);
  const flat = flattenValues(gradients(need(totals, 'loss'), Object.values(parameters)));
  const terms = Object.entries(totals).map(
    ([name, total]) => [CARRY + TERM + name, add(graph.input(TERM + name, [1]), total)] as const,
  );
  return {
    [`${CARRY}gradient`]: add(graph.input('gradient', [flatSize(tuning.specs)]), flat),
    ...Object.fromEntries(terms),
  };
}

/** Undefined if the model wrote no token in the batch. */
export async function computeGradient(
  bench: Workbench,
  { parameters }: Adapter,
  batch: readonly Example[],
  loss: Loss,
): Promise<Gradient | undefined> {
  const { shape, parts, nodes } = microBatches(
    bench,
    batch.map(({ episode }) => episode),
  );
  if (parts.length === 0) return undefined;
  bench.work.trained += nodes;
  const program = await bench.runtime.program(`gradient ${loss.key} ${shapeKey(shape)}`, () =>
    gradientGraph(bench, shape, loss),
  );
  program.clear();
  let results: Record<string, Resident> = {};
  for (const part of parts) {
    const feeds = { ...part.feeds, ...lossFeeds(loss, batch, part), parameters };
    results = await program.run(feeds, part === parts.at(-1) ? program.outputs : []);
  }
  const terms = program.outputs.filter((name) => name.startsWith(CARRY + TERM));
  return {
    vector: need(results, `${CARRY}gradient`),
    terms: Object.fromEntries(terms.map((name) => [name.slice((CARRY + TERM).length), need(results, name)])),
  };
}
