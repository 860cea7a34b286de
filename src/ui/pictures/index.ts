import { CLOCK_LOOK } from './clock-table.tsx';
import { COUNTDOWN_LOOK } from './countdown-totals.tsx';
import { LevelBars } from './level-bars.tsx';
import { MAZE_LOOK } from './maze-paths.tsx';
import type { Look } from './picture.ts';
import { PROGRAMS_LOOK } from './program-facts.tsx';
import { SORT_LOOK } from './sort-rows.tsx';

/** By task id. */
const LOOKS: Readonly<Record<string, Look>> = {
  clock: CLOCK_LOOK,
  'clock-free': CLOCK_LOOK,
  maze: MAZE_LOOK,
  countdown: COUNTDOWN_LOOK,
  programs: PROGRAMS_LOOK,
  sort: SORT_LOOK,
};

const PLAIN: Look = { Picture: LevelBars };

export const lookOf = (taskId: string): Look => LOOKS[taskId] ?? PLAIN;
