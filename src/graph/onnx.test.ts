import { InferenceSession, Tensor } from 'onnxruntime-web';
import { expect, it } from 'vitest';
import { evaluate } from '../testing/graphs.ts';
import { mapValues, range } from './arrays.ts';
import { Graph } from './graph.ts';
import { readOnnxWeights } from './onnx-read.ts';
import { writeOnnx } from './onnx-write.ts';
import { exp, gemm, neg, stopGradient } from './ops.ts';
import { floats } from './tensor.ts';

const WEIGHT = floats([1, 2, 3, 4, 5, 6], [2, 3]);

function layer() {
  const graph = new Graph();
  exp(graph.weight('unused', floats([9], [1])));
  return { y: gemm(graph.input('x', ['rows', 2]), graph.weight('wéight', WEIGHT), { scale: 0.5 }) };
}

it.each(['embedded', 'inputs'] as const)(
  'writes a model that onnxruntime runs, with weights %s',
  async (placement) => {
    const compiled = await InferenceSession.create(writeOnnx(layer(), placement));
    const feeds = { x: floats([1, 0, 2, -2], [2, 2]), ...(placement === 'inputs' ? { wéight: WEIGHT } : {}) };
    expect([...compiled.inputNames].sort()).toEqual(Object.keys(feeds).sort());
    const { y } = await compiled.run(
      mapValues(feeds, ({ data, shape }) => new Tensor('float32', data, shape)),
    );
    expect([y?.dims, y?.data]).toEqual([[2, 3], Float32Array.of(0.5, 1, 1.5, -3, -3, -3)]);
    await compiled.release();
  },
);

it('can output an input, a constant, and one value under several names', async () => {
  const graph = new Graph();
  const x = graph.input('x', [1]);
  const y = neg(x);
  const got = await evaluate(
    { echo: x, two: graph.scalar(2), a: y, b: y, c: stopGradient(y) },
    { x: floats([3]) },
  );
  expect(got).toEqual({ echo: [3], two: [2], a: [-3], b: [-3], c: [-3] });
});

it('reads back the weights that the outputs need, wherever the bytes are aligned', () => {
  const shifted = Uint8Array.of(0, ...writeOnnx(layer())).subarray(1);
  expect(readOnnxWeights(shifted)).toEqual(new Map([['wéight', WEIGHT]]));
});

it('refuses a file that is cut anywhere in its graph', () => {
  const bytes = writeOnnx(layer());
  const opsetBytes = 6;
  for (const length of range(bytes.length - opsetBytes))
    expect(() => readOnnxWeights(bytes.slice(0, length)), `${length} bytes`).toThrow(Error);
});

it('refuses a file whose weights are elsewhere', () => {
  expect(() => readOnnxWeights(writeOnnx(layer(), 'external'))).toThrow(
    '"wéight" has the wrong number of bytes',
  );
  expect(() => readOnnxWeights(writeOnnx(layer(), 'inputs'))).toThrow('no float32 weights');
});
