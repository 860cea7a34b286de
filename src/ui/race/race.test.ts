import { expect, it } from 'vitest';
import { makeExperiment } from '../../experiment/experiment.ts';
import { rowsOf } from '../lineage/family.ts';
import { bestFamily } from './best-family.ts';
import { standingOf } from './standing.ts';

/** A problem's level is its digit. */
const levelOf = (problem: string) => Number(problem[1]);
const heightOf = ({ problem }: { problem: string }) => levelOf(problem);
const line = (...problems: string[]) =>
  problems.map((problem, edits) => ({ problem, edits, step: edits, solved: 0.5 }));

it('follows the line that ends hardest, up to its hardest problem, and hangs its cousins on it', () => {
  const lines = [line('x1', 'y2'), line('a0', 'b1', 'c4', 'd3'), line('a0', 'e0')];
  const rows = rowsOf(bestFamily(lines, levelOf), heightOf, 10);
  expect(rows.map(({ problem, parent, isBranch }) => [problem, parent?.problem, isBranch])).toEqual([
    ['a0', undefined, false],
    ['e0', 'a0', true],
    ['b1', 'a0', false],
    ['c4', 'b1', false],
    ['d3', 'c4', true],
  ]);
});

it('leaves out first the edits that made nothing harder, and counts them', () => {
  const family = bestFamily([line('a0', 'b0', 'c0', 'd2', 'e1', 'f3')], levelOf);
  expect(rowsOf(family, heightOf, 3).map(({ problem, skipped }) => [problem, skipped])).toEqual([
    ['a0', 0],
    ['d2', 2],
    ['f3', 1],
  ]);
});

it('keeps the tree that is being read until there is a better one', () => {
  const shown = bestFamily([line('a0', 'b2')], levelOf);
  expect(bestFamily([line('c0', 'd2')], levelOf, shown)).toBe(shown);
  expect(bestFamily([line('c0', 'd3')], levelOf, shown)).not.toBe(shown);
});

it('never compares with a rival that has spent less', () => {
  const history = (...points: [number, number][]) =>
    points.map(([tokens, greedy], step) => ({
      step,
      metrics: { 'cost/tokens': tokens, 'eval/greedy': greedy },
    }));
  const { own, rival } = standingOf({
    experiment: makeExperiment({ v: 2 }),
    history: history([0, 0.6], [100, 0.7], [200, 0.9]),
    rival: history([0, 0.6], [90, 0.61], [180, 0.62]),
  });
  expect([own.value, rival.value]).toEqual([0.7, 0.62]);
});
