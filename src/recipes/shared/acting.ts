/** Episodes in which the solver acts by calls, with whatever notes it is handed; and reflecting on them. */
import { at, chunks, range } from '../../graph/arrays.ts';
import { InputError } from '../../model/errors.ts';
import type { AdapterName } from '../../model/policy.ts';
import type { Kit, World } from '../../tasks/agents/world.ts';
import type { Environment } from '../../tasks/environment.ts';
import type { OpenTask, Task } from '../../tasks/task.ts';
import { type Context, type Sampler, type Sitting, SOLVER } from '../recipe.ts';
import { type Attempt, type Group, type PhaseReport, type Rollout, withRelated } from '../rollout.ts';
import type { Tuned } from '../tuning.ts';
import { play } from './episodes.ts';
import { type PracticeSettings, verifiedDefaults } from './hyperparameters.ts';
import { complete, isOpen, submitProblems, uniformProblems } from './sampling.ts';

export const REFLECTOR = 'reflector';

export function worldOf(task: OpenTask | Task): World {
  if (task.kind === 'episode' && task.world) return task.world;
  throw new InputError(`task: the solver of ${task.id} makes no calls and reads no notes`);
}

/** An episode costs several calls to the model, so a step holds fewer of them than usual. */
export const actingDefaults = (tuned: Tuned) => ({
  ...verifiedDefaults(tuned),
  problems: 8,
  groupSize: 8,
  'solver.schedule': 'constant' as const,
});

/** The kit for the attempt in one column of one problem's row. */
export type KitOf = (problem: string, row: number, column: number) => Kit;

interface Playing {
  readonly role: string;
  readonly purpose: string;
  readonly temperature?: number;
}

/** One player's whole transcript in each environment. */
export async function playAlone(
  sampler: Sampler,
  adapter: AdapterName,
  environments: readonly Environment<unknown>[],
  how: Playing,
): Promise<Rollout[]> {
  const played = await play(sampler, environments, { ...how, adapterOf: () => adapter });
  return played.map(({ rollouts }) => at(rollouts, -1));
}

export async function act(
  sampler: Sampler,
  adapter: AdapterName,
  { problems, count, ...how }: Sitting,
  kitOf: KitOf,
): Promise<Attempt[][]> {
  const world = worldOf(sampler.task);
  const jobs = problems.flatMap((problem, row) =>
    range(count).map((column) => ({ problem, kit: kitOf(problem, row, column) })),
  );
  const environments = jobs.map(({ problem, kit }) => world.environment(problem, kit));
  const rollouts = await playAlone(sampler, adapter, environments, { ...how, role: SOLVER });
  const attempts = jobs.map(({ problem, kit }, index): Attempt => {
    const rollout = at(rollouts, index);
    const annotations = { [`${world.notes.noun}s`]: kit.notes.join('; ') };
    const answer = world.answerOf(problem, rollout.completion, kit);
    return { ...rollout, answer, ...(kit.notes.length > 0 && { annotations }) };
  });
  return chunks(attempts, count);
}

/** The notes that an attempt was handed. */
export function notesOf({ annotations }: Rollout): string[] {
  const joined = annotations?.notes ?? annotations?.tools;
  return typeof joined === 'string' ? joined.split('; ') : [];
}

/** As `solve`. A kit's row is its group's. */
export async function solveWith(
  context: Context<Pick<PracticeSettings, 'groupSize'>>,
  groups: readonly Group[],
  kitOf: KitOf,
  {
    adapter = SOLVER as AdapterName,
    purpose = 'solve',
    count = context.settings.groupSize,
    temperature = 1,
  } = {},
): Promise<Group[]> {
  const rows = [...groups.keys()].filter((row) => isOpen(at(groups, row)));
  const sitting = {
    problems: groups.filter(isOpen).map(({ problem }) => problem),
    count,
    purpose,
    temperature,
  };
  const attempts = await act(context, adapter, sitting, (problem, row, column) =>
    kitOf(problem, at(rows, row), column),
  );
  return groups.map((group, row) => {
    const own = attempts[rows.indexOf(row)];
    return own
      ? { ...group, attempts: own.map((each) => ({ ...each, parentId: group.proposal?.id ?? null })) }
      : group;
  });
}

/** As `rollOut`. */
export async function* rollOutWith(
  context: Context<Pick<PracticeSettings, 'problems' | 'groupSize'>>,
  kitOf: KitOf,
  proposed: readonly Group[] = uniformProblems(context, context.settings.problems),
): AsyncGenerator<PhaseReport, Group[]> {
  const groups = await solveWith(context, yield* submitProblems(context, proposed), kitOf);
  yield { phase: 'solve', groups };
  return groups;
}

interface Reflecting {
  /** For each prompt. */
  readonly count?: number;
  readonly purpose?: string;
  readonly temperature?: number;
  /** In place of the task's own. */
  promptsFor?(this: void, completion: string): string[];
}

/** What the model writes on reading some attempts. Each reflection is a child of its attempt. */
export async function reflectOn(
  sampler: Sampler,
  adapter: AdapterName,
  attempts: readonly Rollout[],
  { count = 1, purpose = 'reflect', temperature = 1, promptsFor }: Reflecting = {},
): Promise<Rollout[]> {
  const { notes } = worldOf(sampler.task);
  const requests = attempts.flatMap(({ id, completion }) =>
    (promptsFor ?? notes.promptsFor)(completion).map((prompt) => ({
      prompt,
      maxTokens: notes.maxTokens,
      count,
      id,
    })),
  );
  const written = await complete(sampler, adapter, requests, { role: REFLECTOR, purpose, temperature });
  return requests.flatMap(({ id }, row) => at(written, row).map((each) => ({ ...each, parentId: id })));
}

/** Adds each rollout to the group that holds its parent. */
export function withChildren(groups: readonly Group[], children: readonly Rollout[]): Group[] {
  return groups.map((group) => {
    const ids = new Set(
      [group.proposal, ...group.attempts, ...(group.related ?? [])].map((each) => each?.id),
    );
    return withRelated(
      group,
      children.filter(({ parentId }) => parentId !== null && ids.has(parentId)),
    );
  });
}
