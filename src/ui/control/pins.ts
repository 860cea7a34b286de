/** Runs that stay on the charts, behind whichever run is open. */
import { readRun } from '../../storage/database.ts';
import { pinnedIds } from '../../storage/preferences.ts';
import { type Pin, usePage } from '../state/store.ts';

/** Adds the pin, or brings it up to date. */
export function pin(added: Pin): void {
  const { pins } = usePage.getState();
  const isNew = pins.every(({ id }) => id !== added.id);
  usePage.setState({
    pins: isNew ? [...pins, added] : pins.map((each) => (each.id === added.id ? added : each)),
  });
  if (isNew) pinnedIds.write([...new Set([...pinnedIds.read(), added.id])]);
}

export function unpin(id: string): void {
  usePage.setState(({ pins }) => ({ pins: pins.filter((each) => each.id !== id) }));
  pinnedIds.write(pinnedIds.read().filter((each) => each !== id));
}

/** The open run, or a saved one. One that can no longer be read is unpinned. */
export async function pinRun(id: string): Promise<void> {
  const page = usePage.getState();
  const run = id === page.runId ? page : (await readRun(id).catch(() => undefined))?.saved;
  if (run) pin({ id, experiment: run.experiment, history: run.history });
  else unpin(id);
}

export async function restorePins(): Promise<void> {
  for (const id of pinnedIds.read()) await pinRun(id);
}
