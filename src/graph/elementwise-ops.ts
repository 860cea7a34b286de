/** Arithmetic and comparison, with NumPy's broadcasting. A plain number may stand for either operand. */
import { at } from './arrays.ts';
import type { DataType, Shape, Value } from './graph.ts';
import { ONNX_TYPES } from './onnx-schema.ts';
import { sumToShape } from './shape-ops.ts';

export type Operand = Value | number;
type Pull = (gradient: Value) => Value;

function broadcast(shapes: readonly Shape[]): Shape {
  const rank = Math.max(...shapes.map((shape) => shape.length));
  return Array.from({ length: rank }, (_, axis) => {
    const dims = new Set(
      shapes.map((shape) => shape[axis - rank + shape.length] ?? 1).filter((dim) => dim !== 1),
    );
    if (dims.size > 1)
      throw new Error(`Cannot broadcast ${shapes.map((shape) => `[${shape.join()}]`).join(' with ')}`);
    return [...dims][0] ?? 1;
  });
}

function asValues(operands: readonly Operand[]): Value[] {
  const values = operands.filter((operand) => typeof operand !== 'number');
  const type = values.find((value) => value.type !== 'bool')?.type ?? 'float32';
  return operands.map((operand) =>
    typeof operand === 'number' ? at(values, 0).graph.scalar(operand, type) : operand,
  );
}

/** `pulls` gives one rule for each operand, at the result's shape; null where no gradient flows. */
function elementwise(
  op: string,
  operands: readonly Operand[],
  pulls: (result: Value) => readonly (Pull | null)[],
  type?: DataType,
): Value {
  const inputs = asValues(operands);
  return at(inputs, 0).graph.operation(op, inputs, {
    shape: broadcast(inputs.map((input) => input.shape)),
    type: type ?? at(inputs, -1).type,
    pullbacks: (result) =>
      pulls(result).flatMap((pull, index) => {
        const input = at(inputs, index);
        return pull ? [[input, (g: Value) => sumToShape(pull(g), input.shape)] as const] : [];
      }),
  });
}

const same: Pull = (g) => g;

export const add = (a: Operand, b: Operand): Value => elementwise('Add', [a, b], () => [same, same]);
export const sub = (a: Operand, b: Operand): Value => elementwise('Sub', [a, b], () => [same, neg]);
export const mul = (a: Operand, b: Operand): Value =>
  elementwise('Mul', [a, b], () => [(g) => mul(g, b), (g) => mul(g, a)]);
export const div = (a: Operand, b: Operand): Value =>
  elementwise('Div', [a, b], (y) => [(g) => div(g, b), (g) => neg(div(mul(g, y), b))]);

export const neg = (x: Value): Value => elementwise('Neg', [x], () => [neg]);
export const exp = (x: Value): Value => elementwise('Exp', [x], (y) => [(g) => mul(g, y)]);
export const log = (x: Value): Value => elementwise('Log', [x], () => [(g) => div(g, x)]);
export const sqrt = (x: Value): Value => elementwise('Sqrt', [x], (y) => [(g) => div(g, mul(y, 2))]);
export const sigmoid = (x: Value): Value =>
  elementwise('Sigmoid', [x], (y) => [(g) => mul(g, sub(y, mul(y, y)))]);

const comparison =
  (op: string) =>
  (a: Operand, b: Operand): Value =>
    elementwise(op, [a, b], () => [], 'bool');
export const less = comparison('Less');
export const atMost = comparison('LessOrEqual');
export const equal = comparison('Equal');

export function where(condition: Value, yes: Operand, no: Operand): Value {
  return elementwise('Where', [condition, yes, no], () => [
    null,
    (g) => where(condition, g, 0),
    (g) => where(condition, 0, g),
  ]);
}

/** At a tie the whole gradient goes to `a`, so clipping at exactly the bound still learns. */
export const minimum = (a: Operand, b: Operand): Value =>
  elementwise('Min', [a, b], () => [(g) => where(atMost(a, b), g, 0), (g) => where(atMost(a, b), 0, g)]);
export const maximum = (a: Operand, b: Operand): Value =>
  elementwise('Max', [a, b], () => [(g) => where(atMost(b, a), g, 0), (g) => where(atMost(b, a), 0, g)]);
export const clip = (x: Value, low: Operand, high: Operand): Value => minimum(maximum(x, low), high);

export function cast(x: Value, type: DataType): Value {
  return x.graph.operation('Cast', [x], { shape: x.shape, type, attributes: { to: ONNX_TYPES[type] } });
}

export function stopGradient(x: Value): Value {
  return x.graph.withGradient(x, []);
}
