/** Every recipe's first steps, and every base's, as commit 6a0bb84 took them. No refactor may change a bit. */
import { describe, expect, it } from 'vitest';
import released from '../../fixtures/6a0bb84/first-steps.json' with { type: 'json' };
import surface from '../../fixtures/6a0bb84/surface.json' with { type: 'json' };
import { readLink } from '../experiment/link.ts';
import { baseFor } from '../experiment/registry.ts';
import { pretrainable } from '../experiment/resolve.ts';
import { hashOf, writeModelFiles } from '../model/model-files.ts';
import { pretrain } from '../run/pretrain.ts';
import { testRuntime } from '../testing/graphs.ts';
import { bitsOf, finish, startRun } from '../testing/runs.ts';

const withSortedKeys = (_key: string, value: unknown) =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const digest = (value: unknown) =>
  hashOf(new TextEncoder().encode(JSON.stringify(value, withSortedKeys))).slice(0, 16);

/** Runs have since come to measure more. */
const RELEASED_METRICS = new Set([
  ...surface.commonMetrics,
  ...Object.values(surface.recipes).flatMap(({ metrics }) => metrics),
]);
const asReleased = (metrics) =>
  Object.fromEntries(
    Object.entries(metrics).filter(([name]) =>
      RELEASED_METRICS.has(name.replace(/^(eval\/calls)@\d$/, '$1')),
    ),
  );

describe('as released', () => {
  it.each(Object.entries(released.runs))('%s', async (link, expected) => {
    const { history, checkpoint } = bitsOf(await finish(await startRun((await readLink(link)).experiment)));
    expect({
      // That release did not measure `weightChange`. It follows from the adapters, which are held below.
      records: history.map(({ weightChange: _weightChange, metrics, ...record }) =>
        digest({ ...record, metrics: asReleased(metrics) }),
      ),
      // Nor did SOAR keep a record of its inner runs, which is only shown, and is all the state that it has.
      state: digest(link.includes('recipe=soar&') ? null : checkpoint.state),
      adapters: digest(Object.fromEntries(checkpoint.adapters.map(({ name, ...rest }) => [name, rest]))),
    }).toEqual(expected);
  });

  it.each(Object.entries(released.pretraining))('pretraining for %s', async (id, expected) => {
    const model = await pretrain(testRuntime(), pretrainable(baseFor(id)), { seed: 1, steps: 2 });
    expect(hashOf(writeModelFiles(model)['model.onnx']).slice(0, 16)).toBe(expected);
  });
});
