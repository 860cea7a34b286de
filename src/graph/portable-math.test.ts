import { expect, it } from 'vitest';
import { range } from './arrays.ts';
import { portableCos, portableExp, portableLog, portableSin, power } from './portable-math.ts';

const between = (low: number, high: number): number[] =>
  range(2001).map((i) => low + ((high - low) * i) / 2000);
const worst = (xs: number[], error: (x: number) => number): number =>
  Math.max(...xs.map((x) => Math.abs(error(x))));

it('agrees with Math.exp', () => {
  expect(worst(between(-700, 700), (x) => portableExp(x) / Math.exp(x) - 1)).toBeLessThan(1e-12);
  expect(worst(between(-1, 1), (x) => portableExp(x) / Math.exp(x) - 1)).toBeLessThan(1e-15);
});

it('agrees with Math.log, down to the smallest number', () => {
  const xs = [...between(-700, 700).map(Math.exp), ...between(0.5, 2), Number.MIN_VALUE, Number.MAX_VALUE];
  expect(worst(xs, (x) => (portableLog(x) - Math.log(x)) / Math.max(1, Math.abs(Math.log(x))))).toBeLessThan(
    1e-15,
  );
});

it('agrees with Math.sin and Math.cos at every angle that a position can have', () => {
  const xs = [...between(-7, 7), ...between(0, 2048)];
  expect(worst(xs, (x) => portableSin(x) - Math.sin(x))).toBeLessThan(1e-12);
  expect(worst(xs, (x) => portableCos(x) - Math.cos(x))).toBeLessThan(1e-12);
});

it('raises to whole powers', () => {
  expect([power(0, 0), power(2, 10), power(-3, 3), power(0.9, 100_000)]).toEqual([1, 1024, -27, 0]);
  expect(worst(range(500), (n) => power(0.99, n) / 0.99 ** n - 1)).toBeLessThan(1e-13);
});

it.each([0, 1, -1, 1000, -1000, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, Number.NaN])(
  'treats %d as Math does',
  (x) => {
    const ours = [portableExp(x), portableLog(x)].map(Math.fround);
    expect(ours).toEqual([Math.exp(x), Math.log(x)].map(Math.fround));
  },
);
