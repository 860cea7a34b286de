/** Everything that the views draw. `control/` writes it, and the views only read it and give commands. */

import { create } from 'zustand';
import type { Progress } from '../../../workers/downloads.ts';
import type { RunFacts } from '../../../workers/run-host.ts';
import type { Reference } from '../../custom/attachments.ts';
import type { Code } from '../../custom/settings.ts';
import { LAYOUT_SETTINGS } from '../../custom/settings.ts';
import { baseFor, taskNamed, withoutGame } from '../../experiment/registry.ts';
import { recipeNamed } from '../../recipes/index.ts';
import type { Recipe } from '../../recipes/recipe.ts';
import type { StepRecord } from '../../run/record.ts';
import {
  type Experiment,
  expectedSteps,
  hasMoreSteps,
  type Settings,
  settingsAt,
  tokensAt,
} from '../../run/schedule.ts';
import type { Scene } from '../../run/turns.ts';
import type { RunSummary } from '../../storage/database.ts';
import type { Game } from '../../tasks/games/game.ts';
import type { Task, VerifiedTask } from '../../tasks/task.ts';
import { PLAIN_VIEW, type View } from './view.ts';

export type Hold =
  | { readonly for: 'consent'; readonly code: readonly Code[] }
  | { readonly for: 'file'; readonly file: Reference }
  | { readonly for: 'problems' | 'task' | 'base' };

/** What belongs to the open run, and goes with it. */
export interface RunState {
  readonly history: readonly StepRecord[];
  /** The latest steps, oldest first. The last may be unfinished. */
  readonly scenes: readonly Scene[];
  /** The one in the arena. At full speed it lags, to stay long enough to be read. */
  readonly scene: Scene | undefined;
  /** The group that the user chose, which holds the arena still. */
  readonly held: { readonly scene: Scene; readonly group: number } | undefined;
  readonly facts: RunFacts | undefined;
  /** As of the last checkpoint, so it changes every few seconds. */
  readonly recipeState: unknown;
  /** Set while the run is being opened. */
  readonly loading: Progress | undefined;
  /** What the run is waiting for from the user, before it can open. */
  readonly hold: Hold | undefined;
  /** Why the run cannot go on as it is. */
  readonly failure: { readonly name: string; readonly message: string } | undefined;
  readonly playing: boolean;
  /** Set while the run is being shown phase by phase. */
  readonly byPhase: boolean;
  /** Wall-clock time, evaluation included. */
  readonly msPerStep: number | undefined;
  readonly savedStep: number | undefined;
  /** The experiment with the changes that a busy worker has yet to take, so that a reload keeps them. */
  readonly intended: Experiment | undefined;
  /** The history of plain practice from the same base, if this run races it. */
  readonly rival: readonly StepRecord[] | undefined;
}

export const NO_RUN: RunState = {
  history: [],
  scenes: [],
  scene: undefined,
  held: undefined,
  facts: undefined,
  recipeState: undefined,
  loading: { label: 'Starting' },
  hold: undefined,
  failure: undefined,
  playing: false,
  byPhase: false,
  msPerStep: undefined,
  savedStep: undefined,
  intended: undefined,
  rival: undefined,
};

export interface Pin {
  readonly id: string;
  readonly experiment: Experiment;
  readonly history: readonly StepRecord[];
}

export interface Notice {
  /** A notice replaces any earlier one on its topic. */
  readonly topic: string;
  readonly tone: 'info' | 'error';
  readonly text: string;
  /** A saved run to name after the text, with the way back to it. */
  readonly runId?: string | undefined;
}

export interface PageState extends RunState {
  readonly runId: string;
  readonly experiment: Experiment;
  readonly view: View;
  readonly slow: boolean;
  readonly pins: readonly Pin[];
  readonly stored: readonly RunSummary[];
  readonly notices: readonly Notice[];
}

export const usePage = create<PageState>(() => {
  return {
    ...NO_RUN,
    runId: '',
    // Nothing is drawn until the address has been read, which loads the recipe that it names and no other.
    experiment: { settings: {} as Settings, edits: [] },
    view: PLAIN_VIEW,
    slow: false,
    pins: [],
    stored: [],
    notices: [],
  };
});

export const stepOf = ({ history }: Pick<PageState, 'history'>): number => Math.max(0, history.length - 1);

/** Tasks as a run found them to be, where a file or code of the user's decides their levels. */
const foundTasks = new Map<string, Task>();
const taskKey = ({ settings }: Experiment): string =>
  ['task', 'own.task', 'data', ...LAYOUT_SETTINGS, 'data.skip', 'data.evaluated']
    .map((key) => settings[key])
    .join('\n');

/** Whether their figures are about the same problems. */
export const isSameTask = (a: Experiment, b: Experiment): boolean => taskKey(a) === taskKey(b);

export function rememberTask(experiment: Experiment, { task }: RunFacts): void {
  const { settings } = experiment;
  if ('own.task' in settings || 'data' in settings)
    foundTasks.set(taskKey(experiment), { ...withoutGame(baseFor(settings.task)).task, ...task });
}

export const taskOf = ({ experiment }: Pick<PageState, 'experiment'>): Task =>
  foundTasks.get(taskKey(experiment)) ?? taskNamed(experiment.settings.task);
/** One of these two is undefined. */
export function gameOf(page: Pick<PageState, 'experiment'>): Game | undefined {
  const task = taskOf(page);
  return task.kind === 'game' ? task.game : undefined;
}
export function problemTaskOf(page: Pick<PageState, 'experiment'>): VerifiedTask | undefined {
  const task = taskOf(page);
  return task.kind === 'game' ? undefined : task;
}
export const recipeOf = ({ experiment }: Pick<PageState, 'experiment'>): Recipe =>
  recipeNamed(experiment.settings.recipe);

/** The recipe's own state. A method of the user's keeps it beside its own. */
export function recipeStateOf({
  experiment,
  recipeState,
}: Pick<PageState, 'experiment' | 'recipeState'>): unknown {
  const isWrapped =
    'own.method' in experiment.settings && recipeState instanceof Object && 'recipe' in recipeState;
  return isWrapped ? recipeState.recipe : recipeState;
}

const isMidStep = ({ scenes }: Pick<PageState, 'scenes'>): boolean =>
  (scenes.at(-1)?.phase ?? 'update') !== 'update';

/** The next step that has not begun, which is where a change takes effect. */
export const comingStep = (state: Pick<PageState, 'history' | 'scenes'>): number =>
  stepOf(state) + (isMidStep(state) ? 2 : 1);

export const comingSettings = (state: PageState): Settings => settingsAt(state.experiment, comingStep(state));

export const isFinished = ({ experiment, history }: Pick<PageState, 'experiment' | 'history'>): boolean =>
  history.length > 0 && !hasMoreSteps(experiment, history.at(-1));

/** Under a budget of tokens it is an estimate. */
export function totalSteps(state: Pick<PageState, 'experiment' | 'history'>): number {
  const step = stepOf(state);
  if (isFinished(state)) return step;
  const settings = settingsAt(state.experiment, step + 1);
  const expected = expectedSteps(settings, step, tokensAt(state.history.at(-1)));
  // To two digits, so that an axis does not move at every step.
  return expected === settings.steps ? expected : Math.max(step + 1, Number(expected.toPrecision(2)));
}

export function dismiss(topic: string): void {
  usePage.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.topic !== topic) }));
}

export function notify(topic: string, tone: Notice['tone'], text: string, runId?: string): void {
  dismiss(topic);
  usePage.setState(({ notices }) => ({ notices: [...notices, { topic, tone, text, runId }] }));
}
