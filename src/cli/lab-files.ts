/** Labs in Node: the shipped ones, and their runs. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Lab, readLab } from '../labs/lab.ts';
import { type Observations, perform } from '../labs/observations.ts';
import type { Plan } from '../labs/plan.ts';
import { type Recording, recordingSchema } from '../labs/work.ts';
import { platform } from '../library/node-platform.ts';
import { Session } from '../library/session.ts';
import { parseJson } from '../model/json-file.ts';
import { PACKAGE_ROOT } from '../node/files.ts';
import { Run } from '../run/run.ts';
import type { Experiment } from '../run/schedule.ts';

const LESSONS = join(PACKAGE_ROOT, 'src', 'labs', 'lessons');

export function shippedLabs(): Lab[] {
  return readdirSync(LESSONS)
    .sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))
    .map((file) => readLab(file, readFileSync(join(LESSONS, file), 'utf8')));
}

export async function shippedRecording({ id, key }: Lab): Promise<Recording | undefined> {
  if (shippedLabs().every((lab) => lab.key !== key)) return undefined;
  const file = join(PACKAGE_ROOT, 'public', 'labs', `${id}.json`);
  return parseJson(file, readFileSync(file), recordingSchema);
}

export async function startRun(experiment: Experiment): Promise<Run> {
  return (await Session.open({ experiment }, platform)).run;
}

export async function performPlan({ experiment, needs }: Plan): Promise<Observations> {
  return perform(await startRun(experiment), needs);
}
