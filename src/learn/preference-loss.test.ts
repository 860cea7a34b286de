import { expect, it } from 'vitest';
import { difference, fitHead, outputOf } from './linear-head.ts';
import { dpo, preferenceBatch, sigmoid, simpo } from './preference-loss.ts';

const side = (logp: number, referenceLogp: number, tokens: number) => ({
  episode: [],
  logp,
  referenceLogp,
  tokens,
});
const SIDES = [side(-9, -10, 5), side(-20, -18, 12), side(-7, -4, 3), side(-6, -6.5, 8)];
const paired = ([a, b, c, d]) => [
  [a, b],
  [c, d],
];

it('gives the losses that the formulas give by hand', () => {
  // DPO's margins are 0.5 × (1 + 2) and 0.5 × (−3 − 0.5).
  const { loss, accuracy } = preferenceBatch(paired(SIDES), dpo(0.5));
  expect(loss).toBeCloseTo((Math.log(1 + Math.exp(-1.5)) + Math.log(1 + Math.exp(1.75))) / 2, 12);
  expect(accuracy).toBe(0.5);
  const margin = 2 * (-9 / 5 + 20 / 12) - 1;
  expect(preferenceBatch(paired(SIDES).slice(0, 1), simpo(2, 1)).loss).toBeCloseTo(
    Math.log(1 + Math.exp(-margin)),
    12,
  );
});

it.each([dpo(0.5), simpo(10, 3)])("weighs each reply by minus the loss's finite difference", (objective) => {
  const { examples } = preferenceBatch(paired(SIDES), objective);
  for (const [index, each] of SIDES.entries()) {
    const lossAt = (shift: number) =>
      preferenceBatch(paired(SIDES.with(index, { ...each, logp: each.logp + shift })), objective).loss;
    expect(examples[index].inputs.weight).toBeCloseTo(-(lossAt(1e-5) - lossAt(-1e-5)) / 2e-5, 6);
  }
});

it('stays finite at a huge margin of either sign', () => {
  const { loss, examples } = preferenceBatch(
    paired([side(-1e4, 0, 1), side(0, 0, 1), side(0, -1e4, 1), side(0, 0, 1)]),
    dpo(1),
  );
  expect([loss, ...examples.map(({ inputs }) => Math.abs(inputs.weight))]).toEqual([5000, 0.5, 0.5, 0, 0]);
});

it('fits a head whose chances are the frequencies of the choices', () => {
  const [fox, dog] = [[[7, 1]], [[3, 1]]];
  const choices = [...Array(3).fill(difference(fox, dog)), difference(dog, fox)];
  const reward = outputOf(fitHead(choices, 1e-6));
  expect(sigmoid(reward(fox) - reward(dog))).toBeCloseTo(0.75, 3);
  expect(reward([[99, 1]])).toBe(0);
});

it('adds up a repeated index, and leaves out what two replies share', () => {
  expect(
    difference(
      [
        [1, 1],
        [1, 1],
        [2, 1],
      ],
      [
        [2, 1],
        [3, 1],
      ],
    ),
  ).toEqual([
    [1, 2],
    [3, -1],
  ]);
});
