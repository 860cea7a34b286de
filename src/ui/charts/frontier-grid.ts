import { chunks } from '../../graph/arrays.ts';
import { total } from '../../learn/statistics.ts';
import type { StepRecord } from '../../run/record.ts';

const MOST_COLUMNS = 20;

/** A span of steps, with one entry for each level. */
export interface Column {
  readonly from: number;
  readonly to: number;
  /** Held-out accuracy at the latest evaluation up to `to`. */
  readonly accuracy: readonly number[];
  /** Each level's share of the problems attempted. */
  readonly asked: readonly number[];
}

export const columnSpan = (steps: number): number => Math.max(1, Math.ceil(steps / MOST_COLUMNS));

export function frontierColumns(history: readonly StepRecord[], levels: number, span: number): Column[] {
  let accuracy = history[0]?.accuracyByLevel ?? [];
  return chunks(history.slice(1), span).map((records, index) => {
    accuracy = records.findLast((record) => record.accuracyByLevel)?.accuracyByLevel ?? accuracy;
    const counts = Array.from({ length: levels }, (_, level) =>
      total(records.map((record) => record.levels?.asked[level] ?? 0)),
    );
    const all = total(counts) || 1;
    return {
      from: index * span + 1,
      to: index * span + records.length,
      accuracy,
      asked: counts.map((count) => count / all),
    };
  });
}
