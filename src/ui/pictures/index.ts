import { CLOCK_LOOK } from './clock-table.tsx';
import { LevelBars } from './level-bars.tsx';
import type { Look } from './picture.ts';

/** By task id. */
const LOOKS: Readonly<Record<string, Look>> = {
  clock: CLOCK_LOOK,
  'clock-free': CLOCK_LOOK,
};

const PLAIN: Look = { Picture: LevelBars };

export const lookOf = (taskId: string): Look => LOOKS[taskId] ?? PLAIN;
