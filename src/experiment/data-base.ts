/** The base of a run on a file of problems. Import this lazily: its libraries are large, and most runs have no file. */

import { withProblems } from '../custom/data/data-task.ts';
import { examinerFor } from '../custom/data/examiner.ts';
import { layoutOf } from '../custom/data/layout.ts';
import { overlongRows, unreadableRows } from '../custom/data/model-limits.ts';
import { checkTrainable, type Fault, type ProblemSet, readProblemSet } from '../custom/data/problem-set.ts';
import { rowReader } from '../custom/data/rows.ts';
import { readTable } from '../custom/data/table.ts';
import { OWN_PROBLEMS } from '../custom/outlines.ts';
import { numberOf, skipsRows, textOf } from '../custom/settings.ts';
import type { LoadedModel } from '../model/model-files.ts';
import type { SettingValues } from '../recipes/settings.ts';
import { fitModel } from '../run/fit.ts';
import type { Base } from '../tasks/base.ts';
import type { VerifiedTask } from '../tasks/task.ts';
import { isJudged } from './registry.ts';

/** A task and its base, with the user's code compiled and the user's file read. */
export interface ResolvedBase extends Base {
  /** Refuses, or leaves out, a row that the model cannot take. A run that has begun is never refused: it leaves the row out. */
  fittedTo?(this: void, weights: LoadedModel, hasBegun: boolean): Base;
}

export async function baseWithData(
  base: Base<VerifiedTask>,
  file: string,
  content: Uint8Array,
  settings: SettingValues,
): Promise<ResolvedBase> {
  const judged = await isJudged(settings);
  const [table, examiner] = await Promise.all([readTable(file, content), examinerFor(base, judged)]);
  const problems = readProblemSet(file, table, rowReader(table, layoutOf(file, table, settings)), base);
  const skips = skipsRows(settings);
  checkTrainable(problems, skips);
  const baseOn = (set: ProblemSet): Base =>
    withProblems(base, set, examiner, numberOf(settings, 'data.evaluated'));
  if (base.task.id !== OWN_PROBLEMS) return baseOn(problems);

  function without(set: ProblemSet, faults: readonly Fault[], hasBegun: boolean): ProblemSet {
    const gone = new Set(faults.map(({ index }) => index));
    const rest = { ...set, faults, entries: set.entries.filter(({ index }) => !gone.has(index)) };
    checkTrainable(rest, skips || hasBegun);
    return rest;
  }
  return {
    ...baseOn(problems),
    fittedTo(weights, hasBegun) {
      const readable = without(problems, unreadableRows(problems.entries, weights.tokenizer), hasBegun);
      const model = fitModel(baseOn(readable), textOf(settings, 'model'), weights);
      return baseOn(without(readable, overlongRows(readable.entries, examiner, model, judged), hasBegun));
    },
  };
}
