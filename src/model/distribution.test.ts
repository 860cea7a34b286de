import { expect, it } from 'vitest';
import { at } from '../graph/arrays.ts';
import { gradients } from '../graph/autodiff.ts';
import { Graph, type Value } from '../graph/graph.ts';
import { logSoftmax } from '../graph/ops.ts';
import { floats } from '../graph/tensor.ts';
import { evaluate } from '../testing/graphs.ts';
import { entropy, exactKl, likeliestToken } from './distribution.ts';

const NEVER = Number.NEGATIVE_INFINITY;

async function measure(logits: number[], quantity: (logProbabilities: Value) => Value) {
  const x = new Graph().input('x', [1, logits.length]);
  const value = quantity(logSoftmax(x));
  const got = await evaluate(
    { value, slope: at(gradients(value, [x]), 0) },
    { x: floats(logits, [1, logits.length]) },
  );
  return { value: at(got.value, 0), slope: got.slope };
}

const fromEven = (logP: Value): Value =>
  exactKl(logP, logSoftmax(logP.graph.constant(floats([0, 0], [1, 2]))));
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 6));

it('gives a certain token an entropy of 0, with a finite gradient', async () => {
  const { value, slope } = await measure([0, NEVER], entropy);
  expect([value, ...slope]).toEqual(near(0, 0, 0));
});

it('gives two even chances ln 2, however large their logits', async () => {
  expect((await measure([5000, 5000, NEVER], entropy)).value).toBeCloseTo(Math.LN2, 6);
});

it('measures KL from the first distribution to the second, also past an impossible token', async () => {
  const [lopsided, certain] = [
    await measure([Math.log(3), 0], fromEven),
    await measure([0, NEVER], fromEven),
  ];
  expect(lopsided.value).toBeCloseTo(0.75 * Math.log(1.5) + 0.25 * Math.log(0.5), 6);
  expect([certain.value, ...certain.slope]).toEqual(near(Math.LN2, 0, 0));
});

it('breaks a tie for the likeliest token towards the first', async () => {
  const scores = floats([1, 5, 5, 9, 0, 0, -3, -2, -1], [3, 3]);
  const token = likeliestToken(new Graph().input('scores', scores.shape));
  expect((await evaluate({ token }, { scores })).token).toEqual([1, 0, 2]);
});
