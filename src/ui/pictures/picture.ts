import type { Group } from '../../recipes/trace.ts';
import type { StepRecord } from '../../run/record.ts';
import type { Task } from '../../tasks/task.ts';

/** What a task's picture may draw from. It should wrap itself in `Figure`, which gives it a table and exports. */
export interface PictureProps {
  readonly task: Task;
  /** The latest evaluated step, with its `probes` and `accuracyByLevel`. Undefined while the run loads. */
  readonly evaluated: StepRecord | undefined;
  /** The groups of the step in the arena, and of a few steps before it. */
  readonly recent: readonly Group[];
  /** The group that the solver's column shows. */
  readonly group: Group | undefined;
}
