/** How a task's problems are put to one model, and how its completions are read. It knows no right answer. */

import { InputError } from './errors.ts';
import type { Grading, Judging, Refereeing, Verdict } from './judging.ts';
import type { LoadedModel } from './model-files.ts';
import type { Review } from './review.ts';
import type { Message } from './tokenizer.ts';
import type { Turns } from './turns.ts';

/** How the model writes problems. */
export interface Challenge {
  readonly prompt: string;
  readonly maxTokens: number;
  write(this: void, problem: string): string;
  /** Null if the completion is not a valid problem. */
  read(this: void, completion: string): string | null;
}

/** How a model writes a question about something that it is shown: a picture, a passage or a note. */
export interface Questioner {
  /** Shows that part of the problem. */
  prompt(this: void, problem: string): string;
  readonly maxTokens: number;
  /** That part with the new question, or null if the completion is none. */
  read(this: void, prompt: string, completion: string): string | null;
}

export interface Conversation {
  readonly messages: readonly Message[];
  /** Written for the model at the start of its turn, which it then continues. */
  readonly opening?: string;
  /** In place of the format's own, where the opening leaves less to write. */
  readonly maxTokens?: number;
}

export interface Format {
  /** The symbol that ends a completion. */
  readonly stop: string;
  prompt(this: void, problem: string): string;
  maxTokens(this: void, problem: string): number;
  /** Null if the completion is malformed. Two answers are the same exactly if these strings are equal. */
  answerOf(this: void, problem: string, completion: string): string | null;
  /** A person's answer as `answerOf` would give it, or null if no completion gives it. By default any may be given. */
  asAnswer?(this: void, problem: string, typed: string): string | null;
  readonly challenge?: Challenge;
  readonly questioner?: Questioner;
  readonly review?: Review;
  readonly verdict?: Verdict;
  readonly grading?: Grading;
  readonly judging?: Judging;
  readonly refereeing?: Refereeing;
  /** For a model with a chat template. Without it, such a model is asked the plain prompt, as the user. */
  readonly chat?: { solve(this: void, problem: string): Conversation; readonly propose: Conversation };
  /** For such a model, before an episode's first observation: the rules, and perhaps an example. */
  readonly briefing?: readonly Message[];
  /** Set where an episode's turns do not simply follow each other. */
  readonly turns?: Turns;
}

/** Something the model may or may not know, measured as its chance of writing `target` after `prompt`. */
export interface Probe {
  readonly prompt: string;
  readonly target: string;
}

/** Weights and a tokenizer, with the way in which one task is put to them. */
export interface Model extends LoadedModel {
  readonly format: Format;
  /** For the task's picture. They hold right answers, so no recipe sees them. */
  readonly probes: readonly Probe[];
}

export function challengeOf({ challenge }: Format): Challenge {
  if (challenge) return challenge;
  throw new InputError('model: it has no way to write problems of this task');
}

export function reviewOf({ review }: Format): Review {
  if (review) return review;
  throw new InputError('model: it has never seen a verdict or a hint');
}
