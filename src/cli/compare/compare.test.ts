import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import UPNG from 'upng-js';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { claimComparison } from '../../compare/comparison.ts';
import { writeComparisonLink } from '../../compare/link.ts';
import { at } from '../../graph/arrays.ts';
import { recipeNamed } from '../../recipes/index.ts';
import { Terminal } from '../../testing/cli.ts';
import { SPARRING } from '../../testing/command.ts';
import { readTargets } from './targets.ts';

/** Each has a cache of its own. */
class CachingTerminal extends Terminal {
  override start(args: readonly string[]) {
    const env = { ...process.env, SPARRING_CACHE: this.path('cache') };
    return spawn(process.execPath, [...SPARRING, ...args], { cwd: this.folder, env });
  }
}

const [terminal, other] = [new CachingTerminal(), new CachingTerminal()];
const SMALL = ['--task', 'sort', '--tokens', '400', '--set', 'problems=4', '--set', 'groupSize=4'];
const PAIR = ['compare', 'grpo', 'rloo', ...SMALL, '--seeds', '2', '--first-seed', '5'];
const textIn = (name: string) => readFileSync(terminal.path(name), 'utf8');
let result: { a: number[]; b: number[] };

beforeAll(async () => {
  result = at(await terminal.json<typeof result>([...PAIR, '--jobs', '2', '--out', 'figure.svg']), 0);
});
afterAll(() => {
  for (const each of [terminal, other]) each.remove();
});

it('prints final values by seed, which are those of `run`, with the interval and the verdict', async () => {
  const run = ['run', '--recipe', 'rloo', '--seed', '6', '--set', 'eval.sampledEvery=0', ...SMALL];
  const lines = await terminal.json<{ metrics: Record<string, number> }>(run);
  const number = expect.any(Number);
  expect(result).toEqual({
    metric: 'eval/greedy',
    seeds: [5, 6],
    a: [number, number],
    b: [number, at(lines, -1).metrics['eval/greedy']],
    difference: { mean: number, low: number, high: number },
    verdict: expect.stringMatching(/^(better|worse|unclear)$/),
  });
});

it('the link under its caption gives the same figure, as a PNG too', async () => {
  const link = at(textIn('figure.txt').trim().split('\n'), -1);
  const { status } = await terminal.run([
    'compare',
    link,
    '--jobs',
    '1',
    '--out',
    'again.svg',
    '--out',
    'again.png',
  ]);
  expect(status).toBe(0);
  expect([textIn('again.svg'), textIn('again.csv')]).toEqual([textIn('figure.svg'), textIn('figure.csv')]);
  const png = new Uint8Array(readFileSync(terminal.path('again.png')));
  expect(UPNG.decode(png.buffer)).toMatchObject({ width: 1680, tabs: { tEXt: { Software: 'Sparring' } } });
  expect((await terminal.run(['compare', link, '--jobs', '1', '--out', 'again.png'])).status).toBe(0);
});

it('goes on after an interruption from the runs that had finished, and one process gives what two do', async () => {
  const child = other.start([...PAIR, '--seeds', '50', '--jobs', '2']);
  child.stderr.on('data', (text) => /^1\/50/m.test(String(text)) && child.kill('SIGINT'));
  expect(await once(child, 'close')).toEqual([130, null]);
  const kept = readdirSync(other.path('cache/comparisons')).map((name) =>
    other.path(`cache/comparisons/${name}`),
  );
  // A mark that only a kept run can carry shows that it was not trained again.
  for (const file of kept)
    writeFileSync(file, readFileSync(file, 'utf8').replace('"steps":[0', '"steps":[-1'));
  expect(await other.json([...PAIR, '--jobs', '1', '--out', 'all.json'])).toEqual([result]);
  expect(readFileSync(other.path('all.json'), 'utf8')).toContain('"steps":[-1');
});

it('a method with no hooks is compared with the recipe that it extends, and is the same', async () => {
  writeFileSync(terminal.path('idea.js'), "export default { extends: 'grpo' };");
  const args = ['compare', './idea.js', ...SMALL, '--seeds', '2', '--first-seed', '5', '--jobs', '2'];
  expect(await terminal.json(args)).toMatchObject([{ a: result.a, b: result.a, verdict: 'unclear' }]);
});

it("one recipe alone is its card's comparison, until a flag names another task", async () => {
  const card = await claimComparison(recipeNamed('dr-grpo'));
  expect((await readTargets('dr-grpo', undefined, {})).comparison).toEqual(card);
  expect((await readTargets(writeComparisonLink(card), undefined, {})).comparison).toEqual(card);
  const { comparison } = await readTargets('dr-grpo', undefined, { task: 'subtraction', tokens: '900' });
  expect(comparison).toMatchObject({
    seeds: [1, 2, 3, 4, 5],
    b: { settings: { recipe: 'grpo', task: 'subtraction', tokens: 900 } },
  });
});

it('a flag holds for both, even where it is the default of one', async () => {
  const { comparison } = await readTargets('grpo', 'dr-grpo', { set: ['loss=sequences'] });
  expect(comparison.b.settings).toMatchObject({ recipe: 'dr-grpo', loss: 'sequences', advantage: 'centred' });
});

it.each([
  [['grpo', 'nothing'], '"nothing" is not one of'],
  [['grpo', '--seeds', '1'], '--seeds: must be a whole number from 2'],
  [['grpo', '--set', 'seed=3'], '--first-seed'],
  [['grpo', 'spiral'], 'spiral needs a task that offers "game"'],
  [['grpo', '--out', 'figure.pdf'], 'must end in one of .svg'],
  [['grpo', '--out', 'mine.svg'], 'mine.csv'],
])('compare %j is refused before any training', async (args, cause) => {
  writeFileSync(terminal.path('mine.csv'), 'question,answer\n');
  const { status, stderr } = await terminal.run(['compare', ...args]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(textIn('mine.csv')).toBe('question,answer\n');
});
