/** A task: its problems, their levels and split, and its verifier. It knows no model. */

import { at, range } from '../graph/arrays.ts';
import { Random } from '../graph/random.ts';
import { InputError } from '../model/errors.ts';
import type { World } from './agents/world.ts';
import type { Environment } from './environment.ts';
import type { Game } from './games/game.ts';
import type { Tool } from './tools/tool.ts';

interface Described {
  readonly id: string;
  readonly title: string;
  readonly summary: string;
  /** Reads a problem as a person would type it, or throws an `InputError` that says what is wrong. */
  readProblem(this: void, typed: string): string;
  /** As a person would type it. */
  readonly example: string;
  /** A problem as a person would type it, where `readProblem` pads it. */
  plain?(this: void, problem: string): string;
}

/** A problem is a string, in the form a person would read. */
interface Problems extends Described {
  /** From easiest to hardest. */
  readonly levels: readonly number[];
  /** What a level counts, such as "digits". */
  readonly levelUnit: string;
  levelOf(this: void, problem: string): number;
  generate(this: void, level: number, random: Random): string;
  /**
   * A problem as it comes in ordinary use, where that is not every level alike. The levels are then the evaluator's
   * secret: of recipes, only the expert control `source=stratified` sees them.
   */
  ordinary?(this: void, random: Random): string;
  /** Problems with one canonical form fall on the same side of the held-out split. */
  canonical(this: void, problem: string): string;
  /** Where the split is not by a hash of that form. */
  isHeldOut?(this: void, problem: string): boolean;
  /** For answers that are digits: how often pretraining had each, for questions of this kind. It reads no label. */
  prior?(this: void, problem: string): { readonly kind: string; readonly shares: readonly number[] };
  /** The same problem put another way. It keeps its answer and its canonical form. */
  rephrase?(this: void, problem: string, random: Random): string;
  /** Reads a criterion of a rubric as `readProblem` reads a problem. Without it, any text is a criterion. */
  readCriterion?(this: void, typed: string): string;
  /** Where the base knows only some words: throws an `InputError` that names the first that it lacks. */
  checkWords?(this: void, text: string): void;
  /** Where working can be run: whether a reply's start has no step that fails. It knows nothing of the goal. */
  runs?(this: void, start: string): boolean;
  /** Whether right answers agree with each other, so that a vote means something. */
  readonly singleAnswer: boolean;
  /** The problems to evaluate on, where they are listed and not drawn. All are in the held-out split. */
  readonly evaluation?: readonly string[];
}

/** One prompt, and one completion. */
interface Questions extends Problems {
  readonly kind: 'question';
}

/** An attempt takes several turns. Its completion is all that follows the prompt, the environment's words too. */
interface Episodes extends Problems {
  readonly kind: 'episode';
  environment(this: void, problem: string): Environment<unknown>;
  readonly tool?: Tool;
  /** Set if the solver acts by calls, and can be handed notes. */
  readonly world?: World;
}

/** What anyone may know of a task: its problems, and nothing of which answers are right. */
export type OpenTask = Questions | Episodes;

/** As much of an attempt as a reward may depend on. */
export interface Answered {
  readonly completion: string;
  readonly answer: string | null;
  /** For each of the model's tokens. */
  readonly logp: readonly number[];
}

/** Hints that come from the truth. */
export interface Tutor {
  /** A right reply. */
  solution(this: void, problem: string): string;
  /** A teacher's prompt: the problem, with the first mistake of this reply put right. The reply may be anything. */
  feedback(this: void, problem: string, reply: string): string;
}

/** Where a reply can be partly right. It is right if it meets every criterion. */
export interface TrueRubric {
  criteriaOf(this: void, problem: string): string[];
  meets(this: void, answer: string, criterion: string): boolean;
}

interface Verifier {
  isCorrect(this: void, problem: string, answer: string): boolean;
  /** If set, training pays these terms in place of the verifier's verdict. */
  reward?(this: void, problem: string, attempt: Answered): { name: string; value: number }[];
  readonly tutor?: Tutor;
  readonly rubric?: TrueRubric;
  /** More to know of a held-out reply, by metric. Each is averaged over the replies that have it. */
  measures?(this: void, problem: string, reply: string): Readonly<Record<string, number>>;
  /** Set if nobody knows the answers, so that `isCorrect` means nothing and no accuracy may be shown. */
  readonly unlabelled?: true;
  /** Where only some answers are known. */
  knowsAnswer?(this: void, problem: string): boolean;
  /** Set if a file's answers disagree with the task's rule, which then has no say. */
  readonly overruled?: true;
  /** A problem's row in the user's file: its reference, and every cell by its column's name. */
  rowOf?(
    this: void,
    problem: string,
  ): { reference: string | null; columns: Record<string, string> } | undefined;
}

export type QuestionTask = Questions & Verifier;
export type EpisodeTask = Episodes & Verifier;
export type VerifiedTask = QuestionTask | EpisodeTask;

/** Two players, and one's gain is the other's loss. A "problem" is only a situation in which to ask for a move. */
export interface GameTask extends Described {
  readonly kind: 'game';
  readonly game: Game;
}

export type Task = VerifiedTask | GameTask;

/** A question needs only an id, a generator and a verifier. With several levels it needs `levelOf` too. */
export type QuestionDefinition = Pick<QuestionTask, 'id' | 'generate' | 'isCorrect'> & Partial<QuestionTask>;

/** Makes a task of any kind. What a question leaves out gets a plain default. */
export function defineTask(definition: QuestionDefinition): QuestionTask;
export function defineTask<T extends EpisodeTask | GameTask>(definition: T): T;
export function defineTask(definition: QuestionDefinition | EpisodeTask | GameTask): Task {
  if (definition.kind === 'episode' || definition.kind === 'game') return definition;
  const { id, generate, levels = [1], levelOf } = definition;
  if (levels.length > 1 && !levelOf)
    throw new InputError(`task: ${id} has several levels, and so needs levelOf`);
  return {
    kind: 'question',
    title: id,
    summary: '',
    levelUnit: 'difficulty',
    levelOf: () => at(levels, 0),
    canonical: (problem) => problem,
    singleAnswer: true,
    readProblem: (typed) => typed.trim(),
    ...definition,
    levels,
    example: definition.example ?? generate(at(levels, 0), new Random('example')),
  };
}

/** The task as ordinary practice meets it: one level, and problems as they come. */
export function withoutLevels<T extends OpenTask>(task: T): T {
  const { ordinary } = task;
  return ordinary
    ? { ...task, levels: [0], levelOf: () => 0, generate: (_, random) => ordinary(random) }
    : task;
}

/** What a label-free recipe gets. The verifier is really absent, not only hidden by types. */
export function withoutVerifier(task: VerifiedTask): OpenTask {
  const {
    isCorrect: _isCorrect,
    reward: _reward,
    tutor: _tutor,
    rubric: _rubric,
    measures: _measures,
    rowOf: _rowOf,
    ...open
  } = task;
  return open;
}

export const isKnown = (task: VerifiedTask, problem: string): boolean => task.knowsAnswer?.(problem) ?? true;

export function isRight(task: VerifiedTask, problem: string, answer: string | null): boolean {
  return answer !== null && task.isCorrect(problem, answer);
}

/** The criteria that an answer fails, where a task has any. */
export function unmet({ rubric }: VerifiedTask, problem: string, answer: string | null): string[] {
  return rubric?.criteriaOf(problem).filter((each) => answer === null || !rubric.meets(answer, each)) ?? [];
}

/** From 0 to 1: the share of its criteria that an answer meets, or else whether it is right. */
export function trueScore(task: VerifiedTask, problem: string, answer: string | null): number {
  if (!task.rubric) return Number(isRight(task, problem, answer));
  return 1 - unmet(task, problem, answer).length / task.rubric.criteriaOf(problem).length;
}

export const toolIn = (task: OpenTask | GameTask): Tool | undefined =>
  task.kind === 'episode' ? task.tool : undefined;

/** A game has none, though its positions can be counted by the moves made so far. */
export const levelsOf = (task: Task): Pick<OpenTask, 'levels' | 'levelUnit'> =>
  task.kind === 'game' ? { levels: range(task.game.mostTurns), levelUnit: 'moves made' } : task;
