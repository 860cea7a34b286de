/** Bare matrix products: the most that a step could hope for on this runtime. */
import { NONE, newMachine } from '../../src/engine/kernel/kernels.ts';
import type { Runtime } from '../../src/engine/runtime.ts';
import { range } from '../../src/graph/arrays.ts';
import { Graph } from '../../src/graph/graph.ts';
import { gemm } from '../../src/graph/ops.ts';
import { floats } from '../../src/graph/tensor.ts';

/** Large enough to hide the cost of a call, and small enough for the CPU's cache. */
const SIZE = 192;
const [ROUNDS, CALLS] = [15, 40];

async function gigaflops(multiply: () => unknown): Promise<number[]> {
  const rates = [];
  for (const _ of range(ROUNDS)) {
    const started = performance.now();
    for (const _call of range(CALLS)) await multiply();
    rates.push((2 * SIZE * SIZE * SIZE * CALLS) / (performance.now() - started) / 1e6);
  }
  return rates;
}

/** GFLOP/s in each round, for onnxruntime's product and for our kernel's. Uses the runtime up. */
export async function bareProducts(runtime: Runtime): Promise<{ onnxruntime: number[]; kernel: number[] }> {
  const matrix = floats(new Float32Array(SIZE * SIZE).fill(0.5), [SIZE, SIZE]);
  const program = await runtime.program('product', () => {
    const graph = new Graph();
    return { product: gemm(graph.input('x', matrix.shape), graph.weight('weight', matrix)) };
  });
  const onnxruntime = await gigaflops(() => program.run({ x: matrix }, []));
  await runtime.dispose();

  const { kernels, heap } = await newMachine();
  const [out, a, b] = [heap.store(matrix.data), heap.store(matrix.data), heap.store(matrix.data)];
  return {
    onnxruntime,
    kernel: await gigaflops(() => kernels.multiply(out, a, b, NONE, SIZE, SIZE, SIZE, false)),
  };
}
