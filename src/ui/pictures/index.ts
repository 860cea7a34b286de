/** Each task's look, whose code is fetched when that task is first on the page. */
import { useEffect } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../model/errors.ts';
import { notify, taskOf, usePage } from '../state/store.ts';
import { LevelBars } from './level-bars.tsx';
import type { Look } from './picture.ts';

type Loader = () => Promise<Look | undefined>;

/** For tasks whose looks are in one module, by task id. */
const family = (ids: readonly string[], load: () => Promise<Readonly<Record<string, Look>>>) =>
  Object.fromEntries(ids.map((id): [string, Loader] => [id, async () => (await load())[id]]));

const clock: Loader = async () => (await import('./clock-table.tsx')).CLOCK_LOOK;
const countdown: Loader = async () => (await import('./countdown-totals.tsx')).COUNTDOWN_LOOK;
const workshop: Loader = async () => (await import('./agents/workshop-calls.tsx')).WORKSHOP_LOOK;

/** By task id. */
export const LOOKS: Readonly<Record<string, Loader>> = {
  clock,
  'clock-free': clock,
  countdown,
  'countdown-judged': countdown,
  maze: async () => (await import('./maze-paths.tsx')).MAZE_LOOK,
  programs: async () => (await import('./program-facts.tsx')).PROGRAMS_LOOK,
  sort: async () => (await import('./sort-rows.tsx')).SORT_LOOK,
  handwriting: async () => (await import('./handwriting/index.tsx')).HANDWRITING_LOOK,
  ...family(
    ['stories', 'reading', 'secret'],
    async () => (await import('./english/index.tsx')).ENGLISH_LOOKS,
  ),
  ...family(
    ['scenes', 'scenes-captions', 'scenes-quality', 'scenes-zoom', 'scenes-pairs'],
    async () => (await import('./scenes/index.tsx')).SCENE_LOOKS,
  ),
  search: async () => (await import('./agents/search-hops.tsx')).SEARCH_LOOK,
  workshop,
  'workshop-window': workshop,
  repair: async () => (await import('./agents/repair-paths.tsx')).REPAIR_LOOK,
  packing: async () => (await import('./agents/packing-look.tsx')).PACKING_LOOK,
  passages: async () => (await import('./agents/passage-facts.tsx')).PASSAGES_LOOK,
  ...family(['addition', 'subtraction'], async () => (await import('./columns/index.tsx')).COLUMN_LOOKS),
  ...family(['tic-tac-toe', 'kuhn-poker'], async () => (await import('./games/index.ts')).GAME_LOOKS),
  ...family(['calculator', 'calculator-off'], async () => (await import('./tools/index.ts')).TOOL_LOOKS),
  ...family(
    ['worksheet', 'worksheet-hard', 'worksheet-total'],
    async () => (await import('./review/index.ts')).REVIEW_LOOKS,
  ),
};

const PLAIN: Look = { Picture: LevelBars };
const LOADING: Look = { Picture: () => null };

const useLooks = create<Readonly<Record<string, Look>>>(() => ({}));

async function fetchLook(id: string): Promise<void> {
  if (id in useLooks.getState()) return;
  useLooks.setState({ [id]: LOADING });
  const look = await LOOKS[id]?.().catch((error: unknown) => {
    notify(
      'look',
      'error',
      `Cannot load the pictures of ${id}: ${messageOf(error)}. Reload the page to try again.`,
    );
    return undefined;
  });
  useLooks.setState({ [id]: look ?? PLAIN });
}

/** That of the open run's task. Until its code arrives, it draws nothing and has no `game`. */
export function useLook(): Look {
  const id = usePage(({ experiment }) => experiment.settings.task);
  useEffect(() => void fetchLook(id), [id]);
  return useLooks((looks) => (id in LOOKS ? (looks[id] ?? LOADING) : PLAIN));
}

/** What draws a task's rule. Where a file's answers disagree with that rule, nothing does. */
export function useRuleLook(): Look {
  const [task, look] = [usePage(taskOf), useLook()];
  return task.kind !== 'game' && task.overruled ? PLAIN : look;
}
