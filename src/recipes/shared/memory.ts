/**
 * A memory of notes or tools, with where each came from and what it earned. The page shows, and lets the user edit,
 * that of any recipe whose state has one. Edits are settings, so they are in the link.
 */
import { z } from 'zod';
import { shareOf } from '../../learn/statistics.ts';
import { messageOf } from '../../model/errors.ts';
import { callsIn, NO_KIT, type Notes } from '../../tasks/agents/world.ts';
import { isRight, type OpenTask, type Task } from '../../tasks/task.ts';
import { type Agent, type Context, type Evaluation, type MetricInfo, SOLVER } from '../recipe.ts';
import { type Group, inRole, type Metrics } from '../rollout.ts';
import { textSetting, type ValuesOf, wholeSetting } from '../settings.ts';
import { act, type KitOf, notesOf, REFLECTOR, worldOf } from './acting.ts';

const entrySchema = z.object({
  text: z.string(),
  /** The step that wrote it, and the problem that it was learnt from. That is null if the user wrote it. */
  step: z.number(),
  source: z.string().nullable(),
  /** How often it was put to the test, and how often it did what it says. */
  uses: z.number(),
  served: z.number(),
});

export const memorySchema = z.array(entrySchema);
export type Entry = z.infer<typeof entrySchema>;
export type Memory = Entry[];

const MOST_CHARACTERS = 2000;

export const memorySettings = {
  'memory.size': wholeSetting(0, 512, {
    title: 'Entries in the memory',
    description: 'Past this many, those that have served worst are forgotten. 0 empties it.',
  }),
  'memory.pinned': textSetting(MOST_CHARACTERS, {
    title: 'Pinned entries',
    description:
      'Entries that are always in the memory and are retrieved first, with semicolons between them.',
  }),
  'memory.deleted': textSetting(MOST_CHARACTERS, {
    title: 'Deleted entries',
    description: 'Entries that are taken out of the memory and kept out, with semicolons between them.',
  }),
};

export type MemorySettings = ValuesOf<typeof memorySettings>;

export const MEMORY_DEFAULTS = { 'memory.size': 64, 'memory.pinned': '', 'memory.deleted': '' };

/** The entries that one of those settings lists. */
export const listedIn = (notes: Notes, list: string): string[] => [
  ...new Set(
    list
      .split(';')
      .filter((each) => each.trim() !== '')
      .map(notes.read),
  ),
];

export function validateMemory(settings: MemorySettings, task: Task): string | null {
  for (const key of ['memory.pinned', 'memory.deleted'] as const) {
    try {
      listedIn(worldOf(task).notes, settings[key]);
    } catch (error) {
      return `${key}: ${messageOf(error)}`;
    }
  }
  return null;
}

/** The share of its uses in which it served, by Laplace's rule: an untried entry is worth a half. */
export const worthOf = ({ uses, served }: Entry): number => (served + 1) / (uses + 2);

export const newEntry = (text: string, step: number, source: string | null): Entry => ({
  text,
  step,
  source,
  uses: 0,
  served: 0,
});

/** The memory with the user's edits, cut to its size. Pinned entries come first, and then the worthiest. */
export function asEdited(notes: Notes, memory: Memory, settings: MemorySettings, step = 0): Memory {
  const [pinned, deleted] = [
    listedIn(notes, settings['memory.pinned']),
    listedIn(notes, settings['memory.deleted']),
  ];
  const first = pinned.map(
    (text) => memory.find((entry) => entry.text === text) ?? newEntry(text, step, null),
  );
  const rest = memory.filter(({ text }) => !pinned.includes(text)).sort((a, b) => worthOf(b) - worthOf(a));
  return [...first, ...rest].filter(({ text }) => !deleted.includes(text)).slice(0, settings['memory.size']);
}

/** The same, at a step of a run. */
export const memoryNow = ({ task, settings, step }: Context<MemorySettings>, memory: Memory): Memory =>
  asEdited(worldOf(task).notes, memory, settings, step);

/** For each topic that bears on a problem, its first entry. */
export function retrieval(task: OpenTask, memory: readonly Pick<Entry, 'text'>[]): KitOf {
  const { topicOf, bearsOn } = worldOf(task).notes;
  const topics = memory.map(({ text }) => topicOf(text));
  const firsts = memory
    .filter(({ text }, index) => topics.indexOf(topicOf(text)) === index)
    .map(({ text }) => text);
  return (problem) => ({ notes: firsts.filter((note) => bearsOn(note, problem)) });
}

/** Counts, for each entry, the attempts that were handed it and put it to the test. */
export function credited(task: OpenTask, memory: Memory, groups: readonly Group[]): Memory {
  const { notes } = worldOf(task);
  const attempts = groups
    .flatMap((group) => group.attempts)
    .map((each) => ({ handed: notesOf(each), calls: callsIn(each.completion) }));
  return memory.map((entry) => {
    const tests = attempts.flatMap(({ handed, calls }) =>
      handed.includes(entry.text) ? (notes.served(entry.text, calls) ?? []) : [],
    );
    return { ...entry, uses: entry.uses + tests.length, served: entry.served + tests.filter(Boolean).length };
  });
}

/** The same for a memory that the challenger reads. `serves` says if a problem was worth asking. */
export function creditedToProposals(
  memory: Memory,
  groups: readonly Group[],
  serves: (group: Group) => boolean,
): Memory {
  return memory.map((entry) => {
    const built = groups.filter(({ proposal }) => proposal && notesOf(proposal).includes(entry.text));
    return { ...entry, uses: entry.uses + built.length, served: entry.served + built.filter(serves).length };
  });
}

/** Every note in the groups' reflections, as a new entry. */
export function writtenIn({ task, step }: Context<unknown>, groups: readonly Group[]): Entry[] {
  return groups.flatMap((group) =>
    inRole(group, REFLECTOR)
      .flatMap(({ completion }) => worldOf(task).notes.writtenIn(completion))
      .map((text) => newEntry(text, step, group.problem)),
  );
}

/** An entry that it already has keeps its record. */
export const withEntries = (memory: Memory, added: readonly Entry[]): Memory =>
  [...memory, ...added].filter(
    ({ text }, index, all) => all.findIndex((each) => each.text === text) === index,
  );

/** The memory after a step: credited for the attempts, and with what their reflections wrote. */
export const remembered = (
  context: Context<MemorySettings>,
  memory: Memory,
  groups: readonly Group[],
): Memory =>
  memoryNow(context, withEntries(credited(context.task, memory, groups), writtenIn(context, groups)));

export const ENTRY_METRICS: Readonly<Record<string, MetricInfo>> = {
  'memory/entries': {
    title: 'Entries in the memory',
    description: 'The notes or tools that it holds after the step.',
  },
};

const MEMORY_METRICS: Readonly<Record<string, MetricInfo>> = {
  ...ENTRY_METRICS,
  'eval/without_memory': {
    title: 'With the memory emptied',
    description: 'Held-out accuracy of the same weights, with no note or tool in the prompt.',
    share: true,
  },
};

export const memoryMetrics = (memory: Memory): Metrics => ({ 'memory/entries': memory.length });

/** What a recipe with a memory has in common with the others: it is evaluated with that memory, and without. */
export const WITH_MEMORY = {
  metrics: MEMORY_METRICS,
  agent:
    ({ memory }: { readonly memory: Memory }, settings: MemorySettings): Agent =>
    (sampler, sitting) => {
      const edited = asEdited(worldOf(sampler.task).notes, memory, settings);
      return act(sampler, SOLVER, sitting, retrieval(sampler.task, edited));
    },
  async evaluate(evaluation: Evaluation): Promise<Metrics> {
    const { task, heldOut: problems } = evaluation;
    const sitting = { problems, count: 1, purpose: 'greedy', temperature: 0 };
    const answers = (await act(evaluation, SOLVER, sitting, () => NO_KIT)).flat();
    const right = shareOf([...problems.entries()], ([row, problem]) =>
      isRight(task, problem, answers[row]?.answer ?? null),
    );
    return { 'eval/without_memory': right };
  },
};
