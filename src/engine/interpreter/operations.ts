/** The ONNX operators that losses, scores and AdamW are made of, as work on tiles. */

import { at } from '../../graph/arrays.ts';
import type { Operation, Value } from '../../graph/graph.ts';
import { Elementwise } from '../kernel/elementwise-codes.ts';
import type { Machine } from '../kernel/kernels.ts';
import { asMatrix, type Tile } from './tile.ts';

/** Resizes `out` and fills it. `inputs` are the operation's, less those that only state sizes and axes. */
export type Step = (machine: Machine, out: Tile, inputs: readonly Tile[]) => void;

/** Gives undefined for a use of the operator that it cannot do. */
type Planner = (operation: Operation, result: Value) => Step | undefined;

function integersOf({ source }: Value): number[] {
  return source.kind === 'constant' ? Array.from(source.data as BigInt64Array, Number) : [];
}

const isLastAxis = ({ shape }: Value, axis: unknown): boolean => axis === -1 || axis === shape.length - 1;

/** Fills `out`, which has its shape already, from operands that broadcast to it. */
function spread({ kernels }: Machine, code: Elementwise, out: Tile, a: Tile, b = a, c = a): void {
  const { size } = out;
  // Without rows or columns to repeat, all is one long row, which wastes no lanes.
  const isFlat =
    (a.size === size || a.size === 1) &&
    (b.size === size || b.size === 1) &&
    (c.size === size || c.size === 1);
  kernels.elementwise(
    code,
    out.address,
    isFlat ? 1 : out.rows,
    isFlat ? size : out.columns,
    a.address,
    lineOf(a),
    (isFlat ? a.size : a.columns) > 1,
    b.address,
    lineOf(b),
    (isFlat ? b.size : b.columns) > 1,
    c.address,
    lineOf(c),
    (isFlat ? c.size : c.columns) > 1,
  );
}

const lineOf = ({ rows, columns }: Tile): number => (rows > 1 ? 4 * columns : 0);

function broadcast(a: number, b: number): number {
  if (a !== b && a !== 1 && b !== 1) throw new Error(`Cannot broadcast a size of ${a} with one of ${b}`);
  return a === 1 ? b : a;
}

function elementwise(code: Elementwise): Step {
  return (machine, out, inputs) => {
    const a = at(inputs, 0);
    const b = inputs[1] ?? a;
    const c = inputs[2] ?? a;
    out.resize(
      broadcast(broadcast(a.rows, b.rows), c.rows),
      broadcast(broadcast(a.columns, b.columns), c.columns),
    );
    spread(machine, code, out, a, b, c);
  };
}

/** `codes` are by the type of the last input. */
function byType(codes: Partial<Record<Value['type'], Elementwise>>): Planner {
  return ({ inputs }) => {
    const code = codes[at(inputs, -1).type];
    return code === undefined ? undefined : elementwise(code);
  };
}

const onFloats = (code: Elementwise): Planner => byType({ float32: code });

const cast: Planner = (operation, result) =>
  byType(
    result.type === 'float32'
      ? { bool: Elementwise.TruthToFloat }
      : result.type === 'int32'
        ? { float32: Elementwise.FloatToWhole }
        : {},
  )(operation, result);

/** The shape is fixed, or else it is that of the second input. */
const expand: Planner = (_operation, { shape }) => {
  const [rows, columns] = asMatrix(shape);
  return (machine, out, inputs) => {
    out.resize(inputs[1]?.rows ?? Number(rows), inputs[1]?.columns ?? Number(columns));
    spread(machine, Elementwise.Copy, out, at(inputs, 0));
  };
};

const reshape: Planner = (_operation, { shape }) => {
  const [rows, columns] = asMatrix(shape);
  if (typeof rows !== 'number' && typeof columns !== 'number') return undefined;
  return ({ heap }, out, inputs) => {
    const { start, size } = at(inputs, 0);
    const height = typeof rows === 'number' ? rows : size / Number(columns);
    out.resize(height, size / height);
    heap.wholes.copyWithin(out.start, start, start + size);
  };
};

/** Along the last axis, or over everything. */
function reduction(isTotal: boolean): Planner {
  return ({ inputs }, { type }) => {
    const [operand, axes] = [at(inputs, 0), integersOf(at(inputs, 1))];
    const isWhole = axes.length === operand.shape.length;
    if (type !== 'float32' || !(isWhole || isLastAxis(operand, axes[0]))) return undefined;
    return ({ kernels }, out, tiles) => {
      const x = at(tiles, 0);
      out.resize(isWhole ? 1 : x.rows, 1);
      kernels.reduceRows(out.address, x.address, out.rows, isWhole ? x.size : x.columns, isTotal);
    };
  };
}

const runningSum: Planner =
  () =>
  ({ heap }, out, inputs) => {
    const x = at(inputs, 0);
    out.resize(x.rows, x.columns);
    const { numbers } = heap;
    for (let cell = 0; cell < x.size; cell++) {
      const before = cell % x.columns === 0 ? 0 : at(numbers, out.start + cell - 1);
      numbers[out.start + cell] = before + at(numbers, x.start + cell);
    }
  };

const transpose: Planner = ({ attributes }) =>
  JSON.stringify(attributes.perm) !== '[1,0]'
    ? undefined
    : ({ kernels }, out, inputs) => {
        const x = at(inputs, 0);
        out.resize(x.columns, x.rows);
        kernels.transpose(out.address, x.address, x.rows, x.columns);
      };

/** Copies `count` columns of every row. */
function copyColumns({ heap }: Machine, out: Tile, to: number, x: Tile, from: number, count: number): void {
  for (let row = 0; row < x.rows; row++) {
    const start = x.start + row * x.columns + from;
    heap.wholes.copyWithin(out.start + row * out.columns + to, start, start + count);
  }
}

const slice: Planner = ({ inputs }) => {
  const [start = 0, end = 0, axis] = inputs.slice(1).flatMap(integersOf);
  if (!isLastAxis(at(inputs, 0), axis)) return undefined;
  return (machine, out, tiles) => {
    out.resize(at(tiles, 0).rows, end - start);
    copyColumns(machine, out, 0, at(tiles, 0), start, end - start);
  };
};

const concat: Planner = ({ attributes }, result) => {
  if (!isLastAxis(result, attributes.axis)) return undefined;
  return (machine, out, parts) => {
    out.resize(
      at(parts, 0).rows,
      parts.reduce((total, { columns }) => total + columns, 0),
    );
    let column = 0;
    for (const part of parts) {
      copyColumns(machine, out, column, part, 0, part.columns);
      column += part.columns;
    }
  };
};

/** Where in the heap the row lies that the `index`th of `rows` names. In a vector, each number is a row. */
function placeOf(wholes: Int32Array, table: Tile, width: number, rows: Tile, index: number): number {
  const row = at(wholes, rows.start + index);
  if (row < 0 || row * width >= table.size) throw new RangeError(`No row ${row} among ${table.size / width}`);
  return table.start + row * width;
}

const gather: Planner = ({ inputs }) => {
  if (at(inputs, 1).shape.length !== 1) return undefined;
  const isVector = at(inputs, 0).shape.length === 1;
  return ({ heap }, out, tiles) => {
    const [table, rows] = [at(tiles, 0), at(tiles, 1)];
    const width = isVector ? 1 : table.columns;
    out.resize(isVector ? 1 : rows.size, isVector ? rows.size : width);
    const { wholes } = heap;
    for (let index = 0, to = out.start; index < rows.size; index++) {
      const from = placeOf(wholes, table, width, rows, index);
      for (let cell = 0; cell < width; cell++) wholes[to++] = wholes[from + cell] ?? 0;
    }
  };
};

/** As `sumIntoRows` uses it: each update is added to its own column of the row that is named beside it. */
const scatter: Planner = ({ attributes }, { shape }) => {
  if (attributes.axis !== 0 || attributes.reduction !== 'add') return undefined;
  return (machine, out, tiles) => {
    const [table, rows, updates] = [at(tiles, 0), at(tiles, 1), at(tiles, 2)];
    const width = shape.length === 1 ? 1 : table.columns;
    out.resize(table.rows, table.columns);
    spread(machine, Elementwise.Copy, out, table);
    const { wholes, numbers } = machine.heap;
    for (let index = 0; index < updates.size; index++) {
      const to = placeOf(wholes, out, width, rows, index) + (index % width);
      numbers[to] = (numbers[to] ?? 0) + (numbers[updates.start + index] ?? 0);
    }
  };
};

export const PLANNERS: Readonly<Partial<Record<string, Planner>>> = {
  Add: byType({ float32: Elementwise.Add, int32: Elementwise.AddWhole }),
  Mul: byType({ float32: Elementwise.Mul, int32: Elementwise.MulWhole }),
  Sub: onFloats(Elementwise.Sub),
  Div: onFloats(Elementwise.Div),
  Min: onFloats(Elementwise.Min),
  Max: onFloats(Elementwise.Max),
  Neg: onFloats(Elementwise.Neg),
  Sqrt: onFloats(Elementwise.Sqrt),
  Exp: onFloats(Elementwise.Exp),
  Log: onFloats(Elementwise.Log),
  Less: onFloats(Elementwise.Less),
  LessOrEqual: onFloats(Elementwise.LessOrEqual),
  Equal: onFloats(Elementwise.Equal),
  Where: onFloats(Elementwise.Where),
  Cast: cast,
  Expand: expand,
  Reshape: reshape,
  ReduceSum: reduction(true),
  ReduceMax: reduction(false),
  CumSum: runningSum,
  Transpose: transpose,
  Slice: slice,
  Concat: concat,
  Gather: gather,
  ScatterElements: scatter,
};
