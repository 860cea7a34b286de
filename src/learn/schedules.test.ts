import { expect, it } from 'vitest';
import { holdThenDecay, warmUp } from './schedules.ts';

it('holds, falls in a line, and stays at the floor', () => {
  const rates = [1, 50, 75, 100, 200].map((step) => holdThenDecay(step, 100, 0.5, 0.25));
  expect(rates).toEqual([1, 1, 0.625, 0.25, 0.25]);
});

it('never falls if it holds for the whole run', () => {
  expect([99, 100].map((step) => holdThenDecay(step, 100, 1, 0))).toEqual([1, 1]);
});

it('warms up from above zero', () => {
  expect([1, 4, 9].map((step) => warmUp(step, 4))).toEqual([0.25, 1, 1]);
});
