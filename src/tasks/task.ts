import type { Random } from '../graph/random.ts';

/** What a task offers, and so which recipes suit it. */
export type Capability =
  /** A program can tell right from wrong. */
  | 'verifier'
  /** Right answers agree with each other, so a vote means something. */
  | 'single-answer'
  /** Problems come in grades of difficulty. */
  | 'levels';

/**
 * What anyone may know of a task: how problems and answers are written, and nothing of which answers are right.
 * A problem is a string, in the form a person would read.
 */
export interface OpenTask {
  readonly id: string;
  readonly title: string;
  readonly summary: string;
  readonly offers: readonly Capability[];
  /** The symbol that ends a reply. */
  readonly stop: string;

  /** Settings known to work with this task's base, which recipes take as their defaults. */
  readonly tuned: {
    readonly steps: number;
    readonly solverRate: number;
    readonly solverKl: number;
    /** For self-play, where the usual batch is too small. */
    readonly problems?: number;
  };

  /** From easiest to hardest. */
  readonly levels: readonly number[];
  /** What a level counts, such as "digits". */
  readonly levelUnit: string;
  levelOf(this: void, problem: string): number;
  generate(this: void, level: number, random: Random): string;
  /** Problems with one canonical form fall on the same side of the held-out split. */
  canonical(this: void, problem: string): string;
  /** Reads a problem as a person would type it, or throws an `InputError` that says what is wrong. */
  readProblem(this: void, typed: string): string;
  readonly example: string;

  prompt(this: void, problem: string): string;
  maxReplyTokens(this: void, problem: string): number;
  /** Null if the reply is malformed. Two answers are the same exactly if these strings are equal. */
  answerOf(this: void, problem: string, reply: string): string | null;

  /** How the model poses problems. */
  readonly challenge: {
    readonly prompt: string;
    readonly maxTokens: number;
    write(this: void, problem: string): string;
    /** Null if the reply is not a valid problem. */
    read(this: void, reply: string): string | null;
  };
}

export interface VerifiedTask extends OpenTask {
  isCorrect(this: void, problem: string, answer: string): boolean;
}

/** Something the model may or may not know, measured as its chance of writing `target` after `prompt`. */
export interface Probe {
  readonly prompt: string;
  readonly target: string;
}

/** How a task's base model is made. */
export interface BasePlan {
  /** Its folder in `public/models`. A released model never changes under its name. */
  readonly name: string;
  readonly symbols: readonly string[];
  readonly steps: number;
  /** How often each level is demonstrated, in proportion. */
  readonly levelWeights: readonly number[];
  /** For the model card. */
  readonly notTaught: string;
  /** Draws the problems that are demonstrated, where the task's own generator would show some too seldom. */
  generate?(this: void, level: number, random: Random): string;
  /** A reply for the base to imitate. It need not be right. */
  demonstrate(this: void, problem: string, random: Random): string;
}

export interface Task extends VerifiedTask {
  /** For the task's picture. */
  readonly probes: readonly Probe[];
  readonly base: BasePlan;
}

/** What a recipe that may use the verifier gets. The rest is really absent, not only hidden by types. */
export function withVerifier({ probes: _probes, base: _base, ...task }: Task): VerifiedTask {
  return task;
}

/** What a label-free recipe gets. */
export function withoutVerifier(task: Task): OpenTask {
  const { isCorrect: _isCorrect, ...open } = withVerifier(task);
  return open;
}

export function isRight(task: VerifiedTask, problem: string, answer: string | null): boolean {
  return answer !== null && task.isCorrect(problem, answer);
}
