import { expect, test } from 'vitest';
import { standingOf } from '../../compare/summary.ts';
import { makeExperiment } from '../../experiment/experiment.ts';
import { range } from '../../graph/arrays.ts';
import type { StepRecord } from '../../run/record.ts';
import { baseValue, stepToName } from '../charts/as-of.ts';
import { frontierColumns } from '../charts/frontier-grid.ts';
import { narrateRun } from './narration.ts';

const { settings } = makeExperiment({});

/** Steps 0 to `last`, with the evaluations given by step. */
const historyOf = (last: number, evaluations: Readonly<Record<number, number>>): StepRecord[] =>
  range(last + 1).map((step) => {
    const value = evaluations[step];
    return value === undefined
      ? { step, metrics: {} }
      : { step, metrics: { 'eval/greedy': value }, accuracyByLevel: [value] };
  });

test.each([
  [
    8,
    { 0: 0.4 },
    true,
    'Finished after 8 steps: held-out accuracy began at 40%, and was not measured again.',
  ],
  [
    25,
    { 0: 0.4, 10: 0.5 },
    true,
    'Finished after 25 steps: held-out accuracy went from 40% to 50% at step 10, and was not measured again.',
  ],
  [20, { 0: 0.4, 20: 0.6 }, true, 'Finished: in 20 steps, held-out accuracy went from 40% to 60%.'],
  [
    20,
    { 10: 0.5, 20: 0.6 },
    true,
    'Finished after 20 steps: held-out accuracy went from 50% at step 10 to 60%.',
  ],
  [41, { 0: 0.4, 40: 0.93 }, false, 'Held-out accuracy has gone from 40% to 93% at step 40.'],
  [12, { 10: 0.5 }, false, 'Held-out accuracy was 50% at step 10.'],
])(
  'at step %i with evaluations %j, each figure is tied to its step',
  (last, evaluations, isFinished, text) => {
    expect(narrateRun(historyOf(last, evaluations), settings, isFinished).text).toBe(text);
  },
);

test('once evaluation is switched off, neither the frontier nor the final results invent a figure', () => {
  const off = ['eval.every', 'eval.sampledEvery'].map((key) => ({ step: 4, key, value: 0 }));
  const [experiment, history] = [makeExperiment({ steps: 6 }, off), historyOf(6, { 0: 0.4 })];
  const columns = frontierColumns({ experiment, history }, 1, 3);
  expect(columns.map(({ evaluated }) => evaluated?.step)).toEqual([0, undefined]);
  expect(standingOf(experiment, history)).toMatchObject({ finished: true });
  expect(standingOf(experiment, history).metrics).toEqual({});
});

test('an imported adapter is the start, and the base keeps its own figure', () => {
  const experiment = makeExperiment({ adapter: `mine@${'0'.repeat(32)}` });
  const start = { step: 0, metrics: { 'eval/greedy': 0.57 } };
  const history = [{ ...start, base: { 'eval/greedy': 0.4 } }];
  expect(narrateRun(history, experiment.settings, false).text).toMatch(
    /^At the start.* 57% .* The base model gets 40%\./,
  );
  expect(baseValue({ experiment, history }, 'eval/greedy')).toBe(0.4);
  // An earlier release never measured the base of such a run.
  expect(baseValue({ experiment, history: [start] }, 'eval/greedy')).toBeUndefined();
  expect(narrateRun([start], experiment.settings, false).text).not.toContain('base');
});

test('a figure names its step unless the run rests there', () => {
  const history = historyOf(41, {});
  expect([0, 41].map((step) => stepToName(step, { history, playing: false }))).toEqual([0, undefined]);
  expect(stepToName(41, { history, playing: true })).toBe(41);
});

test("a collapse is put down to a fooled judge if that judge's score has risen, however soon it comes", () => {
  const judgedAs = (score: (step: number) => number): StepRecord[] =>
    historyOf(10, { 0: 0.37, 10: 0 }).map((record) => ({
      ...record,
      metrics: { ...record.metrics, 'judge/score': score(record.step) },
    }));
  expect(
    narrateRun(
      judgedAs((step) => step / 10),
      settings,
      false,
    ).text,
  ).toMatch(/found a way to fool it/);
  expect(
    narrateRun(
      judgedAs((step) => 1 - step / 10),
      settings,
      false,
    ).text,
  ).toMatch(/learning rate/);
});
