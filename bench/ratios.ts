/** Us against each peer on the same work. Contenders take turns, so a busy machine slows them all alike. */
import { table } from '../scripts/docs/markdown.ts';
import { range } from '../src/graph/arrays.ts';
import { mean, median } from '../src/learn/statistics.ts';
import type { Shortcuts } from '../workers/benchmark/measure.ts';
import type { Workload } from '../workers/benchmark/workload.ts';
import { measureIn, withBenchmarkPage } from './ours.ts';
import { type PeerResult, runJaxJs, runTrl } from './peer-runs.ts';
import { progress, seconds, spread } from './spread.ts';

const TITLES = {
  ours: 'Sparring',
  trl: 'TRL with PEFT, on native PyTorch',
  'jax-js': 'jax-js on wasm',
  naive: 'Sparring, every sequence in full',
  graphs: 'Sparring, on onnxruntime graphs alone',
};
type Contender = keyof typeof TITLES;
const CONTENDERS = Object.keys(TITLES) as Contender[];

export async function compareWithPeers(workload: Workload, rounds: number, json: boolean): Promise<string> {
  const results = await withBenchmarkPage(async (page, browser) => {
    const ours = async (shortcuts: Shortcuts): Promise<PeerResult> => {
      const measured = await measureIn(page, { ...workload, ...shortcuts, backend: 'wasm' });
      return {
        seconds: seconds(measured),
        rewards: [...measured.rewards],
        version: `Chromium ${browser.version()}`,
      };
    };
    const runs: Record<Contender, () => Promise<PeerResult | null> | PeerResult | null> = {
      ours: () => ours({}),
      trl: () => runTrl(workload),
      'jax-js': () => runJaxJs(browser, workload),
      naive: () => ours({ sharing: false }),
      graphs: () => ours({ kernel: false }),
    };
    const all: (PeerResult & { name: Contender })[] = [];
    for (const round of range(rounds)) {
      for (const name of CONTENDERS) {
        const result = await runs[name]();
        progress(
          `Round ${round + 1}, ${name}: ${result ? `${result.seconds.toFixed(1)} s` : 'not installed; see `npm run bench:setup`'}`,
        );
        if (result) all.push({ ...result, name });
      }
    }
    return all;
  });

  const of = (name: Contender): PeerResult[] => results.filter((result) => result.name === name);
  const times = (name: Contender): number[] => of(name).map((result) => result.seconds);
  const ratio = (name: Contender): number | null =>
    times(name).length > 0 ? median(times(name)) / median(times('ours')) : null;
  const rows = CONTENDERS.flatMap((name) => {
    const [first] = of(name);
    if (!first) return [];
    // Shows that each contender really learns, and about as fast for each step.
    const learning = `${mean(first.rewards.slice(0, 10)).toFixed(2)} → ${mean(first.rewards.slice(-10)).toFixed(2)}`;
    return [[TITLES[name], first.version, spread(times(name)), `${ratio(name)?.toFixed(1)}×`, learning]];
  });
  const report = table(
    ['', 'Version', 'Seconds: median (range)', 'Ratio', 'Reward, first and last 10 steps'],
    rows,
  );
  if (!json) return report;
  progress(report);
  return JSON.stringify({ ratios: { trl: ratio('trl'), 'jax-js': ratio('jax-js'), naive: ratio('naive') } });
}
