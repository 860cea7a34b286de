/** The command line, as the reference that the page must equal. */
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readRunFile } from '../../src/formats/run-file.ts';
import { mapValues } from '../../src/graph/arrays.ts';
import { bytesOf } from '../../src/graph/tensor.ts';
import { hashOf } from '../../src/model/model-files.ts';
import type { SavedRun } from '../../src/run/record.ts';
import { SPARRING } from '../../src/testing/command.ts';
import { SMALL } from './playground.ts';
import { ROOT } from './site.ts';

/** Runs a link, or resumes a run file, and gives the run file that results. */
export async function cliRun(start: string | Uint8Array, ...flags: string[]): Promise<Uint8Array> {
  const folder = await mkdtemp(join(tmpdir(), 'sparring-'));
  const file = join(folder, 'run.sparring');
  try {
    if (typeof start !== 'string') await writeFile(file, start);
    const target = typeof start === 'string' ? start : file;
    await promisify(execFile)(process.execPath, [...SPARRING, 'run', target, '--out', file, ...flags], {
      cwd: ROOT,
    });
    return await readFile(file);
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** All of a run that must be the same to the bit: everything but its name and its timings. */
export async function bitsOf(run: SavedRun | Uint8Array): Promise<unknown> {
  const { experiment, history, groups, checkpoint, provenance } =
    run instanceof Uint8Array ? await readRunFile('run', run) : run;
  return {
    experiment,
    provenance,
    groups,
    history: history.map((record) => ({
      ...record,
      metrics: Object.fromEntries(
        Object.entries(record.metrics).filter(([name]) => !name.startsWith('time/')),
      ),
    })),
    ...checkpoint,
    adapters: mapValues(checkpoint.adapters, ({ updates, parameters, mean, variance }) => [
      updates,
      ...[parameters, mean, variance].map((vector) => hashOf(bytesOf(vector))),
    ]),
  };
}

/** Twenty steps with a change in mid-run, which several tests reach by different roads. */
export const TWENTY = `${SMALL}&steps=20&at.14.solver.lr=0.001`;

const made = new Map<string, Promise<Uint8Array>>();

export function twentySteps(stopAt = 20): Promise<Uint8Array> {
  const file = made.get(String(stopAt)) ?? cliRun(TWENTY, '--stop-at', String(stopAt));
  made.set(String(stopAt), file);
  return file;
}
