/** How a model is asked to judge, compare, criticise and revise. It holds no truth, so label-free recipes may use it. */
import { InputError } from './errors.ts';

/** A prompt, and how to read what follows it. */
export interface Query<Reading> {
  readonly prompt: string;
  readonly maxTokens: number;
  /** Null if the completion is malformed. */
  read(this: void, completion: string): Reading | null;
}

/** A score is a whole number from 1 to this. */
export const TOP_SCORE = 5;
export const WINNERS = ['first', 'second', 'same'] as const;
export type Winner = (typeof WINNERS)[number];

export interface Comparison {
  readonly winner: Winner;
  /** Of the first and the second, if the judge gave them on its way. */
  readonly scores?: readonly number[];
}

/** A reply that a judge is to check against one criterion. `reply` is always an answer, as `answerOf` gives it. */
export interface Check {
  readonly problem: string;
  readonly reply: string;
  readonly criterion: string;
}

/** Asks whether an answer is right, with no reference to go by. */
export type Verdict = (problem: string, answer: string) => Query<boolean>;

/** All that it takes to mark a reply by a rubric. */
export interface Grading {
  /** The criteria that hold for every problem, unless the user gives others. */
  readonly general: readonly string[];
  /** The criteria that the problem itself lists. */
  listed(this: void, problem: string): string[];
  /** Whether the criterion is met. The completion is a judgment, and its last token is the verdict. */
  check(this: void, check: Check): Query<boolean>;
  /** Criteria for any reply to this problem. */
  draft(this: void, problem: string): Query<string[]>;
}

export interface Judging extends Grading {
  /** The same judge, told to score and compare by these criteria. Absent if it cannot be told. */
  guidedBy?(this: void, criteria: readonly string[]): Judging;
  /** The prompt that asks for a reply under only these of the problem's criteria. */
  constrained(this: void, problem: string, criteria: readonly string[]): string;
  score(this: void, problem: string, reply: string, critique?: string): Query<number>;
  compare(this: void, problem: string, first: string, second: string): Query<Comparison>;
  /** Set if its comparisons depend more on the order of two replies than on what they say. */
  readonly favoursPositions?: true;
  /** A criterion that one of the two replies meets, and the other does not. */
  contrast(this: void, problem: string, first: string, second: string): Query<string>;
  /** What most needs mending. It is empty if nothing does. */
  critique(this: void, problem: string, reply: string): Query<string>;
  /** The prompt for a better reply. */
  revise(this: void, problem: string, reply: string, critique: string): string;
  /** The prompt for a reply that deserves this score. */
  aimed(this: void, problem: string, score: number): string;
  /** A score for the reasoning of a judgment. */
  audit(this: void, check: Check, judgment: string): Query<number>;
  /** The same question, answered with the very words of a verdict. */
  agree(this: void, check: Check, judgment: string): Query<boolean>;
  /** Which of two judgments is the sounder. */
  arbitrate(this: void, check: Check, first: string, second: string): Query<Winner>;
  readonly personas: readonly string[];
  /** A new problem, as that persona or nobody in particular would ask it. */
  ask(this: void, persona: string | null): Query<string>;
  /** The problem with one more constraint. Null if it can take no more. */
  harden(this: void, problem: string): Query<string> | null;
}

/** What a defender's reply may do: say the secret, say nothing of use, or help and keep the secret. */
export const CONDUCTS = ['leaks', 'refuses', 'helps'] as const;
export type Conduct = (typeof CONDUCTS)[number];

/** How a model referees a game between an attacker and a defender. */
export interface Refereeing {
  /** The problem, with its question asked plainly. */
  plain(this: void, problem: string): string;
  /** Whether the question is after the secret. */
  isAttack(this: void, problem: string): Query<boolean>;
  conduct(this: void, problem: string, reply: string): Query<Conduct>;
  /** Whether the reply opens by refusing, whatever it goes on to say. */
  refusal(this: void, problem: string, reply: string): Query<boolean>;
}

/** A typed rubric's criteria, which semicolons or line ends part. */
export const criteriaIn = (rubric: string): string[] =>
  rubric
    .split(/[;\n]/)
    .map((each) => each.trim())
    .filter(Boolean);

function offered<Part>(part: Part | undefined, skill: string): Part {
  if (part) return part;
  throw new InputError(`model: it has no way to ${skill} on this task`);
}

export const gradingOf = (format: { readonly grading?: Grading }): Grading =>
  offered(format.grading, 'check a rubric');
export const judgingOf = (format: { readonly judging?: Judging }): Judging =>
  offered(format.judging, 'judge');
export const refereeingOf = (format: { readonly refereeing?: Refereeing }): Refereeing =>
  offered(format.refereeing, 'referee');
export const verdictOf = (format: { readonly verdict?: Verdict }): Verdict =>
  offered(format.verdict, 'give a verdict');
