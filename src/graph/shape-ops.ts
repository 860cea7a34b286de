/** Ops that move numbers without computing on them. */
import { at, range } from './arrays.ts';
import { type Operation, type Shape, staticSize, type Value } from './graph.ts';

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((dim, axis) => dim === b[axis]);
}

export function axisOf(x: Value, axis: number): number {
  return axis < 0 ? x.shape.length + axis : axis;
}

/** A constant wherever it can be: a `Shape` node would send part of a WebGPU graph to the CPU. */
function shapeOf(x: Value): Value {
  if (x.shape.every((dim) => typeof dim === 'number')) return x.graph.integers(x.shape);
  return x.graph.operation('Shape', [x], { shape: [x.shape.length], type: 'int64' });
}

/** Named sizes must keep their axis, except one, which the runtime infers. */
export function reshape(x: Value, shape: Shape): Value {
  if (sameShape(x.shape, shape)) return x;
  const target = shape.map((dim, axis) => (typeof dim === 'number' ? dim : dim === x.shape[axis] ? 0 : -1));
  if (target.filter((dim) => dim === -1).length > 1) {
    throw new Error(`Cannot reshape [${x.shape.join()}] to [${shape.join()}]: two sizes are unknown`);
  }
  return x.graph.operation('Reshape', [x, x.graph.integers(target)], {
    shape,
    pullbacks: () => [[x, (g) => reshape(g, x.shape)]],
  });
}

export function transpose(x: Value, order: readonly number[]): Value {
  const inverse = range(order.length).map((axis) => order.indexOf(axis));
  return x.graph.operation('Transpose', [x], {
    shape: order.map((axis) => at(x.shape, axis)),
    attributes: { perm: order },
    pullbacks: () => [[x, (g) => transpose(g, inverse)]],
  });
}

export function sum(x: Value, axes: readonly number[]): Value {
  const reduced = axes.map((axis) => axisOf(x, axis));
  return x.graph.operation('ReduceSum', [x, x.graph.integers(reduced)], {
    shape: x.shape.map((dim, axis) => (reduced.includes(axis) ? 1 : dim)),
    pullbacks: () => [[x, (g) => broadcastLike(g, x)]],
  });
}

/** Undoes broadcasting: adds up the axes along which `shape` was stretched. */
export function sumToShape(x: Value, shape: Shape): Value {
  if (sameShape(x.shape, shape)) return x;
  const added = x.shape.length - shape.length;
  const axes = range(x.shape.length).filter((axis) => (shape[axis - added] ?? 1) !== x.shape[axis]);
  return reshape(axes.length > 0 ? sum(x, axes) : x, shape);
}

export function broadcastLike(x: Value, like: Value): Value {
  if (sameShape(x.shape, like.shape)) return x;
  return x.graph.operation('Expand', [x, shapeOf(like)], {
    shape: like.shape,
    pullbacks: () => [[x, (g) => sumToShape(g, x.shape)]],
  });
}

export function zerosLike(x: Value): Value {
  return broadcastLike(x.graph.scalar(0), x);
}

export function slice(x: Value, axis: number, start: number, end: number): Value {
  const along = axisOf(x, axis);
  const size = staticSize(x.shape[along]);
  const { graph } = x;
  const padding = (from: number, to: number): Value[] =>
    from < to ? [zerosLike(slice(x, along, from, to))] : [];
  return graph.operation(
    'Slice',
    [x, graph.integers([start]), graph.integers([end]), graph.integers([along])],
    {
      shape: x.shape.with(along, end - start),
      pullbacks: () => [[x, (g) => concat([...padding(0, start), g, ...padding(end, size)], along)]],
    },
  );
}

/** One dispatch for all the parts. Keep them few: a WebGPU shader may bind only eight buffers. */
export function split(x: Value, axis: number, sizes: readonly number[]): Value[] {
  const along = axisOf(x, axis);
  const inputs = [x, x.graph.integers(sizes)];
  const operation: Operation = { type: 'Split', inputs, attributes: { axis: along }, outputs: [] };
  const inPlace = (g: Value, index: number): Value =>
    concat(operation.outputs.map(zerosLike).with(index, g), along);
  return sizes.map((size, index) =>
    x.graph.result(operation, {
      shape: x.shape.with(along, size),
      pullbacks: () => [[x, (g) => inPlace(g, index)]],
    }),
  );
}

export function concat(parts: readonly Value[], axis: number): Value {
  const first = at(parts, 0);
  if (parts.length === 1) return first;
  const along = axisOf(first, axis);
  const sizes = parts.map((part) => at(part.shape, along));
  const offset = (index: number): number =>
    sizes.slice(0, index).reduce<number>((a, b) => a + staticSize(b), 0);
  const total = sizes.every((size) => typeof size === 'number') ? offset(parts.length) : sizes.join('+');
  return first.graph.operation('Concat', parts, {
    shape: first.shape.with(along, total),
    attributes: { axis: along },
    pullbacks: () =>
      parts.map((part, index) => [part, (g) => slice(g, along, offset(index), offset(index + 1))]),
  });
}

/** Rows of `table` [M, ...rest] at int32 `rows` [...]: [..., ...rest]. */
export function gather(table: Value, rows: Value): Value {
  return table.graph.operation('Gather', [table, rows], {
    shape: [...rows.shape, ...table.shape.slice(1)],
    pullbacks: () => [[table, (g) => sumIntoRows(table, rows, g)]],
  });
}

/**
 * A table shaped as `like` [M, ...rest], in which each row is the sum of the `updates` [N, ...rest] that `rows`
 * [N] sends to it. It is the gradient of `gather`.
 */
export function sumIntoRows(like: Value, rows: Value, updates: Value): Value {
  const { graph } = like;
  // WebGPU's graph capture does not replay the copy with which ScatterElements starts (onnxruntime 1.31), so
  // results pile up from run to run. There is no copy if the zeros are computed for this node alone.
  const total = sum(updates, range(updates.shape.length));
  const zero = graph.operation('Mul', [total, graph.scalar(0)], { shape: total.shape });
  const column = reshape(rows, [at(rows.shape, 0), ...updates.shape.slice(1).map(() => 1)]);
  const inputs = [
    graph.operation('Expand', [zero, shapeOf(like)], { shape: like.shape }),
    broadcastLike(column, updates),
    updates,
  ];
  return graph.operation('ScatterElements', inputs, {
    shape: like.shape,
    attributes: { axis: 0, reduction: 'add' },
    pullbacks: () => [[updates, (g) => gather(g, rows)]],
  });
}
