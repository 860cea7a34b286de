import type { Task } from '../../tasks/task.ts';
import { CLOCK_LOOK } from './clock-table.tsx';
import { COLUMN_LOOKS } from './columns/index.tsx';
import { COUNTDOWN_LOOK } from './countdown-totals.tsx';
import { ENGLISH_LOOKS } from './english/index.tsx';
import { GAME_LOOKS } from './games/index.ts';
import { HANDWRITING_LOOK } from './handwriting/index.tsx';
import { LevelBars } from './level-bars.tsx';
import { MAZE_LOOK } from './maze-paths.tsx';
import type { Look } from './picture.ts';
import { PROGRAMS_LOOK } from './program-facts.tsx';
import { REVIEW_LOOKS } from './review/index.ts';
import { SCENE_LOOKS } from './scenes/index.tsx';
import { SORT_LOOK } from './sort-rows.tsx';
import { TOOL_LOOKS } from './tools/index.ts';

/** By task id. */
const LOOKS: Readonly<Record<string, Look>> = {
  clock: CLOCK_LOOK,
  'clock-free': CLOCK_LOOK,
  maze: MAZE_LOOK,
  countdown: COUNTDOWN_LOOK,
  'countdown-judged': COUNTDOWN_LOOK,
  programs: PROGRAMS_LOOK,
  sort: SORT_LOOK,
  handwriting: HANDWRITING_LOOK,
  ...ENGLISH_LOOKS,
  ...SCENE_LOOKS,
  ...COLUMN_LOOKS,
  ...GAME_LOOKS,
  ...TOOL_LOOKS,
  ...REVIEW_LOOKS,
};

const PLAIN: Look = { Picture: LevelBars };

export const lookOf = (taskId: string): Look => LOOKS[taskId] ?? PLAIN;

/** What draws a task's rule. Where a file's answers disagree with that rule, nothing does. */
export const ruleLookOf = (task: Task): Look =>
  task.kind !== 'game' && task.overruled ? PLAIN : lookOf(task.id);
