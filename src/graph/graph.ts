import type { FloatTensor, HostTensor } from './tensor.ts';

export type DataType = 'float32' | 'int32' | 'int64' | 'bool';

/** A size, or the name of one that is known only when the graph runs. */
export type Dim = number | string;
export type Shape = readonly Dim[];

/** ONNX tells integer attributes from float ones, and JavaScript does not: a bare number is an integer. */
export type Attribute = number | string | readonly number[] | { readonly float: number };

export interface Operation {
  /** An ONNX operator, or `Name@domain` for one of a runtime's own. */
  readonly type: string;
  readonly inputs: readonly Value[];
  readonly attributes: Readonly<Record<string, Attribute>>;
  readonly outputs: Value[];
}

export type Source =
  | { readonly kind: 'input' }
  | { readonly kind: 'absent' }
  /** Fixed for the life of a compiled graph, and too large to copy on every run. */
  | { readonly kind: 'weight'; readonly tensor: FloatTensor }
  | { readonly kind: 'constant'; readonly data: Float32Array | Int32Array | BigInt64Array }
  | { readonly kind: 'operation'; readonly operation: Operation };

/** Turns the gradient of a value into its contribution to the gradient of one input. */
export type Pullback = readonly [input: Value, pull: (gradient: Value) => Value];

export interface Value {
  readonly graph: Graph;
  /** Order of creation, which is a topological order. */
  readonly id: number;
  readonly name: string;
  readonly type: DataType;
  readonly shape: Shape;
  readonly source: Source;
  /** Empty where no gradient flows. */
  readonly pullbacks: readonly Pullback[];
}

export interface OperationSpec {
  readonly shape: Shape;
  readonly type?: DataType;
  readonly attributes?: Readonly<Record<string, Attribute>>;
  readonly pullbacks?: (result: Value) => readonly Pullback[];
}

/** A computation under construction. Ops add values to it; `writeOnnx` keeps those that outputs need. */
export class Graph {
  private count = 0;
  private readonly leaves = new Map<string, Value>();

  /** Asking twice for one name gives the same input, so builders can declare what they read. */
  input(name: string, shape: Shape, type: DataType = 'float32'): Value {
    return this.leaf(name, name, type, shape, { kind: 'input' });
  }

  weight(name: string, tensor: FloatTensor): Value {
    return this.leaf(name, name, 'float32', tensor.shape, { kind: 'weight', tensor });
  }

  constant({ data, shape }: HostTensor): Value {
    const type = data instanceof Int32Array ? 'int32' : 'float32';
    return this.create(undefined, type, shape, { kind: 'constant', data });
  }

  scalar(value: number, type: DataType = 'float32'): Value {
    const data = type === 'int32' ? Int32Array.of(value) : Float32Array.of(value);
    return this.leaf(`${type} ${value}`, undefined, type, [], { kind: 'constant', data });
  }

  /** Holds the place of an optional input that is not given. */
  absent(): Value {
    return this.leaf('', '', 'float32', [], { kind: 'absent' });
  }

  /** Sizes and axes, which ONNX wants as int64. */
  integers(values: readonly number[]): Value {
    const data = BigInt64Array.from(values, BigInt);
    return this.leaf(`int64 ${values.join()}`, undefined, 'int64', [values.length], {
      kind: 'constant',
      data,
    });
  }

  operation(type: string, inputs: readonly Value[], spec: OperationSpec): Value {
    const operation: Operation = { type, inputs, attributes: spec.attributes ?? {}, outputs: [] };
    return this.result(operation, spec);
  }

  /** Adds an output to an operation; only `Split` has more than one. */
  result(operation: Operation, spec: OperationSpec): Value {
    const type = spec.type ?? operation.inputs[0]?.type ?? 'float32';
    const pullbacks: Pullback[] = [];
    const value = this.create(undefined, type, spec.shape, { kind: 'operation', operation }, pullbacks);
    operation.outputs.push(value);
    if (type === 'float32') pullbacks.push(...(spec.pullbacks?.(value) ?? []));
    return value;
  }

  /** The same numbers under another rule of differentiation. It adds nothing to the ONNX graph. */
  withGradient(value: Value, pullbacks: readonly Pullback[]): Value {
    return this.create(value.name, value.type, value.shape, value.source, pullbacks);
  }

  private leaf(key: string, name: string | undefined, type: DataType, shape: Shape, source: Source): Value {
    const value = this.leaves.get(key) ?? this.create(name, type, shape, source);
    this.leaves.set(key, value);
    return value;
  }

  private create(
    name: string | undefined,
    type: DataType,
    shape: Shape,
    source: Source,
    pullbacks: readonly Pullback[] = [],
  ): Value {
    const id = this.count++;
    return { graph: this, id, name: name ?? `t${id}`, type, shape, source, pullbacks };
  }
}

export type Outputs = Readonly<Record<string, Value>>;

/** Every value that the outputs depend on, each after its inputs. */
export function dependencies(outputs: Outputs): Value[] {
  const found = new Map<string, Value>();
  const pending = Object.values(outputs);
  for (let value = pending.pop(); value; value = pending.pop()) {
    const { source, name } = value;
    if (found.has(name)) continue;
    const produced = source.kind === 'operation' ? source.operation : undefined;
    // `withGradient` aliases come later than the value that they stand for; order by the original.
    found.set(name, produced?.outputs.find((output) => output.name === name) ?? value);
    if (produced) pending.push(...produced.inputs);
  }
  const rank = (value: Value): number => (value.source.kind === 'operation' ? value.id : -1);
  return [...found.values()].sort((a, b) => rank(a) - rank(b) || a.id - b.id);
}

export function staticSize(dim: Dim | undefined): number {
  if (typeof dim !== 'number') throw new Error(`Expected a fixed size, found "${dim}"`);
  return dim;
}
