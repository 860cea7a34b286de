import { expect, it } from 'vitest';
import { chiSquare } from '../testing/numbers.ts';
import { at, range } from './arrays.ts';
import { keyOf, Random, uniformAt } from './random.ts';

const DRAWS = 20_000;
const even = (cells: number): number[] => Array<number>(cells).fill(1 / cells);

function expectFrequencies(draw: (index: number) => number, chances: number[]): void {
  const counts = chances.map(() => 0);
  for (const cell of range(DRAWS).map(draw)) counts[cell] = at(counts, cell) + 1;
  const { statistic, limit } = chiSquare(counts, chances);
  expect(statistic).toBeLessThan(limit);
}

it('keeps the draws on which released links and the held-out split depend', () => {
  expect([keyOf(1, 'solve', 2), uniformAt(7, 3)]).toMatchInlineSnapshot(`
    [
      1143240129,
      0.5600340962409973,
    ]
  `);
});

it('tells apart keys that differ in order, grouping or type', () => {
  const keys = [
    [1, 2],
    [2, 1],
    [1, 2, 0],
    ['ab', 'c'],
    ['a', 'bc'],
    ['abc'],
    ['1'],
    [1],
    [49],
    [0],
    [],
    [''],
    [2 ** 32 - 1, 1],
  ];
  expect(new Set(keys.map((parts) => keyOf(...parts))).size).toBe(keys.length);
});

it('gives a stream the same draws whatever else is drawn', () => {
  const [ours, other] = [new Random(1, 'a'), new Random(1, 'b')];
  const interleaved = range(5).map(() => [other.uniform(), ours.uniform()][1]);
  expect(interleaved).toEqual(range(5).map((index) => uniformAt(keyOf(1, 'a'), index)));
});

it('draws strictly between 0 and 1, exactly in float32', () => {
  const draws = range(DRAWS).map((index) => uniformAt(0, index));
  expect(draws.filter((u) => !(u > 0 && u < 1 && Math.fround(u) === u))).toEqual([]);
});

it('draws independently at neighbouring positions, and under neighbouring keys', () => {
  const cell = (a: number, b: number): number => 8 * Math.floor(8 * a) + Math.floor(8 * b);
  expectFrequencies((i) => cell(uniformAt(5, 2 * i), uniformAt(5, 2 * i + 1)), even(64));
  expectFrequencies((i) => cell(uniformAt(keyOf(i, 0), 0), uniformAt(keyOf(i, 1), 0)), even(64));
});

it('draws whole numbers, weighted choices and shuffles in the right proportions', () => {
  const random = new Random('proportions');
  const orders = ['abc', 'acb', 'bac', 'bca', 'cab', 'cba'];
  expectFrequencies(() => random.below(7), even(7));
  expectFrequencies(() => random.weighted([0, 1, 3, 0, 4, 0]), [0, 1 / 8, 3 / 8, 0, 1 / 2, 0]);
  expectFrequencies(() => orders.indexOf(random.shuffled(['a', 'b', 'c']).join('')), even(6));
});

it('draws from the standard normal', () => {
  const random = new Random('normal');
  const band = (z: number): number => Math.min(5, Math.max(0, Math.floor(z) + 3));
  expectFrequencies(() => band(random.normal()), [0.02275, 0.13591, 0.34134, 0.34134, 0.13591, 0.02275]);
});
