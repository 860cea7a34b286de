import { expect, test } from 'vitest';
import { Patience } from './patience.ts';

const took = (stepMs: number, evalMs: number) => [
  { step: 1, metrics: { 'time/step_ms': stepMs, 'time/eval_ms': evalMs } },
];

test('a quick run is rescued in seconds, and a slow one is not mistaken for a frozen one', () => {
  const patience = new Patience();
  patience.learn(took(40, 300));
  expect(patience.forWork('wasm')).toBeLessThanOrEqual(3000);
  patience.learn(took(20_000, 50_000));
  expect(patience.forWork('wasm')).toBeGreaterThan(2 * 70_000);
});

test('new settings may be far slower, and each false alarm doubles the wait', () => {
  const patience = new Patience();
  patience.learn(took(40, 0));
  patience.expectAnything();
  const first = patience.forWork('wasm');
  expect(first).toBeGreaterThanOrEqual(30_000);
  patience.double();
  expect(patience.forWork('wasm')).toBe(2 * first);
});
