/** What a user does to a memory, as changes of its settings. */

import type { SettingValues } from '../../recipes/settings.ts';
import { listedIn, type MemorySettings } from '../../recipes/shared/memory.ts';
import type { Notes } from '../../tasks/agents/world.ts';

export interface Curation {
  readonly pinned: readonly string[];
  readonly deleted: readonly string[];
  readonly size: number;
}

export const curationIn = (notes: Notes, settings: SettingValues): Curation => ({
  pinned: listedIn(notes, String(settings['memory.pinned'] ?? '')),
  deleted: listedIn(notes, String(settings['memory.deleted'] ?? '')),
  size: Number(settings['memory.size'] ?? Number.POSITIVE_INFINITY),
});

export const settingsOf = ({ pinned, deleted, size }: Curation): MemorySettings => ({
  'memory.pinned': pinned.join('; '),
  'memory.deleted': deleted.join('; '),
  'memory.size': size,
});

/** Only the settings that differ, so that a link's later edits of the others stand. */
export function changesBetween(before: Curation, after: Curation): SettingValues {
  const old: SettingValues = settingsOf(before);
  return Object.fromEntries(Object.entries(settingsOf(after)).filter(([key, value]) => old[key] !== value));
}

const without = (texts: readonly string[], text: string): string[] => texts.filter((each) => each !== text);

export const unpinned = (now: Curation, text: string): Curation => ({
  ...now,
  pinned: without(now.pinned, text),
});

export const undeleted = (now: Curation, text: string): Curation => ({
  ...now,
  deleted: without(now.deleted, text),
});

/** It also adds an entry. The latest comes first, and so beats any rival. There is always room for it. */
export function pinned(now: Curation, text: string): Curation {
  const first = [text, ...without(now.pinned, text)];
  return { ...undeleted(now, text), pinned: first, size: Math.max(now.size, first.length) };
}

export const deleted = (now: Curation, text: string): Curation => ({
  ...unpinned(now, text),
  deleted: [...without(now.deleted, text), text],
});

export const rewritten = (now: Curation, old: string, text: string): Curation =>
  old === text ? now : pinned(deleted(now, old), text);
