/** The safetensors format, for float32: a length, a JSON header, and the bytes. */
import { z } from 'zod';
import { product } from '../graph/arrays.ts';
import { bytesOf, type FloatTensor, floatsFromBytes } from '../graph/tensor.ts';
import { InputError, quoted } from './errors.ts';
import { checked, parseJson } from './json-file.ts';

const LENGTH_BYTES = 8;
const count = z.number().int().min(0);
const entrySchema = z.object({
  dtype: z.literal('F32'),
  shape: z.array(count).max(8),
  data_offsets: z.tuple([count, count]),
});

export function writeSafetensors(tensors: Readonly<Record<string, FloatTensor>>): Uint8Array {
  const header: Record<string, unknown> = { __metadata__: { format: 'pt' } };
  let size = 0;
  for (const [name, { data, shape }] of Object.entries(tensors)) {
    header[name] = { dtype: 'F32', shape, data_offsets: [size, size + data.byteLength] };
    size += data.byteLength;
  }
  const json = new TextEncoder().encode(JSON.stringify(header));
  const padded = Math.ceil(json.length / 8) * 8;
  const bytes = new Uint8Array(LENGTH_BYTES + padded + size);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(padded), true);
  bytes.fill(0x20, LENGTH_BYTES, LENGTH_BYTES + padded).set(json, LENGTH_BYTES);
  let offset = LENGTH_BYTES + padded;
  for (const { data } of Object.values(tensors)) {
    bytes.set(bytesOf(data), offset);
    offset += data.byteLength;
  }
  return bytes;
}

export function readSafetensors(file: string, bytes: Uint8Array): Record<string, FloatTensor> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = LENGTH_BYTES + (bytes.length < LENGTH_BYTES ? 0 : Number(view.getBigUint64(0, true)));
  if (start > bytes.length) throw new InputError(`${file} is cut short, or is not a safetensors file`);
  const header = parseJson(file, bytes.subarray(LENGTH_BYTES, start), z.record(z.string(), z.unknown()));
  let unclaimed = bytes.length - start;
  const entries = Object.entries(header).filter(([name]) => name !== '__metadata__');
  return Object.fromEntries(
    entries.map(([name, entry]) => {
      const { shape, data_offsets: offsets } = checked(`${file}: ${quoted(name)}`, entry, entrySchema);
      const data = bytes.subarray(start + offsets[0], start + offsets[1]);
      // Overlapping entries could otherwise make a small file claim any amount of memory.
      unclaimed -= data.length;
      if (data.length !== 4 * product(shape) || unclaimed < 0) {
        throw new InputError(`${file}: ${quoted(name)} has the wrong number of bytes`);
      }
      return [name, { data: floatsFromBytes(data), shape }];
    }),
  );
}
