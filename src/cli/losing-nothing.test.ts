/** The built command, when it is stopped, or pointed at a file that matters. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { STARTER_TASK } from '../custom/starters.ts';
import { loadRun, PACKAGE_ROOT } from '../node/files.ts';
import { Terminal } from '../testing/cli.ts';
import { SPARRING } from '../testing/command.ts';
import { releasedPath } from '../testing/released.ts';

const terminal = new Terminal(['--liftoff-only', ...SPARRING]);
const LINK = '#v=1&recipe=grpo&problems=2&groupSize=2&eval.every=0&eval.sampledEvery=0';
const posix = it.skipIf(process.platform === 'win32');
const stepIn = async (name: string) => (await loadRun(terminal.path(name))).checkpoint.step;
const bytesOf = (name: string) => readFileSync(terminal.path(name));

beforeAll(() => {
  copyFileSync(releasedPath('runs/self-play.sparring'), terminal.path('r.sparring'));
  copyFileSync(`${PACKAGE_ROOT}public/samples/clock-sums.csv`, terminal.path('mine.csv'));
  writeFileSync(terminal.path('README.md'), '# Mine');
});
afterAll(() => terminal.remove());

it.each([
  ['export r.sparring --format csv --out r.sparring', 'r.sparring', /is an input/],
  ['run --set data=mine.csv --out ./mine.csv', 'mine.csv', /is an input/],
  ['pretrain --out .', 'README.md', /README.md: it exists/],
])('refuses `%s` before any work', async (command, file, cause) => {
  const before = bytesOf(file);
  const { status, stderr } = await terminal.run(command.split(' '));
  expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
  expect(stderr).not.toMatch(/Running|step 1/);
  expect(bytesOf(file).equals(before)).toBe(true);
});

it('keeps the run that --out already holds, and says how to resume it', async () => {
  await terminal.run(['run', LINK, '--stop-at', '3', '--out', 'again.sparring']);
  const { status, stderr } = await terminal.run(['run', LINK, '--stop-at', '1', '--out', 'again.sparring']);
  expect([status, await stepIn('again.sparring'), await stepIn('again.step-3.sparring')]).toEqual([0, 1, 3]);
  const [, advice = ''] = /To resume it: sparring (.*)/.exec(stderr) ?? [];
  await terminal.run([...advice.split(' '), '--stop-at', '4']);
  expect(await stepIn('again.step-3.sparring')).toBe(4);
  expect(readdirSync(terminal.folder).filter((name) => name.startsWith('again'))).toHaveLength(2);
});

posix('saves at SIGHUP, and says why', async () => {
  const child = terminal.start(['run', LINK, '--steps', '99999', '--json', '--out', 'hup.sparring']);
  child.stdout.once('data', () => child.kill('SIGHUP')).resume();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect([status, stderr]).toEqual([129, expect.stringContaining('sparring: Stopping, because of SIGHUP\n')]);
  expect(stderr).toContain(`Saved step ${await stepIn('hup.sparring')} to`);
});

it.runIf(existsSync('/dev/full'))('saves when standard output cannot be written, and says why', async () => {
  const full = openSync('/dev/full', 'w');
  const args = [...SPARRING, 'run', LINK, '--json', '--out', 'full.sparring'];
  const child = spawn(process.execPath, args, { cwd: terminal.folder, stdio: ['ignore', full, 'pipe'] });
  closeSync(full);
  const [stderr, [status]] = await Promise.all([text(child.stderr ?? []), once(child, 'close')]);
  expect([status, ...stderr.trimEnd().split('\n').slice(1)]).toEqual([
    2,
    'sparring: Cannot write standard output: the disk is full',
    `Saved step ${await stepIn('full.sparring')} to full.sparring`,
  ]);
});

posix('ends a sweep and its run at SIGTERM, while an own task pretrains', async () => {
  writeFileSync(terminal.path('task.js'), STARTER_TASK);
  const sweep = terminal.start(['sweep', '--task', 'task.js', '--set', 'own.steps=20000', '--out', 'own']);
  sweep.stderr.on('data', (lines) => String(lines).includes('pretraining step 1/') && sweep.kill('SIGTERM'));
  // A sweep waits for its runs, so it closes only once they have.
  expect([await once(sweep, 'close'), readdirSync(terminal.path('own'))]).toEqual([[143, null], []]);
});

it("goes on with a sweep past a file that it cannot read, and passes on its runs' warnings", async () => {
  const flags = ['sweep', LINK, '--steps', '1', '--seeds', '1-2', '--out', 'some', '--json'];
  const args = [...flags, '--set', 'own.reward=const reward = () => 1'];
  const [first = ''] = (await terminal.run([...args, '--status'])).stdout.split('\n');
  mkdirSync(terminal.path(JSON.parse(first).file), { recursive: true });
  const { status, stderr } = await terminal.run(args);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/Skipped seed=1: .*it is a folder[^]*1 of 2 runs/),
  ]);
  expect(stderr).toContain('seed=2: Warning at step 1: No signal: in 100% of the groups');
});

it.each([
  ['--recipe spiral --steps 1 --set problems=2', []],
  [
    '--recipe grpo --steps 2 --set problems=4 --set eval.sampledEvery=0 --set solver.lr=1',
    ['Warning at step 2: Accuracy has collapsed'],
  ],
])("gives the page's warnings, and no others, for `run %s`", async (flags, warnings) => {
  const { status, stderr } = await terminal.run(['run', ...flags.split(' ')]);
  expect([status, stderr.match(/^Warning[^:]*: \w+ \w+ \w+/gm) ?? []]).toEqual([0, warnings]);
});
