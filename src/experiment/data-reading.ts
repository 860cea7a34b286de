/** A new file of problems, as `check`, `run` and the page's preview all read it. What is not chosen is guessed. */

import { compactAnswer } from '../custom/data/answers.ts';
import { type Examiner, examinerFor, examinerInWords } from '../custom/data/examiner.ts';
import type { Table } from '../custom/data/grid.ts';
import { guessedSettings } from '../custom/data/guess-layout.ts';
import { type Layout, layoutOf, layoutSettings } from '../custom/data/layout.ts';
import { likelyOverlongRows } from '../custom/data/model-limits.ts';
import { faultsIn, problemNotes, unusedNote, unwritableNote } from '../custom/data/notes.ts';
import { type Entry, type ProblemSet, readProblemSet } from '../custom/data/problem-set.ts';
import { outcomeOf, rowReader } from '../custom/data/rows.ts';
import { loadMarker } from '../custom/marking/index.ts';
import { OWN_PROBLEMS } from '../custom/outlines.ts';
import { numberOf, skipsRows, textOf } from '../custom/settings.ts';
import { InputError } from '../model/errors.ts';
import { symbolTokenizer } from '../model/tokenizer.ts';
import type { SettingValues } from '../recipes/settings.ts';
import type { Base } from '../tasks/base.ts';
import type { VerifiedTask } from '../tasks/task.ts';
import { type Likeliest, likeliestTask } from './likeliest-task.ts';
import { isJudged, withoutGame } from './registry.ts';
import { definedBase } from './resolve.ts';

export interface Reading {
  readonly layout: Layout;
  /** The task and the columns, which read the file in this way again. */
  readonly settings: SettingValues;
  readonly base: Base<VerifiedTask>;
  readonly examiner: Examiner;
  readonly problems: ProblemSet;
  readonly likeliest: Likeliest;
  /** Why training may not go as hoped. */
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
}

/** Throws if the columns or the task make no sense. Rows that cannot be used are left in `problems.faults`. */
export async function readData(file: string, table: Table, given: SettingValues): Promise<Reading> {
  const layout = layoutOf(file, table, guessedSettings(file, table, given));
  const reader = rowReader(table, layout);
  const likeliest = likeliestTask(table, reader, skipsRows(given));
  const task = textOf(given, 'task') || likeliest.task;
  const base = withoutGame(await definedBase({ ...given, task }));
  const [examiner, problems] = [
    await examinerFor(base, await isJudged(given)),
    readProblemSet(file, table, reader, base),
  ];

  const isFreeText = task === OWN_PROBLEMS;
  const overlong = isFreeText
    ? likelyOverlongRows(problems.entries, examiner, numberOf(given, 'data.replyTokens'))
    : [];
  const fate = skipsRows(given)
    ? 'leaves such rows out'
    : 'will not start, unless data.skip=true leaves such rows out';
  const losesLead =
    !isFreeText &&
    problems.rows.some((row) => reader.asked(row).lead.length > 0) &&
    `The base of ${task} cannot be shown the file's system prompts or earlier turns.`;
  const unsuited = [unwritableNote(base, problems), losesLead].filter(Boolean).join(' ');
  const warnings = [
    unsuited && `${unsuited} The task ${likeliest.task} can learn this file.`,
    overlong.length > 0 && `Likely too long for the model: ${faultsIn(overlong)}. If so, a run ${fate}.`,
    skipsRows(given) && problems.faults.length > 0 && `Left out: ${faultsIn(problems.faults)}.`,
    unusedNote(table, layout),
  ];
  const notes = [
    ...table.notes,
    ...reader.notes,
    isFreeText && likeliest.miss,
    ...problemNotes(base, problems),
  ];
  const said = (all: readonly (string | false)[]): string[] => all.flatMap((each) => each || []);
  const settings = { task, ...layoutSettings(layout) };
  return {
    layout,
    settings,
    base,
    examiner,
    problems,
    likeliest,
    warnings: said(warnings),
    notes: said(notes),
  };
}

/** All the text that a model is shown. A small base's notation is given as a person would write it. */
export function shownFor({ base: { task }, examiner }: Reading, entry: Entry): string {
  return task.id === OWN_PROBLEMS ? examiner.prompt(entry) : (task.plain?.(entry.problem) ?? entry.problem);
}

export interface Verdict {
  /** The answer that was found in the reply, if any was. */
  readonly read: string | null;
  /** Null if nobody knows the answer. */
  readonly right: boolean | null;
}

/** Whether a small base could have written it. A bare number is taken for a person's. */
function isInNotation({ format, pretraining }: Base, reply: string): boolean {
  const tokens = outcomeOf(() => symbolTokenizer(pretraining?.symbols ?? []).encode(reply));
  return !(tokens instanceof InputError) && reply.endsWith(format.stop) && !/^\d+\.$/.test(reply);
}

/** As training marks it. Only a small base writes its own notation, so a reply to one in words is read as words. */
export async function verdictOn({ base, examiner }: Reading, entry: Entry, reply: string): Promise<Verdict> {
  const isKnown = entry.references.length > 0 || !base.task.singleAnswer;
  const verdict = (read: string | null, isRight: (answer: string) => boolean): Verdict => ({
    read,
    right: isKnown ? read !== null && isRight(read) : null,
  });
  const isRight = (answer: string): boolean => examiner.isRight(entry, answer);
  const own = examiner.read(entry, reply);
  if (base.task.id === OWN_PROBLEMS || own !== null || isInNotation(base, reply))
    return verdict(own, isRight);

  const bare = compactAnswer(reply);
  const unended =
    examiner.read(entry, reply + base.format.stop) ?? examiner.read(entry, bare + base.format.stop);
  if (unended !== null) return verdict(unended, isRight);
  const inWords = examinerInWords(await loadMarker());
  return verdict(inWords.read(entry, reply), (answer) => inWords.isRight(entry, answer) || isRight(answer));
}
