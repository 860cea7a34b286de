import type { ComponentType } from 'react';
import { outlineOf } from '../../formats/packed-scene.ts';
import type { Group, Rollout } from '../../recipes/rollout.ts';
import type { Prediction } from '../../run/evaluation.ts';
import type { StepRecord } from '../../run/record.ts';
import type { Scene } from '../../run/turns.ts';
import type { Task } from '../../tasks/task.ts';
import type { GameLook } from './games/board.ts';

/** What a task's picture may draw from. It should wrap itself in `Figure`, which gives it a table and exports. */
export interface PictureProps {
  readonly task: Task;
  /** The latest evaluated step, with its `probes` and, but in a game, `accuracyByLevel`. Undefined while the run loads. */
  readonly evaluated: StepRecord | undefined;
  /** For the end of a caption: which step `evaluated` is, or nothing if the run rests there. */
  readonly asOf: string;
  /** The step in the arena, and up to 29 before it. Reading their groups costs far more than `problemsIn`. */
  readonly recent: readonly Scene[];
  /** The group that the solver's column shows. */
  readonly group: Group | undefined;
}

export function problemsIn(scenes: readonly Scene[]): string[] {
  return scenes.flatMap((scene) => outlineOf(scene).problems).filter((problem) => problem !== null);
}

/** How a task appears on the page. */
export interface Look {
  readonly Picture: ComponentType<PictureProps>;
  /** Set for a game, whose arena and "Ask the model" give way to boards. */
  readonly game?: GameLook;
  readonly Editor?: ComponentType<EditorProps>;
  /** Set if the answer is the whole reply, and need not be shown twice. */
  readonly replyIsAnswer?: true;
  /** Set if replies are sentences, and are set as text and not as code. */
  readonly isProse?: true;
  /** Shows a problem or a prompt with the picture that it names. */
  readonly Illustrated?: ComponentType<{ readonly text: string }>;
  /** Puts such a problem in words, where nothing can be drawn. */
  spoken?(this: void, problem: string): string;
  /** Names a problem that is too long for a list. */
  brief?(this: void, problem: string): string;
  /** Draws a problem, and marks how it differs from its parent. `treeGuide` says how to read the marks. */
  readonly Edited?: ComponentType<EditedProps>;
  readonly treeGuide?: string;
  /** Draws a problem that evolves as a small square picture, over a trace of its ancestor. */
  readonly Portrait?: ComponentType<EditedProps>;
  /** Draws the base's answer and the solver's together, in place of two plain replies. */
  readonly Answers?: ComponentType<AnswersProps>;
  /** What the held-out problems are, where they differ from ordinary ones. */
  readonly blindSpot?: string;
  /** A sentence on how to read a reply. */
  readonly replyGuide?: string;
  /** Whether a token of a reply should be set apart from the one before it. */
  startsPhrase?(this: void, token: string): boolean;
}

/** A way to make a problem without typing it, shown in "Ask the model". */
export interface EditorProps {
  /** What is in the text box, which may not be a valid problem. */
  readonly typed: string;
  /** The base's and the solver's replies to the last question, if any. */
  readonly answers: readonly Prediction[];
  onChange(this: void, typed: string): void;
}

/** What draws the picture that a text names. */
export interface StripProps {
  /** A problem or a prompt. */
  readonly text: string;
  /** For each patch and pixel, how strongly to highlight it. */
  readonly heat?: readonly (readonly number[])[] | undefined;
}

export interface EditedProps {
  readonly problem: string;
  readonly parent: string | undefined;
}

export interface AnswersProps {
  /** The base's, then the solver's at `step`. */
  readonly answers: readonly Prediction[];
  readonly step: number;
  /** Shows what a model wrote. */
  readonly Tokens: ComponentType<{ readonly rollout: Rollout }>;
}
