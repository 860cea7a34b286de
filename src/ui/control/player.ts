/** The commands that the views give: which run is open, and what it does. */
import type { Backend } from '../../engine/backends.ts';
import { makeExperiment } from '../../experiment/experiment.ts';
import type { Link } from '../../experiment/link.ts';
import { isBrought } from '../../experiment/registry.ts';
import { type Field, formFields, OWN_FIELDS } from '../../experiment/schema.ts';
import { messageOf } from '../../model/errors.ts';
import type { SettingValue, SettingValues } from '../../recipes/settings.ts';
import type { SavedRun } from '../../run/record.ts';
import { type Experiment, settingsAt } from '../../run/schedule.ts';
import type { StoredRun } from '../../storage/database.ts';
import { RunKeeper } from '../../storage/run-keeper.ts';
import { editLabel, runName } from '../compare/labels.ts';
import { admit } from '../custom/admission.ts';
import { useComparisons } from '../state/comparisons.ts';
import { comingSettings, comingStep, dismiss, isFinished, NO_RUN, notify, usePage } from '../state/store.ts';
import { CONTROLS, readView, type View } from '../state/view.ts';
import { writeAddress } from './address.ts';
import { carryOver, describeCarried, type Origin } from './carry-over.ts';
import { OpenRun } from './open-run.ts';
import { withChoice } from './pairing.ts';
import { WorkerSlot } from './worker-slot.ts';

interface Opening {
  readonly experiment: Experiment;
  readonly view?: View;
  readonly saved?: SavedRun | undefined;
  readonly keeper?: RunKeeper;
  readonly savedStep?: number | undefined;
  /** What becomes of the address. A link that was refused is left there to be mended. */
  readonly address: 'push' | 'replace' | 'leave';
  /** Set if the run that was open must not be stored again. */
  readonly discards?: boolean;
  /** Set if a comparison that is on the page stays there. */
  readonly behind?: boolean;
  /** What the user should know of how the experiment was made. */
  readonly remarks?: readonly string[];
}

type Choice = 'task' | 'recipe';

interface Switch extends Pick<Opening, 'remarks'> {
  /** Which of the two the user picked, if either. */
  readonly chose?: Choice;
  readonly origin?: Origin;
  /** Settings that must stay as the target has them. */
  readonly held?: readonly string[];
}

/** The topic of the notice that says what went where. */
const CHANGE = 'change';

const slot = new WorkerSlot();
let current: OpenRun | undefined;
let vacated = Promise.resolve();

export function openRun(): OpenRun {
  if (!current) throw new Error('The page has not opened a run yet');
  return current;
}

/** The present view, less any field for a setting that `experiment` does not have. */
function viewFor(experiment: Experiment): View {
  const { keys } = usePage.getState().view;
  const known = [...CONTROLS, ...Object.keys(formFields(experiment.settings))];
  const controls = keys.controls?.split(',').filter((name) => known.includes(name));
  return readView({ experiment, view: controls ? { ...keys, controls: controls.join() } : keys });
}

/** The run that a change of experiment clears from the page. It is still named after further changes. */
function clearedRun({ address, saved }: Opening): string | undefined {
  const { notices, runId, view } = usePage.getState();
  // An article or a lab starts runs as a matter of course.
  if (address !== 'push' || saved || view.embed || view.lab) return undefined;
  return current?.run.step ? runId : notices.find(({ topic }) => topic === CHANGE)?.runId;
}

function tell(remarks: readonly string[] = [], runId?: string): void {
  if (remarks.length > 0 || runId) notify(CHANGE, 'info', remarks.join(' '), runId);
  else dismiss(CHANGE);
}

/** A run loads nothing while a comparison hides it, nor a large model while a comparison holds one. */
function turnOf({ settings }: Experiment): Promise<void> {
  const mustWait = ({ shown, running } = useComparisons.getState()): boolean =>
    shown !== undefined || (running?.isLarge === true && isBrought(settings.model));
  if (!mustWait()) return Promise.resolve();
  usePage.setState({ loading: { label: 'Waiting for the comparison' } });
  return new Promise((resolve) => {
    const unwatch = useComparisons.subscribe((state) => {
      if (mustWait(state)) return;
      unwatch();
      resolve();
    });
  });
}

/** Resolves to whether it opened. */
export function open(opening: Opening): Promise<boolean> {
  const { experiment, saved, savedStep, address, view = viewFor(experiment) } = opening;
  const keeper = opening.keeper ?? new RunKeeper(saved?.name ?? runName(experiment));
  tell(opening.remarks, clearedRun(opening));
  if (address === 'push') current?.pause();
  if (!opening.behind) useComparisons.setState({ shown: undefined });
  const closing = current?.close(opening.discards);
  vacated = Promise.all([vacated, closing]).then(() => slot.vacate());
  const mayStart = Promise.all([vacated, admit(experiment)]).then(() => turnOf(experiment));
  current = new OpenRun(slot, { experiment, saved, backend: view.backend }, keeper, mayStart);
  usePage.setState({ ...NO_RUN, experiment, view, savedStep, runId: keeper.id });
  for (const topic of ['recovery', 'copy', 'link', 'file']) dismiss(topic);
  if (address !== 'leave') writeAddress(address);
  return current.open();
}

export function resume(
  { summary, saved }: StoredRun,
  how: Pick<Opening, 'address'> & Partial<Opening>,
): Promise<boolean> {
  const keeper = new RunKeeper(summary.name, summary.id, summary.revision);
  return open({ experiment: saved.experiment, saved, keeper, savedStep: summary.step, ...how });
}

/** The same experiment from step 0, changes in mid-run included. The run so far stays in the list. */
export function reset(): void {
  void open({ experiment: usePage.getState().experiment, address: 'replace' });
}

/** A finished run is played again. */
export function playOrPause(): void {
  const page = usePage.getState();
  if (page.playing) return openRun().pause();
  if (isFinished(page)) reset();
  dismiss(CHANGE);
  void openRun().play();
}

export function startWithoutEdits(): void {
  void open({ experiment: makeExperiment(usePage.getState().experiment.settings), address: 'push' });
}

/** There are no old checkpoints, but a run can be made again. */
export function replayTo(step: number): void {
  const { settings, edits } = usePage.getState().experiment;
  const earlier = edits.filter((edit) => edit.step <= step);
  void open({ experiment: makeExperiment(settings, earlier), address: 'push' });
  if (step > 0) void openRun().play(step);
}

export function presentOrigin(): Origin {
  const page = usePage.getState();
  return { experiment: page.intended ?? page.experiment, step: comingStep(page) };
}

/** Opens another task, method, model or file. Settings that still apply are kept, and the rest are named. */
export function switchTo(
  target: Experiment,
  { chose, held, remarks = [], origin = presentOrigin() }: Switch = {},
): Promise<boolean> {
  const carried = carryOver(origin, target, held);
  const all = [...remarks, ...describeCarried(carried, origin, chose)];
  return open({ experiment: carried.experiment, address: 'push', remarks: all });
}

/** Arrow keys choose each entry of a list on their way. What one entry cannot take is not lost to the next. */
let browsing: { readonly key: Choice; readonly origin: Origin; readonly run: OpenRun } | undefined;

async function choose(key: Choice, id: string): Promise<void> {
  // To choose the same method again takes off the user's own, for good.
  const isOther = id !== usePage.getState().experiment.settings[key];
  const last = isOther && browsing?.key === key && browsing.run === current ? browsing : undefined;
  const origin = last && !last.run.hasBegun ? last.origin : presentOrigin();
  writeAddress('replace', { key, id });
  const target = await withChoice(settingsAt(origin.experiment, origin.step), key, id).catch(
    (error: unknown) => {
      // Leaving the page aborts the load too, and the choice must outlive that.
      setTimeout(() => writeAddress('replace'));
      throw error;
    },
  );
  writeAddress('replace');
  void switchTo(target, { chose: key, origin });
  browsing = isOther ? { key, origin, run: openRun() } : undefined;
}

/**
 * An edit if the run is under way and can take it, and otherwise a new run. Either way the values hold to the end,
 * in place of any later change to those settings. Throws if one is refused, and then none is taken.
 */
export async function changeAll(changes: SettingValues): Promise<void> {
  const page = usePage.getState();
  const { settings, edits } = presentOrigin().experiment;
  // Only more steps or tokens can matter to a finished run. Any other change asks to see it again, with that value.
  const isOver = isFinished(page) && !('steps' in changes || 'tokens' in changes);
  const fields: Readonly<Record<string, Field>> = { ...formFields(comingSettings(page)), ...OWN_FIELDS };
  const isFixed = Object.keys(changes).some((key) => fields[key]?.fixed);
  const isEdit = openRun().hasBegun && !page.hold && !isOver && !isFixed;
  const replaced = edits.filter((edit) => edit.key in changes && (!isEdit || edit.step > comingStep(page)));
  const remarks = replaced
    .map((edit) => `This replaces ${editLabel(edit)} from step ${edit.step}.`)
    .slice(0, 3);
  if (!isEdit) {
    const kept = edits.filter((edit) => !(edit.key in changes));
    return void open({
      experiment: makeExperiment({ ...settings, ...changes }, kept),
      address: 'push',
      remarks,
    });
  }
  await openRun().edit(changes);
  if (remarks.length > 0) tell(remarks);
}

export const change = (key: string, value: SettingValue): Promise<void> =>
  key === 'task' || key === 'recipe' ? choose(key, String(value)) : changeAll({ [key]: value });

export function setSlow(slow: boolean): void {
  usePage.setState({ slow });
  current?.hurry();
}

/** Opens the same run again in a new worker, as after a failure or a change of backend. */
export async function reopen(view = usePage.getState().view): Promise<void> {
  const before = openRun();
  const { playing, savedStep } = usePage.getState();
  before.pause();
  const saved = await before.latest();
  if (before !== current) return;
  const { run, keeper } = before;
  vacated = vacated.then(() => slot.end());
  void open({ experiment: run.experiment, view, saved, keeper, savedStep, address: 'replace', behind: true });
  if (playing) void openRun().play();
}

/** Keeps the run. */
export function setView(keys: Link['view']): void {
  const { experiment, view: before } = usePage.getState();
  const view = readView({ experiment, view: keys });
  if (view.backend !== before.backend) return void reopen(view);
  usePage.setState({ view });
  writeAddress('replace');
}

export function setPresenting(isOn: boolean): void {
  const { present: _before, ...keys } = usePage.getState().view.keys;
  setView(isOn ? { ...keys, present: '1' } : keys);
  scrollTo(0, 0);
}

export function forceBackend(backend: Backend | undefined): void {
  const { backend: _before, ...keys } = usePage.getState().view.keys;
  setView(backend ? { ...keys, backend } : keys);
}

/** For a control with no room for a message of its own. */
export function changeOrReport(key: string, value: SettingValue): void {
  dismiss('setting');
  change(key, value).catch((error: unknown) => notify('setting', 'error', messageOf(error)));
}
