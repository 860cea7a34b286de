import { PbfReader } from 'pbf';
import { product } from './arrays.ts';
import * as onnx from './onnx-schema.ts';
import { type FloatTensor, floatsFromBytes } from './tensor.ts';

interface Initializer {
  name: string;
  type: number;
  shape: number[];
  bytes: Uint8Array;
}

function readInitializerField(field: number, tensor: Initializer, reader: PbfReader): void {
  if (field === onnx.TENSOR.dims) reader.readPackedVarint(tensor.shape);
  else if (field === onnx.TENSOR.type) tensor.type = reader.readVarint();
  else if (field === onnx.TENSOR.name) tensor.name = reader.readString();
  else if (field === onnx.TENSOR.rawData) tensor.bytes = reader.readBytes();
}

/** A length that points past the end would otherwise send the reader through gigabytes of nothing. */
function readWhole<T>(
  reader: PbfReader,
  readField: (field: number, into: T, reader: PbfReader) => void,
  into: T,
): T {
  const end = reader.readVarint() + reader.pos;
  if (end > reader.length) throw new Error('it is cut short');
  return reader.readFields(readField, into, end);
}

function readGraphField(field: number, found: Initializer[], reader: PbfReader): void {
  if (field !== onnx.GRAPH.initializer) return;
  found.push(
    readWhole(reader, readInitializerField, { name: '', type: 0, shape: [], bytes: new Uint8Array() }),
  );
}

/** The float32 initializers of an ONNX model, by name. Throws if the bytes are not a model that has any. */
export function readOnnxWeights(bytes: Uint8Array): Map<string, FloatTensor> {
  const found: Initializer[] = [];
  new PbfReader(bytes).readFields((field, _, reader) => {
    if (field === onnx.MODEL.graph) readWhole(reader, readGraphField, found);
  }, undefined);
  const weights = new Map<string, FloatTensor>();
  for (const { name, type, shape, bytes: raw } of found) {
    if (type !== onnx.ONNX_TYPES.float32) continue;
    if (raw.length !== 4 * product(shape)) throw new Error(`tensor "${name}" has the wrong number of bytes`);
    weights.set(name, { data: floatsFromBytes(raw), shape });
  }
  if (weights.size === 0) throw new Error('it holds no float32 weights');
  return weights;
}
