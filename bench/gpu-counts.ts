/** What a step asks of WebGPU. Counts hold for any adapter; times on a software one would mean nothing. */
import { table } from '../scripts/docs/markdown.ts';
import { at } from '../src/graph/arrays.ts';
import type { Workload } from '../workers/benchmark/workload.ts';
import { measureIn, withBenchmarkPage } from './ours.ts';

export function gpuCounts(workload: Workload): Promise<string> {
  return withBenchmarkPage(async (page) => {
    const perLayer = await page.evaluate(() => window.inNewWorker((host) => host.dispatchesPerLayer()));
    const { gpu } = await measureIn(page, { ...workload, steps: 2, backend: 'webgpu' });
    const rows = (['sample', 'update'] as const).map((stage) => {
      const { dispatches, submits, readbacks, bytesUp, bytesDown, pipelines } = at(gpu, 1)[stage];
      return [
        stage,
        ...[dispatches, submits, readbacks, bytesUp, bytesDown, pipelines].map((count) =>
          count.toLocaleString('en'),
        ),
      ];
    });
    const head = [
      'Second step',
      'Dispatches',
      'Submits',
      'Readbacks',
      'Bytes up',
      'Bytes down',
      'Shaders compiled',
    ];
    return `${table(head, rows)}\n\nDispatches a layer for each token: ${perLayer}`;
  });
}
