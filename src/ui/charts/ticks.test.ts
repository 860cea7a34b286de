import fc from 'fast-check';
import { expect, it } from 'vitest';
import { amountScale, shareScale, stepTicks, ticksOf } from './ticks.ts';

it.each([
  [1, [0, 1]],
  [4, [0, 1, 2, 3, 4]],
  [12, [0, 5, 10]],
  [300, [0, 100, 200, 300]],
  [500, [0, 100, 200, 300, 400, 500]],
])('marks whole steps up to %i', (last, ticks) => expect(stepTicks(last)).toEqual(ticks));

it.each([
  [[], [0, 0.2, 0.4, 0.6, 0.8, 1]],
  [[0.3], [0, 0.1, 0.2, 0.3]],
  [
    [-0.31, 0.98],
    [-0.5, 0, 0.5, 1],
  ],
  [
    [-3, Number.NaN],
    [-3, -2, -1, 0],
  ],
  [[7e-5], [0, 2e-5, 4e-5, 6e-5, 8e-5]],
])('gives %j round ticks', (values, ticks) => expect(ticksOf(amountScale(values))).toEqual(ticks));

it('holds zero and every value, between a few ticks', () => {
  const amounts = fc.tuple(fc.integer({ min: -9999, max: 9999 }), fc.integer({ min: -12, max: 9 }));
  fc.assert(
    fc.property(fc.array(amounts, { maxLength: 4 }), (pairs) => {
      const values = pairs.map(([digits, power]) => Number(`${digits}e${power}`));
      const scale = amountScale(values);
      const ticks = ticksOf(scale);
      expect([ticks[0], ticks.at(-1)]).toEqual([scale.low, scale.high]);
      expect(ticks).toContain(0);
      expect(ticks.length).toBeLessThanOrEqual(7);
      expect(values.filter((value) => value < scale.low || value > scale.high)).toEqual([]);
    }),
    { seed: 1 },
  );
});

it('shows shares from 0 to 100%, and makes room for any beyond', () => {
  expect(ticksOf(shareScale([0.4]))).toEqual([0, 0.25, 0.5, 0.75, 1]);
  expect(shareScale([-0.2, 0.4])).toMatchObject({ low: -0.5, high: 1 });
});
