/** What users made with the release must go on working. These tests know only the command and the docs. */
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Papa from 'papaparse';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { Terminal } from '../testing/cli.ts';
import { EXPECTED, released, releasedJson, releasedPath, resultIn, sha256 } from '../testing/released.ts';

type Value = string | number | boolean;

interface Link {
  readonly about: string;
  readonly link: string;
  readonly data?: string;
  readonly settings: Record<string, Value>;
  readonly edits: { step: number; key: string; value: Value }[];
  readonly sweepFile: string;
}

interface Surface {
  readonly commands: Record<string, { flags: string[]; choices: string[] }>;
  readonly recipes: Record<string, { tasks: string[]; settings: string[]; metrics: string[] }>;
  readonly tasks: string[];
  readonly models: string[];
  readonly labs: string[];
  readonly ownSettings: string[];
  readonly commonMetrics: string[];
}

interface Member {
  readonly link: string;
  readonly file: string;
  readonly settings: Record<string, Value>;
  readonly step: number | null;
}

const ROOT = fileURLToPath(new URL('../../', import.meta.url));

const terminal = new Terminal();

afterAll(() => {
  terminal.remove();
  vi.resetConfig();
});

vi.setConfig({ maxConcurrency: 3 });

const written = (name: string): Buffer => readFileSync(terminal.path(name));

const rowsOf = (csv: Buffer): Record<string, string>[] =>
  Papa.parse<Record<string, string>>(String(csv), { header: true, skipEmptyLines: true }).data;

async function succeed(...args: string[]): Promise<{ stdout: string; stderr: string }> {
  const outcome = await terminal.run(args);
  expect(outcome.status, outcome.stderr).toBe(0);
  return outcome;
}

/** The runs of an unfinished sweep. Nothing is trained, so this is also the quick way to resolve settings. */
async function standing(folder: string, ...args: string[]): Promise<Member[]> {
  const { status, stdout, stderr } = await terminal.run([
    'sweep',
    ...args,
    `--out=${folder}`,
    '--status',
    '--json',
  ]);
  expect(status, stderr).toBe(1);
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

describe.concurrent.each(Object.entries(EXPECTED.runs))('the run file %s', (name, expected) => {
  const { step, metrics, adapters, solve, peft } = expected;
  const file = releasedPath(`runs/${name}.sparring`);

  it('carries on to the same bits', async () => {
    const steps = await terminal.json<{ step: number }>(['run', file, '--out', `${name}.sparring`]);
    expect(steps[0].step).toBe(step + 1);
    expect(resultIn(written(`${name}.sparring`))).toMatchObject({ metrics, adapters });
  });

  it('gives the same answer', async () => {
    expect(await terminal.json(['solve', '--run', file], solve.input)).toMatchObject([solve.output]);
  });

  it('exports the same adapter', async () => {
    await succeed('export', file, '--format', 'peft', '--out', name);
    expect(sha256(written(`${name}/adapter_model.safetensors`))).toBe(peft);
  });
});

it.concurrent('a run file exports the metrics that it holds', async () => {
  const { step, metrics } = EXPECTED.runs['self-play'];
  await succeed('export', releasedPath('runs/self-play.sparring'), '--format', 'csv', '--out', 'metrics.csv');
  const numbers = rowsOf(written('metrics.csv')).map((row) =>
    Object.fromEntries(Object.entries(row).map(([name, cell]) => [name, Number.parseFloat(cell)])),
  );
  expect(numbers).toMatchObject(metrics.slice(0, step + 1));
});

describe.concurrent('a link means the same experiment', () => {
  it.each(releasedJson<Link[]>('links.json'))(
    '$about',
    async ({ link, data, settings, edits, sweepFile }) => {
      const [member] = await standing('none', link, ...(data ? ['--set', `data=${releasedPath(data)}`] : []));
      expect(member.settings).toMatchObject(settings);
      expect([...new URLSearchParams(member.link.slice(1))].filter(([key]) => key.startsWith('at.'))).toEqual(
        edits.map(({ step, key, value }) => [`at.${step}.${key}`, String(value)]),
      );
      // Under another name, a sweep would not find the run that it has begun.
      expect(basename(member.file)).toBe(sweepFile);
    },
  );
});

describe.concurrent('the released names', () => {
  const surface = releasedJson<Surface>('surface.json');
  const recipes = Object.entries(surface.recipes);

  it.each(Object.entries(surface.commands))('%s has its flags', async (command, { flags, choices }) => {
    const { stdout } = await succeed(command, '--help');
    expect(stdout).toContain(`sparring ${command}`);
    expect(stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm)).toEqual(expect.arrayContaining(flags));
    // The help of `list` does not name its kinds, each of which is asked for below.
    for (const choice of command === 'list' ? [] : choices) expect(stdout).toContain(`"${choice}"`);
  });

  it.each(['tasks', 'models', 'labs'] as const)('%s are listed', async (kind) => {
    const [entries] = await terminal.json<{ id: string }[]>(['list', kind]);
    expect(entries.map(({ id }) => id)).toEqual(expect.arrayContaining(surface[kind]));
  });

  it('recipes are listed, and suit the same tasks', async () => {
    const [entries] = await terminal.json<{ id: string; tasks: string[] }[]>(['list', 'recipes']);
    for (const [id, { tasks }] of recipes)
      expect(entries.find((entry) => entry.id === id)?.tasks, id).toEqual(expect.arrayContaining(tasks));
  });

  it.each([...new Set(recipes.map(([, { tasks }]) => tasks[0]))])(
    'recipes for %s have their settings',
    async (task) => {
      const some = recipes.filter(([, { tasks }]) => tasks[0] === task);
      const members = await standing(
        'none',
        '--task',
        task,
        '--vary',
        `recipe=${some.map(([id]) => id).join()}`,
      );
      for (const [index, [id, { settings }]] of some.entries())
        expect(Object.keys(members[index].settings), id).toEqual(expect.arrayContaining(settings));
    },
  );

  it('settings for your own code and files are offered', async () => {
    const { stderr } = await terminal.run(['run', '--set', 'unknown=1']);
    expect(stderr.split(/[\s,]+/)).toEqual(expect.arrayContaining(surface.ownSettings));
  });

  // No command lists the metrics, but this page is generated from their definitions and tested to be current.
  it('metrics are in the reference', () => {
    const page = readFileSync(join(ROOT, 'docs', 'metrics.md'), 'utf8');
    expect(page.match(/(?<=^\| `)[^`]+/gm)).toEqual(
      expect.arrayContaining([...surface.commonMetrics, ...recipes.flatMap(([, { metrics }]) => metrics)]),
    );
  });
});

describe.concurrent('labs', () => {
  const handIns = [...new Set(EXPECTED.replays.map(({ file }) => file))];
  beforeAll(() => cpSync(releasedPath('hand-ins'), terminal.path('hand-ins'), { recursive: true }));

  it.each(handIns)('%s replays', async (file) => {
    expect(await terminal.json(['replay', file])).toMatchObject(
      EXPECTED.replays.filter((replay) => replay.file === file),
    );
  });

  it('hand-ins pool to the same table', async () => {
    await succeed('pool', ...handIns, '--out', 'class.csv');
    expect(rowsOf(written('class.csv'))).toMatchObject(rowsOf(released('class.csv')));
  });

  it('a lab file keeps the key under which work on it is stored', async () => {
    const { stderr } = await succeed('check-lab', releasedPath('lab.yaml'));
    expect(stderr).toContain(EXPECTED.lab.key);
  });
});

it.concurrent('a sweep that was left half done goes on where it stopped', async () => {
  const { args, steps, files } = EXPECTED.sweep;
  const names = Object.keys(files);
  cpSync(releasedPath('sweep'), terminal.path('sweep'), { recursive: true });
  expect((await standing('sweep', ...args)).map(({ step }) => step)).toEqual(steps);

  const { stderr } = await succeed('sweep', ...args, '--out', 'sweep', '--jobs', '1');
  expect(stderr).toMatch(/Resuming .* at step 3/);
  expect(readdirSync(terminal.path('sweep')).sort()).toEqual(names.toSorted());
  expect(sha256(written(`sweep/${names[0]}`))).toBe(sha256(released(`sweep/${names[0]}`)));
  for (const name of names) expect(resultIn(written(`sweep/${name}`)), name).toMatchObject(files[name]);
});
