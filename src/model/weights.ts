import { at, need, product } from '../graph/arrays.ts';
import type { Graph, Value } from '../graph/graph.ts';
import { gemm } from '../graph/ops.ts';
import { Random } from '../graph/random.ts';
import { type FloatTensor, floats } from '../graph/tensor.ts';
import { type ModelConfig, weightSpecs } from './config.ts';

/** A model's numbers, held once in ordinary memory. */
export interface BaseModel {
  readonly config: ModelConfig;
  readonly tensors: Readonly<Record<string, FloatTensor>>;
  /** If it has been given pictures: the pixels that a token past the vocabulary stands for. */
  readonly patchOf?: (token: number) => Float32Array;
}

/** How the decoder reaches its weights, so that it need not know which are frozen, adapted or trained. */
export interface Weights {
  tensor(name: string): Value;
  /** x [N, in] · Wᵀ + plus: [N, out]. */
  linear(x: Value, name: string, plus?: Value): Value;
}

export function plainWeights(tensor: (name: string) => Value): Weights {
  return { tensor, linear: (x, name, plus) => gemm(x, tensor(name), { transposeB: true, plus }) };
}

export function frozenWeights(graph: Graph, model: BaseModel): Weights {
  return plainWeights((name) => graph.weight(name, need(model.tensors, name)));
}

/** An untrained model: gains of 1, biases of 0, and matrices uniform with a standard deviation of `deviation`. */
export function randomModel(config: ModelConfig, seed: number, deviation = 0.02): BaseModel {
  const bound = deviation * Math.sqrt(3);
  const tensors = weightSpecs(config).map(({ name, shape }) => {
    const random = new Random(seed, 'weights', name);
    const data = new Float32Array(product(shape)).fill(name.endsWith('.bias') ? 0 : 1);
    if (shape.length > 1)
      for (let index = 0; index < data.length; index++) data[index] = (2 * random.uniform() - 1) * bound;
    return [name, floats(data, shape)] as const;
  });
  return { config, tensors: Object.fromEntries(tensors) };
}

/** Makes attention sharp enough, from the start, to tell tokens apart. */
const QUERY_GAIN = 4;

/**
 * Mimetic initialisation: in each layer, keys start equal to queries and the output projection is
 * the transpose of the values'. So attention starts by finding like tokens and copying them. From independent
 * weights, a model this small is very slow to learn to look a word up in its context.
 */
export function withMimeticAttention({ config, tensors }: BaseModel): BaseModel {
  const width = config.hidden_size;
  const changed = Object.entries(tensors).map(([name, tensor]) => {
    const twin = (module: string): Float32Array => need(tensors, name.replace(/[qko]_proj/, module)).data;
    if (/[qk]_proj/.test(name))
      return [
        name,
        floats(
          twin('q_proj').map((value) => QUERY_GAIN * value),
          tensor.shape,
        ),
      ] as const;
    if (!name.includes('o_proj')) return [name, tensor] as const;
    const transposed = twin('v_proj').map((_, index, all) =>
      at(all, (index % width) * width + Math.floor(index / width)),
    );
    return [name, floats(transposed, tensor.shape)] as const;
  });
  return { config, tensors: Object.fromEntries(changed) };
}
