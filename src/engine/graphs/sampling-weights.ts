/** A small model samples through weights that were merged once for each update, not once for each token. */
import { at, need, range } from '../../graph/arrays.ts';
import { Graph, type Outputs, staticSize } from '../../graph/graph.ts';
import { concat, gemm, split } from '../../graph/ops.ts';
import { layerWeight, QUERY_KEY_VALUE } from '../../model/config.ts';
import { isSmall } from '../../model/tuning.ts';
import { frozenWeights, plainWeights, type Weights } from '../../model/weights.ts';
import type { Adapter } from '../adapter-store.ts';
import type { Feeds } from '../runtime.ts';
import { parameterInputs, type Workbench } from '../workbench.ts';

const fusedName = (names: readonly string[]): string => `merged ${names.join('+')}`;

/** The weights that each merged matrix stacks: a layer's query, key and value make one product. */
function stacks({ model, tuning }: Workbench): string[][] {
  const fused = range(model.config.num_hidden_layers).map((layer) =>
    QUERY_KEY_VALUE.map((module) => layerWeight(layer, module)),
  );
  const single = tuning.targets.filter(({ name }) => !fused.flat().includes(name));
  return [...fused, ...single.map(({ name }) => [name])];
}

function mergeGraph(bench: Workbench): Outputs {
  const graph = new Graph();
  const parameters = parameterInputs(graph, bench.tuning);
  const merged = (name: string) => bench.tuning.merged(graph, parameters, name);
  return Object.fromEntries(stacks(bench).map((names) => [fusedName(names), concat(names.map(merged), 0)]));
}

/** The weights of a sampling graph, whose inputs `samplingFeeds` fills. */
export function samplingWeights(graph: Graph, { model, tuning }: Workbench): Weights {
  if (!isSmall(model)) return tuning.weights(graph, parameterInputs(graph, tuning));
  const shapes = Object.fromEntries(tuning.targets.map(({ name, shape }) => [name, shape]));
  const frozen = frozenWeights(graph, model);
  return {
    ...plainWeights((name) =>
      name in shapes ? graph.input(fusedName([name]), need(shapes, name)) : frozen.tensor(name),
    ),
    linears(x, names) {
      const heights = names.map((name) => at(need(shapes, name), 0));
      const stacked = graph.input(fusedName(names), [
        heights.reduce((a, b) => a + b),
        staticSize(x.shape[1]),
      ]);
      return split(gemm(x, stacked, { transposeB: true }), 1, heights);
    },
  };
}

export async function samplingFeeds(bench: Workbench, adapter: Adapter): Promise<Feeds> {
  const { parameters } = adapter;
  if (!isSmall(bench.model)) return { parameters };
  return bench.adapters.derive(adapter, async () => {
    const merge = await bench.runtime.program('merge', () => mergeGraph(bench));
    return merge.run({ parameters }, stacks(bench).map(fusedName));
  });
}
