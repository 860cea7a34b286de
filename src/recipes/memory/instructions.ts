/** An instruction is a set of notes, and a population holds several. The memory shows the best of them. */

import { at } from '../../graph/arrays.ts';
import { mean } from '../../learn/statistics.ts';
import type { Notes } from '../../tasks/agents/world.ts';
import { isRight, type VerifiedTask } from '../../tasks/task.ts';
import { type Context, SOLVER } from '../recipe.ts';
import type { Group } from '../rollout.ts';
import { act, type KitOf, worldOf } from '../shared/acting.ts';
import {
  type Entry,
  listedIn,
  type Memory,
  type MemorySettings,
  memoryNow,
  newEntry,
  retrieval,
} from '../shared/memory.ts';
import { problemsOf } from '../shared/rewards.ts';

/** Each new note takes the place of any on its topic. */
export function revised(notes: Notes, instruction: string, added: readonly string[]): string {
  const byTopic = new Map(
    [...listedIn(notes, instruction), ...added].map((note) => [notes.topicOf(note), note]),
  );
  return [...byTopic.values()].sort().join('; ');
}

/** With the user's edits. A note that is among `known` has that one's origin and record. */
export function entriesOf(
  context: Context<MemorySettings>,
  instruction: string,
  known: readonly Entry[] = [],
): Memory {
  const texts = listedIn(worldOf(context.task).notes, instruction);
  return memoryNow(
    context,
    texts.map((text) => known.find((each) => each.text === text) ?? newEntry(text, context.step, null)),
  );
}

export const following = (context: Context<MemorySettings>, instruction: string): KitOf =>
  retrieval(context.task, entriesOf(context, instruction));

/** The solver's greedy accuracy on some problems, under each instruction. */
export async function scoresUnder(
  context: Context<MemorySettings, VerifiedTask>,
  exam: readonly Group[],
  instructions: readonly string[],
): Promise<number[]> {
  const [kits, problems] = [instructions.map((each) => following(context, each)), problemsOf(exam)];
  const sitting = { problems, count: kits.length, purpose: 'exam', temperature: 0 };
  const attempts = await act(context, SOLVER, sitting, (problem, row, column) =>
    at(kits, column)(problem, row, 0),
  ); // [problems, instructions]
  return kits.map((_, column) =>
    mean(
      problems.map((problem, row) =>
        Number(isRight(context.task, problem, at(at(attempts, row), column).answer)),
      ),
    ),
  );
}
