/** The open run's memory as it will be at the next step, and the way to change it. */
import { useMemo } from 'react';
import { z } from 'zod';
import type { SettingValues } from '../../recipes/settings.ts';
import { worldOf } from '../../recipes/shared/acting.ts';
import { asEdited, memorySchema } from '../../recipes/shared/memory.ts';
import { settingsAt, tokensAt } from '../../run/schedule.ts';
import { changeAll } from '../control/player.ts';
import {
  comingSettings,
  comingStep,
  isFinished,
  type PageState,
  stepOf,
  taskOf,
  usePage,
} from '../state/store.ts';
import { type Curation, changesBetween, curationIn, settingsOf } from './memory-edits.ts';
import { useRecipeState } from './use-recipe-state.ts';

const stateSchema = z.object({ memory: memorySchema });

export const FURTHER_STEPS = 5;

/** Any other change would start a finished run again, and so lose the very memory that is being edited. */
function longer(page: PageState): SettingValues {
  const [{ steps, tokens }, step, spent] = [
    comingSettings(page),
    stepOf(page),
    tokensAt(page.history.at(-1)),
  ];
  if (!isFinished(page)) return {};
  return {
    ...(steps < step + FURTHER_STEPS && { steps: step + FURTHER_STEPS }),
    ...(tokens > 0 && { tokens: Math.ceil(spent * (1 + FURTHER_STEPS / Math.max(1, step))) }),
  };
}

/** It reads the page afresh, with any change still on its way to the worker, so that quick clicks add up. */
async function curate(edit: (now: Curation) => Curation): Promise<void> {
  const page = usePage.getState();
  const settings = settingsAt(page.intended ?? page.experiment, comingStep(page));
  const before = curationIn(worldOf(taskOf(page)).notes, settings);
  const changes = changesBetween(before, edit(before));
  if (Object.keys(changes).length > 0) await changeAll({ ...changes, ...longer(page) });
}

export function useMemory() {
  const { notes } = worldOf(usePage(taskOf));
  const stored = useRecipeState(stateSchema)?.memory;
  const experiment = usePage((state) => state.intended ?? state.experiment);
  const step = usePage(comingStep);
  const isPlaying = usePage(({ playing }) => playing);
  return useMemo(() => {
    const curationAt = (when: number): Curation => curationIn(notes, settingsAt(experiment, when));
    const [curation, earlier] = [curationAt(step), curationAt(step - 1)];
    const entries = asEdited(notes, stored ?? [], settingsOf(curation), step);
    const isStored = (text: string): boolean => stored?.some((entry) => entry.text === text) ?? false;
    /** Whether the run still has it. While it plays, the page's copy is a few seconds old. */
    const isHeld = (text: string): boolean => !isPlaying && isStored(text) && !earlier.deleted.includes(text);
    return { notes, entries, curation, curate, isStored, isHeld };
  }, [notes, stored, experiment, step, isPlaying]);
}
