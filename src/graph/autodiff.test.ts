import { describe, expect, it } from 'vitest';
import { evaluate, withCompiled } from '../testing/graphs.ts';
import { dot, randomTensor, worstError } from '../testing/numbers.ts';
import { OP_CASES, type OpCase, SIZES } from '../testing/op-cases.ts';
import { at, need, range } from './arrays.ts';
import { gradients } from './autodiff.ts';
import { Graph, type Shape, type Value } from './graph.ts';
import * as ops from './ops.ts';
import { floats } from './tensor.ts';

const STEP = 2 ** -9;
const sizesOf = (shape: Shape): number[] =>
  shape.map((dim) => (typeof dim === 'number' ? dim : need(SIZES, dim)));

/** The gradient of Σ weight · result for random weights, by autodiff and by central differences. */
async function bothGradients({ shapes, build, positive }: OpCase) {
  const graph = new Graph();
  const inputs = shapes.map((shape, index) => graph.input(`x${index}`, shape));
  const tensors = shapes.map((shape, index) =>
    randomTensor(`input ${index}`, sizesOf(shape), positive ? 0.5 : -1, positive ? 2 : 1),
  );
  const result = build(...(inputs as [Value, Value, Value]));
  const objective = ops.mul(result, graph.input('weight', result.shape));
  const slopes = gradients(objective, inputs).map((slope) => ops.reshape(slope, ['flat']));
  const feeds = Object.fromEntries(tensors.map((tensor, index) => [`x${index}`, tensor]));

  return withCompiled({ result, slope: ops.concat(slopes, 0) }, async (run) => {
    const weights = randomTensor('weights', sizesOf(result.shape));
    const { slope } = await run({ ...feeds, weight: weights });
    const differences: number[] = [];
    for (const [input, { data, shape }] of tensors.entries()) {
      for (const index of range(data.length)) {
        const moved = async (by: number): Promise<number> => {
          const changed = floats(data.with(index, at(data, index) + by), shape);
          return dot((await run({ ...feeds, [`x${input}`]: changed })).result, weights.data);
        };
        differences.push(((await moved(STEP)) - (await moved(-STEP))) / (2 * STEP));
      }
    }
    return { slope, differences };
  });
}

describe.each(Object.entries(OP_CASES))('the gradient of %s', (_, cases) => {
  it.each(cases)('matches finite differences on $shapes (%#)', async (each) => {
    const { slope, differences } = await bothGradients(each);
    expect(differences.some((value) => value !== 0)).toBe(true);
    expect(worstError(slope, differences)).toBeLessThan(5e-4);
  });
});

const X = [3, -1.5, 4, 0];
const indicator = (condition: Value): Value => ops.cast(condition, 'float32');
/** Ops that pass no gradient on, and what they make of X. */
const OPAQUE: Partial<Record<keyof typeof ops, [(x: Value) => Value, number[]]>> = {
  less: [(x) => indicator(ops.less(x, 3)), [0, 1, 0, 1]],
  atMost: [(x) => indicator(ops.atMost(x, 3)), [1, 1, 0, 1]],
  equal: [(x) => indicator(ops.equal(x, 3)), [1, 0, 0, 0]],
  cast: [(x) => ops.cast(ops.cast(x, 'int32'), 'float32'), [3, -1, 4, 0]],
  stopGradient: [ops.stopGradient, X],
  zerosLike: [ops.zerosLike, [0, 0, 0, 0]],
  rowMax: [ops.rowMax, [4]],
  runningSum: [ops.runningSum, [3, 1.5, 5.5, 5.5]],
};

async function valueAndSlope(build: (x: Value) => Value) {
  const x = new Graph().input('x', [X.length]);
  const value = build(x);
  return evaluate({ value, slope: at(gradients(value, [x]), 0) }, { x: floats(X) });
}

it.each(Object.entries(OPAQUE))('%s has a value and no gradient', async (_, [build, value]) => {
  expect(await valueAndSlope(build)).toEqual({ value, slope: [0, 0, 0, 0] });
});

it('has a case for every exported op', () => {
  const notOps = ['axisOf', 'sameShape'];
  expect(Object.keys(ops).sort()).toEqual(
    [...Object.keys(OP_CASES), ...Object.keys(OPAQUE), ...notOps].sort(),
  );
});

it('stops only the path that goes through stopGradient', async () => {
  expect((await valueAndSlope((x) => ops.mul(x, ops.stopGradient(x)))).slope).toEqual(X);
});

it('lets the gradient through a clip at exactly its bounds', async () => {
  expect((await valueAndSlope((x) => ops.clip(x, 0, 3))).slope).toEqual([1, 0, 0, 1]);
});

it('refuses shapes that do not broadcast, and a reshape that it cannot infer', () => {
  const graph = new Graph();
  const x = graph.input('x', ['n', 'm']);
  expect(() => ops.add(x, graph.input('y', [3]))).toThrow('Cannot broadcast [n,m] with [3]');
  expect(() => ops.reshape(x, ['m', 'n'])).toThrow('two sizes are unknown');
});
