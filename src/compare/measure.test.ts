import Papa from 'papaparse';
import { beforeAll, expect, it } from 'vitest';
import { makeExperiment } from '../experiment/experiment.ts';
import { at } from '../graph/arrays.ts';
import { mean } from '../learn/statistics.ts';
import type { Experiment } from '../run/schedule.ts';
import { finish, openSession, quickExperiment, startRun } from '../testing/runs.ts';
import { comparisonFor } from './comparison.ts';
import { curvesCsv, curvesOf } from './curves.ts';
import { figureSvg } from './figure.ts';
import { findingOf, tallyOf } from './finding.ts';
import { measureComparison } from './measure.ts';
import { finalValues, type Measured } from './measured.ts';
import { traceOf } from './trace.ts';
import { captionOf, findingSentences, shownDifference } from './words.ts';

async function runner(experiment: Experiment, metric: string) {
  const session = await openSession({ experiment });
  return traceOf(session, metric).finally(() => session.dispose());
}

const historyOf = async (settings: Record<string, string | number>) =>
  (await finish(await startRun(quickExperiment(settings)))).history;

const SMALL = { recipe: 'grpo', task: 'sort', steps: 2 };
let measured: Measured;
const progress: Measured[] = [];

beforeAll(async () => {
  const comparison = await comparisonFor(quickExperiment({ ...SMALL, steps: 16 }), {
    b: quickExperiment({ ...SMALL, groupSize: 12 }),
    seeds: [3, 4],
    metric: 'solver/entropy',
  });
  measured = await measureComparison(comparison, runner, { onProgress: (each) => progress.push(each) });
});

it('each run is the one that its link gives, and a metric of training is averaged over the last eighth', async () => {
  const history = await historyOf({ ...SMALL, steps: 16, seed: 4 });
  const last = history.slice(-2).map(({ metrics }) => metrics['solver/entropy'] ?? Number.NaN);
  expect(at(measured.a, 1).steps).toEqual([0, 2, 4, 6, 8, 10, 12, 14, 16]);
  expect(finalValues(measured.a, 'values')[1]).toBe(mean(last));
  expect(finalValues(measured.a, 'headline')[1]).toBe(at(history, -1).metrics['eval/greedy']);
});

it('where the method has a number of steps, the other stops at the first step that spends its tokens', async () => {
  const tokens = at(finalValues(measured.a, 'tokens'), 0);
  const history = await historyOf({ recipe: 'grpo', task: 'sort', groupSize: 12, seed: 3, tokens });
  expect(finalValues(measured.b, 'steps')[0]).toBe(history.length - 1);
  expect(finalValues(measured.b, 'headline')[0]).toBe(at(history, -1).metrics['eval/greedy']);
});

it('counts only the seeds that both have finished, and gives no verdict from one', () => {
  expect(progress.map(({ seeds, a, b }) => [seeds, a.length, b.length])).toEqual([
    [[], 0, 0],
    [[3], 1, 1],
    [[3, 4], 2, 2],
  ]);
  const one = at(progress, 1);
  expect([findingOf(one), findingSentences(one)]).toEqual([null, []]);
  expect(figureSvg(one)).toContain('One seed, so no interval');
  expect(progress.map((each) => figureSvg(each)).join()).not.toContain('NaN');
});

it('a method compared with itself is unclear', async () => {
  const same = quickExperiment(SMALL);
  const itself = await measureComparison(await comparisonFor(same, { b: same, seeds: [1, 2] }), runner);
  expect(findingOf(itself)).toMatchObject({ verdict: 'unclear', difference: { mean: 0, low: 0, high: 0 } });
  expect(findingSentences(itself)).toContain('They ended the same at every seed.');
  expect(tallyOf([itself, itself])).toEqual({ tested: 2, reproduced: 0, reversed: 0, byChance: 0.05 });
});

it("the untrained base is drawn level, and a game's exploitability should fall", async () => {
  const game = { task: 'kuhn-poker', steps: 2 };
  const comparison = await comparisonFor(makeExperiment(game), {
    b: makeExperiment({ ...game, steps: 0 }),
    seeds: [1, 2],
  });
  const { a, b } = curvesOf(await measureComparison(comparison, runner), 'values', 'steps');
  expect(comparison).toMatchObject({ metric: 'eval/exploitability', direction: 'lower' });
  expect(b.map(({ steps, mean: value }) => [steps, value])).toEqual(
    [0, 2].map((step) => [step, at(a, 0).mean]),
  );
});

it('an agent that takes no step is still measured at each seed, and is not called the base', async () => {
  const agent = { recipe: 'seal', task: 'passages' };
  const comparison = await comparisonFor(makeExperiment({ ...agent, steps: 1 }), {
    b: makeExperiment({ ...agent, steps: 0, 'inner.steps': 3 }),
    seeds: [1, 2],
  });
  const untrainedSeeds = [];
  const { titles } = await measureComparison(comparison, async ({ settings }) => {
    if (settings.steps === 0) untrainedSeeds.push(settings.seed);
    return { steps: [], tokens: [], values: [], headline: [] };
  });
  expect(untrainedSeeds).toEqual([1, 2]);
  expect(titles.b).toBe('SEAL before its first step (steps of an inner run 3)');
});

it('no run starts after one has failed', async () => {
  let calls = 0;
  const failing = () => Promise.reject(new Error(`Run ${++calls} failed`));
  const comparison = await comparisonFor(quickExperiment({ recipe: 'dr-grpo', tokens: 100 }));
  await expect(measureComparison(comparison, failing)).rejects.toThrow('Run 1 failed');
  await new Promise((resolve) => setTimeout(resolve));
  expect(calls).toBe(1);
});

it('the figure labels its axes and its bands, and its table holds the values that it draws', () => {
  const svg = figureSvg(measured, { axis: 'steps' });
  for (const label of [
    'Training steps',
    'Solver entropy',
    'Held-out accuracy',
    '95% interval of the mean of 2 seeds',
  ])
    expect(svg).toContain(`>${label}</text>`);
  expect(captionOf(measured)).toContain('means over 2 paired seeds (3, 4)');

  const { data } = Papa.parse<Record<string, string>>(curvesCsv(measured), { header: true });
  const last = data.filter(
    (row) => row.series === measured.titles.a && row.metric === 'eval/greedy' && row.step === '16',
  );
  const finals = finalValues(measured.a, 'headline');
  expect(last.map(({ seed, value }) => [seed, Number(value)])).toEqual([
    ['mean', mean(finals)],
    ['3', finals[0]],
    ['4', finals[1]],
  ]);
});

it("a user's text stays text in the figure and in its table", () => {
  const named = { ...measured, titles: { a: '=1+1"><script>&\u0007', b: 'b' } };
  expect(figureSvg(named)).toContain('=1+1&#34;&#62;&#60;script&#62;&#38; ');
  expect(figureSvg(named)).not.toContain('<script');
  expect(curvesCsv(named)).toContain('\r\n"\'=1+1');
});

it('a bound that is just off zero is not shown as zero', () => {
  expect(shownDifference(measured.headline, { mean: 0.0312, low: 0.00021, high: 0.0622 })).toEqual({
    effect: '+3.1 points',
    range: '+0.02 to +6.2',
  });
});
