import { expect, it } from 'vitest';
import { rougeL } from './novelty.ts';

it.each([
  [[1, 2, 3], [1, 2, 3], 1],
  [[1, 2, 3, 4], [1, 9, 3, 4, 9, 9], 0.6],
  [[1, 2, 3], [3, 2, 1], 1 / 3],
  [[1], [], 0],
])('gives %j and %j a ROUGE-L score of %d', (a, b, score) => {
  expect([rougeL(a, b), rougeL(b, a)]).toEqual([score, score]);
});
