/** Trainable tensors travel as one flat vector, so the optimiser is a handful of ops however many there are. */
import { product } from '../graph/arrays.ts';
import type { Value } from '../graph/graph.ts';
import { concat, reshape, slice } from '../graph/ops.ts';
import type { FloatTensor } from '../graph/tensor.ts';
import type { TensorSpec } from './config.ts';

export function flatSize(specs: readonly TensorSpec[]): number {
  return specs.reduce((total, { shape }) => total + product(shape), 0);
}

function cut<T>(
  specs: readonly TensorSpec[],
  part: (start: number, end: number, shape: readonly number[]) => T,
): Record<string, T> {
  let end = 0;
  return Object.fromEntries(
    specs.map(({ name, shape }) => {
      const start = end;
      end += product(shape);
      return [name, part(start, end, shape)];
    }),
  );
}

/** Views, not copies. */
export function unflatten(specs: readonly TensorSpec[], flat: Float32Array): Record<string, FloatTensor> {
  return cut(specs, (start, end, shape) => ({ data: flat.subarray(start, end), shape }));
}

export function flatten(
  specs: readonly TensorSpec[],
  valuesOf: (spec: TensorSpec) => ArrayLike<number>,
): Float32Array {
  const flat = new Float32Array(flatSize(specs));
  for (const [name, view] of Object.entries(unflatten(specs, flat))) {
    view.data.set(valuesOf({ name, shape: view.shape }));
  }
  return flat;
}

export function unflattenValue(specs: readonly TensorSpec[], flat: Value): Record<string, Value> {
  return cut(specs, (start, end, shape) => reshape(slice(flat, 0, start, end), shape));
}

export function flattenValues(parts: readonly Value[]): Value {
  return concat(
    parts.map((part) => reshape(part, [product(part.shape.map(Number))])),
    0,
  );
}
