/** A task's default model: its name, how the task is put to it and, if we made it, its pretraining data. */

import { at } from '../graph/arrays.ts';
import { power } from '../graph/portable-math.ts';
import { Random } from '../graph/random.ts';
import type { ModelConfig } from '../model/config.ts';
import { challengeOf, type Format, type Probe } from '../model/format.ts';
import type { Pictures } from '../model/patches.ts';
import { percent } from './percent.ts';
import { trainingProblem } from './split.ts';
import { type OpenTask, type Task, toolIn, type VerifiedTask, withoutLevels } from './task.ts';

/** A stretch of a text to imitate. Of the environment's, only the first is learnt at all, and lightly. */
export interface Passage {
  readonly by: 'model' | 'environment';
  readonly text: string;
  /** How much each of the model's tokens counts, if not 1. */
  readonly weight?: number;
}

export interface Trial {
  readonly prompt: string;
  readonly maxTokens: number;
  isRight(this: void, completion: string): boolean;
}

/** Something that a base should be able to do, and a way to draw tests of it. */
export interface Skill {
  readonly title: string;
  draw(this: void, random: Random): Trial;
}

export interface Pretraining {
  readonly symbols: readonly string[];
  readonly steps: number;
  /** The model's sizes, where they are not the usual ones. */
  readonly shape?: Partial<ModelConfig>;
  /** Set if prompts are only read. One of random digits cannot be predicted, so learning it would be noise. */
  readonly skipsPrompts?: true;
  /** Set if a token is read and written through one vector, so that tokens which act alike are alike to write. */
  readonly tiesEmbeddings?: true;
  /** Set if attention starts out by copying from like tokens. */
  readonly isMimetic?: true;
  /** Draws one text, for when `progress` of the run is done. No held-out problem is ever in it. */
  sample(this: void, random: Random, progress?: number): readonly Passage[];
  /** For the model card: what the texts are, as the items of a list, and what they leave out on purpose. */
  taught(this: void): string[];
  readonly notTaught: string;
  readonly skills?: readonly Skill[];
}

export interface Base<T extends Task = Task> {
  readonly task: T;
  /** The default of the `model` setting. One that we ship is in `public/models`, and never changes. */
  readonly name: string;
  readonly format: Format;
  readonly probes?: readonly Probe[];
  readonly pretraining?: Pretraining;
  readonly pictures?: Pictures;
  /** The small language of its own that its problems are in, if any. Some recipes speak only one. */
  readonly speaks?: Dialect;
}

/** One with a small alphabet, which is pretrained from nothing. */
export type SymbolBase<T extends Task = Task> = Base<T> & { readonly pretraining: Pretraining };

export const isSymbolBase = (base: Base): base is SymbolBase => base.pretraining !== undefined;
export const hasProblems = (base: Base): base is Base<VerifiedTask> => base.task.kind !== 'game';

/** The default base of tasks in ordinary language. */
export const DEFAULT_HUB_MODEL =
  'HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac';

/** How much a prompt's tokens count in pretraining, beside a completion's. */
export const PROMPT_WEIGHT = 0.3;
/** The share of texts that propose a problem and do not solve it. */
const PROPOSED = 0.2;
/** Each level is proposed this many times as often as the one below. */
const FALLOFF = 0.8;

interface Demonstrations extends Omit<Pretraining, 'sample' | 'taught'> {
  /** How often each level is demonstrated, in proportion. By default, all alike, or as in ordinary use. */
  readonly levelWeights?: readonly number[];
  /** Draws the problems that are demonstrated, where the task's own generator would show some too seldom. */
  generate?(this: void, level: number, random: Random): string;
  /** A completion for the base to imitate. It need not be right. */
  demonstrate(this: void, problem: string, random: Random): string;
  /** For formats beyond one question and one answer. `usual` draws a plain text. */
  mix?(this: void, random: Random, usual: () => readonly Passage[]): readonly Passage[];
  /** For the model card: the formats that `mix` adds. */
  readonly alsoTaught?: string;
}

/** Pretraining from which one base learns both to solve problems and to propose them. */
export function demonstrations(
  task: OpenTask,
  format: Format,
  plan: Demonstrations,
): Pretraining & Demonstrations {
  const { levels } = task;
  const { levelWeights = levels.map(() => 1), generate = task.generate, demonstrate, mix, alsoTaught } = plan;
  const challenge = challengeOf(format);
  const solvesOrdinary = task.ordinary && !plan.levelWeights;
  function usual(random: Random): Passage[] {
    const isProposed = random.uniform() < PROPOSED;
    const weights = isProposed ? levels.map((_, index) => power(FALLOFF, index)) : levelWeights;
    const source = isProposed ? task : { ...task, generate };
    const problem = (isProposed ? task.ordinary : solvesOrdinary)
      ? trainingProblem(withoutLevels(task), 0, random)
      : trainingProblem(source, at(levels, random.weighted(weights)), random);
    return [
      { by: 'environment', text: isProposed ? challenge.prompt : format.prompt(problem) },
      { by: 'model', text: isProposed ? challenge.write(problem) : demonstrate(problem, random) },
    ];
  }
  return {
    ...plan,
    sample: (random) => mix?.(random, () => usual(random)) ?? usual(random),
    taught() {
      const random = new Random('card');
      const problem = trainingProblem(task, levels[1] ?? at(levels, 0), random);
      const prompts = plan.skipsPrompts
        ? 'the prompt only read'
        : `the prompt's tokens weighted ${PROMPT_WEIGHT}`;
      const [solved, posed] = solvesOrdinary
        ? ['They are drawn as in ordinary use, with no regard to their level', 'drawn in the same way']
        : [
            `Levels ${levels.join(', ')} are drawn in the ratio ${levelWeights.join(' : ')}`,
            task.ordinary
              ? 'drawn as in ordinary use'
              : `each level ${FALLOFF} times as often as the one below`,
          ];
      return [
        `${percent(1 - PROPOSED)} are solved problems, such as \`${format.prompt(problem)}${demonstrate(problem, random)}\`, with ${prompts}. ${solved}.`,
        `${percent(PROPOSED)} pose a problem, such as \`${challenge.prompt}${challenge.write(problem)}\`, ${posed}.`,
        ...(alsoTaught ? [alsoTaught] : []),
        'No problem of the held-out split appears in any form.',
      ];
    },
  };
}

/** Questions about a scene, its caption, the score of a spoilt copy, questions that need a closer look, and a game. */
type SceneDialect = 'scenes' | 'captions' | 'quality' | 'zoom' | 'board';
export type Dialect = SceneDialect | 'search' | 'workshop' | 'repair' | 'study' | 'packing';

/** What a task and its base offer, and so which recipes suit them. */
export type Capability =
  /** A program can tell right from wrong. */
  | 'verifier'
  /** Right answers agree with each other. */
  | 'single-answer'
  /** Problems come in grades of difficulty. */
  | 'levels'
  /** Only recipes made for games suit it. */
  | 'game'
  /** The solver may call a tool before it answers. */
  | 'tool'
  /** The base has seen verdicts on answers, and second attempts. */
  | 'review'
  /** The base has seen problems that come with a hint. */
  | 'hints'
  /** The base can ask its own questions about a picture. */
  | 'pictures'
  /** It can pose a problem: a whole one, or a question about a picture. */
  | 'posing'
  /** The base can say whether an answer is right. */
  | 'verdicts'
  /** It can draft a rubric, and check a reply against one. */
  | 'rubrics'
  /** It can also score, compare, criticise and revise. */
  | 'judging'
  /** It can attack, defend and referee a secret. */
  | 'refereeing'
  /** It can write a question about a passage. */
  | 'passages'
  /** The solver acts by calls, and can write notes and follow them. */
  | 'notes'
  | Dialect
  /** Problems are text alone, so a model can write a whole one. */
  | 'text';

export function offers({ task, format, pictures, speaks }: Base, need: Capability): boolean {
  if (task.kind === 'game') return need === 'game';
  const offered: Record<Exclude<Capability, Dialect>, boolean> & Partial<Record<Dialect, boolean>> = {
    verifier: true,
    'single-answer': task.singleAnswer,
    // A task whose code has not been read yet lists none.
    levels: withoutLevels(task).levels.length !== 1,
    game: false,
    tool: toolIn(task) !== undefined,
    review: format.review !== undefined,
    hints: task.tutor !== undefined,
    verdicts: format.verdict !== undefined,
    rubrics: format.grading !== undefined,
    judging: format.judging !== undefined,
    refereeing: format.refereeing !== undefined,
    passages: format.questioner !== undefined && format.grading !== undefined,
    pictures: pictures !== undefined && format.questioner !== undefined,
    notes: task.kind === 'episode' && task.world !== undefined,
    posing: !(pictures ?? speaks) || format.questioner !== undefined,
    text: !(pictures ?? speaks ?? format.questioner),
  };
  return offered[need] ?? need === speaks;
}
