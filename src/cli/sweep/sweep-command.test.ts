import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, cpSync, existsSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { basename } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { at } from '../../graph/arrays.ts';
import { loadRun } from '../../node/files.ts';
import { type Outcome, Terminal } from '../../testing/cli.ts';
import { SPARRING } from '../../testing/command.ts';
import { bitsOf } from '../../testing/runs.ts';
import { shellLine } from './processes.ts';

/** These tests start many short processes, whose time would go on optimising wasm. */
class QuickTerminal extends Terminal {
  override start(args: readonly string[]) {
    return spawn(process.execPath, ['--liftoff-only', ...SPARRING, ...args], { cwd: this.folder });
  }
}

const terminal = new QuickTerminal();
const LINK = '#v=1&problems=2&groupSize=2&eval.every=0&eval.sampledEvery=0';
const GRID = ['sweep', LINK, '--steps', '3', '--vary', 'solver.lr=0.01,1e-3', '--metric', 'cost/tokens'];
const hasParallel = String(spawnSync('parallel', ['--version']).stdout).includes('GNU');
const filesIn = (folder: string) =>
  readdirSync(terminal.path(folder)).map((name) => terminal.path(`${folder}/${name}`));
const bitsIn = (folder: string) =>
  Promise.all(filesIn(folder).map(async (file) => [basename(file), bitsOf(await loadRun(file))]));
let local: Outcome;

beforeAll(async () => {
  local = await terminal.run([...GRID, '--out', 'local']);
});
afterAll(() => terminal.remove());

it('trains each run, and sums them up', async () => {
  const runs = await Promise.all(filesIn('local').map(loadRun));
  const row = (rate: number) => {
    const tokens = runs.find(({ experiment }) => experiment.settings['solver.lr'] === rate)?.checkpoint
      .tokensSampled;
    return [String(rate), '1 of 1', tokens?.toFixed(3)];
  };
  expect(local.status).toBe(0);
  expect(
    local.stdout
      .trimEnd()
      .split('\n')
      .map((line) => line.split(/ {2,}/)),
  ).toEqual([['solver.lr', 'seeds finished', 'cost/tokens'], row(0.01), row(0.001)]);
});

it.runIf(hasParallel || process.env.CI)('gives the same bits when sharded through GNU parallel', async () => {
  const folder = "it's $HOME; {} *";
  const commands = await terminal.run([...GRID, '--shard', '1/2', '--out', folder, '--print-commands']);
  const [sparring] = commands.stdout.split(' sweep ');
  const other = `${sparring} ${shellLine([...GRID, '--shard', '2/2', '--out', folder])}`;
  execFileSync('parallel', ['--plain'], {
    input: commands.stdout + other,
    cwd: terminal.folder,
    stdio: 'pipe',
  });
  expect(await bitsIn(folder)).toEqual(await bitsIn('local'));
});

it("redoes a file that was cut short, and neither counts nor overwrites another run's", async () => {
  const [first, second] = [at(filesIn('local'), 0), at(filesIn('local'), 1)];
  const [cut, foreign] = [first, second].map((file) => file.replace('local', 'mixed')) as [string, string];
  cpSync(terminal.path('local'), terminal.path('mixed'), { recursive: true });
  copyFileSync(first, foreign);
  truncateSync(cut, 5000);
  const { status, stdout, stderr } = await terminal.run([...GRID, '--out', 'mixed', '--csv']);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/holds another experiment[^]*1 of 2 runs/)]);
  expect(stdout).toMatch(/^solver.lr,seed,step,finished,/);
  expect(stdout).toMatch(/,1,,false,/);
  expect(bitsOf(await loadRun(cut))).toEqual(bitsOf(await loadRun(first)));
  expect(existsSync(`${cut}.damaged`)).toBe(true);
  expect(readFileSync(foreign).equals(readFileSync(first))).toBe(true);
});

it('when killed outright leaves its run saved, and then goes on from there to the same bits', async () => {
  const sweep = terminal.start([...GRID, '--out', 'killed', '--jobs', '1']);
  sweep.stderr.on('data', (line) => String(line).includes('Starting') && sweep.kill('SIGKILL'));
  await once(sweep, 'close');
  const saved = () => filesIn('killed').filter((file) => file.endsWith('.sparring'));
  await vi.waitUntil(() => saved().length > 0, { timeout: 120_000 });
  expect((await loadRun(at(saved(), 0))).checkpoint.step).toBeLessThan(3);

  const other = filesIn('local').find((file) => basename(file) !== basename(at(saved(), 0))) ?? '';
  copyFileSync(other, other.replace('local', 'killed'));
  const { stdout, stderr } = await terminal.run([...GRID, '--out', 'killed']);
  expect(stderr).toMatch(/^Resuming solver.lr=0.01 at step \d\n(.*Warning.*\n)?Finished .*\n2 of 2 runs/);
  expect([stdout, await bitsIn('killed')]).toEqual([local.stdout, await bitsIn('local')]);
});
