/** Runs a comparison. Who trains each run, and where it is kept, is the caller's affair. */
import pLimit from 'p-limit';
import { writeLink } from '../experiment/link.ts';
import { taskNamed } from '../experiment/registry.ts';
import { at } from '../graph/arrays.ts';
import { headlineOf } from '../run/headline.ts';
import { type Experiment, MOST_STEPS } from '../run/schedule.ts';
import { type Comparison, hasBudget, isBareBase, isUntrained, metricInfo } from './comparison.ts';
import { LENGTH_KEYS, without } from './control.ts';
import { writeComparisonLink } from './link.ts';
import { type Measured, PARTS, type Quantity, type Trace } from './measured.ts';
import { titlesOf } from './titles.ts';

/** Opens a session of the experiment, and gives it to `traceOf`. The same arguments give the same trace. */
export type Runner = (experiment: Experiment, metric: string) => Promise<Trace>;

export interface Measuring {
  /** The most calls of the runner at once. */
  readonly jobs?: number;
  /** Hears what has been measured: before any run, and whenever both runs of a seed have finished. */
  readonly onProgress?: (measured: Measured) => void;
}

function runAt({ settings, edits }: Experiment, seed: number): Experiment {
  return { settings: { ...settings, seed, 'eval.every': 0, 'eval.sampledEvery': 0 }, edits };
}

/** A comparison of which no seed has finished. */
export async function unmeasured(comparison: Comparison): Promise<Measured> {
  const { a, metric, direction } = comparison;
  const task = taskNamed(a.settings.task);
  const quantity = (name: string): Quantity => {
    const info = metricInfo(a, name);
    return { name, title: info?.title ?? name, share: info?.share === true };
  };
  return {
    link: writeComparisonLink(comparison),
    titles: await titlesOf(comparison),
    task: task.title,
    metric: quantity(metric),
    headline: quantity(headlineOf(task).metric),
    direction,
    seeds: [],
    a: [],
    b: [],
  };
}

/** The first failure rejects it, and no run starts after that. */
export async function measureComparison(
  comparison: Comparison,
  runner: Runner,
  { jobs = 1, onProgress }: Measuring = {},
): Promise<Measured> {
  const { a, b, seeds, metric } = comparison;
  const limit = pLimit(jobs);
  const trace = (arm: Experiment, seed: number): Promise<Trace> =>
    runner(runAt(arm, seed), metric).catch((error: unknown) => {
      limit.clearQueue();
      throw error;
    });
  // The base does the same at every seed, since evaluation has draws of its own.
  let base: Promise<Trace> | undefined;

  function pairAt(seed: number): Promise<[Trace, Trace]> {
    const queued = (arm: Experiment): Promise<Trace> => limit(trace, arm, seed);
    if (writeLink(a) === writeLink(b)) return queued(a).then((only) => [only, only]);
    if (isBareBase(b)) return Promise.all([queued(a), (base ??= queued(b))]);
    if (hasBudget(a) || isUntrained(a) || isUntrained(b)) return Promise.all([queued(a), queued(b)]);
    // A length in steps costs what it costs, so `b` must wait to hear how many tokens that was.
    return limit(async (): Promise<[Trace, Trace]> => {
      const first = await trace(a, seed);
      const length = { steps: MOST_STEPS, tokens: Math.max(1, at(first.tokens, PARTS)) };
      return [
        first,
        await trace(
          without(b, (key) => LENGTH_KEYS.includes(key), length),
          seed,
        ),
      ];
    });
  }

  const blank = await unmeasured(comparison);
  const pairs = new Map<number, [Trace, Trace]>();
  const soFar = (): Measured => {
    const arm = (side: 0 | 1): Trace[] => seeds.flatMap((seed) => pairs.get(seed)?.[side] ?? []);
    return { ...blank, seeds: seeds.filter((seed) => pairs.has(seed)), a: arm(0), b: arm(1) };
  };
  onProgress?.(blank);
  await Promise.all(
    seeds.map(async (seed) => {
      pairs.set(seed, await pairAt(seed));
      onProgress?.(soFar());
    }),
  );
  return soFar();
}
