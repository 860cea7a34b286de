import { at, range } from './arrays.ts';
import type { Pullback, Value } from './graph.ts';
import { sumToShape, transpose } from './shape-ops.ts';

export interface GemmOptions {
  readonly transposeA?: boolean;
  readonly transposeB?: boolean;
  readonly scale?: number;
  /** Added to the product in the same kernel. */
  readonly plus?: Value | undefined;
}

/** scale · a · b + plus, for two matrices. Transposing costs nothing here. */
export function gemm(a: Value, b: Value, options: GemmOptions = {}): Value {
  const { transposeA = false, transposeB = false, scale = 1, plus } = options;
  const pullbacks: Pullback[] = [
    [
      a,
      (g) =>
        transposeA
          ? gemm(b, g, { transposeA: transposeB, transposeB: true, scale })
          : gemm(g, b, { transposeB: !transposeB, scale }),
    ],
    [
      b,
      (g) =>
        transposeB
          ? gemm(g, a, { transposeA: true, transposeB: transposeA, scale })
          : gemm(a, g, { transposeA: !transposeA, scale }),
    ],
  ];
  if (plus) pullbacks.push([plus, (g) => sumToShape(g, plus.shape)]);
  return a.graph.operation('Gemm', plus ? [a, b, plus] : [a, b], {
    shape: [at(a.shape, transposeA ? 1 : 0), at(b.shape, transposeB ? 0 : 1)],
    attributes: { transA: Number(transposeA), transB: Number(transposeB), alpha: { float: scale } },
    pullbacks: () => pullbacks,
  });
}

/** Swaps the last two axes. On wasm the runtime folds this into the product that reads it. */
export function swapLast(x: Value): Value {
  const rank = x.shape.length;
  return transpose(x, [...range(rank - 2), rank - 1, rank - 2]);
}

/** a [..., M, K] · b [..., K, N], with equal leading axes. */
export function matmul(a: Value, b: Value): Value {
  return a.graph.operation('MatMul', [a, b], {
    shape: [...a.shape.slice(0, -1), at(b.shape, -1)],
    pullbacks: () => [
      [a, (g) => matmul(g, swapLast(b))],
      [b, (g) => matmul(swapLast(a), g)],
    ],
  });
}

/** a [..., M, K] · bᵀ for b [..., N, K]. Its gradients need fewer transposes than `matmul` of `swapLast`. */
export function matmulTransposed(a: Value, b: Value): Value {
  return a.graph.withGradient(matmul(a, swapLast(b)), [
    [a, (g) => matmul(g, b)],
    [b, (g) => matmul(swapLast(g), a)],
  ]);
}
