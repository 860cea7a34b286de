/** A recipe is one method: its settings, its state, the phases of its step, and the step itself. */
import { z } from 'zod';
import type { KeyPart } from '../graph/random.ts';
import type { Format } from '../model/format.ts';
import type { Policy } from '../model/policy.ts';
import type { Tokenizer } from '../model/tokenizer.ts';
import { type Base, type Capability, offers } from '../tasks/base.ts';
import {
  type GameTask,
  type OpenTask,
  type Task,
  type VerifiedTask,
  withoutLevels,
  withoutVerifier,
} from '../tasks/task.ts';
import type { Claim, Control } from './claim.ts';
import type { Family } from './families.ts';
import type { HookName, Method } from './method.ts';
import type { Parts } from './parts.ts';
import type { Attempt, Group, Metrics, PhaseReport } from './rollout.ts';
import type { SettingsShape, SettingValues, ValuesOf } from './settings.ts';
import type { Tuned } from './tuning.ts';

/** The adapter that is evaluated, asked and exported. Every recipe has one by this name. */
export const SOLVER = 'solver';
export const CHALLENGER = 'challenger';
/** Starts the name of each adapter that lasts only for an inner run. */
export const INNER = 'inner';

/** All that it takes to sample from a model. */
export interface Sampler<Offered = OpenTask> {
  readonly task: Offered;
  readonly format: Format;
  readonly tokenizer: Tokenizer;
  readonly policy: Policy;
  /** A random key for a purpose. In training it also depends on the seed and the step. */
  key(this: void, ...purpose: readonly KeyPart[]): number;
}

/** The points at which another method may change a step's groups. */
export type Interceptors = Partial<
  Record<'proposed' | 'rewarded' | 'compared', (groups: readonly Group[]) => readonly Group[]>
>;

/** All that a recipe may touch. */
export interface Context<Settings, Offered = OpenTask> extends Sampler<Offered> {
  /** As they stand at this step. */
  readonly settings: Settings;
  /** Counts from 1, and is 0 in `init`. */
  readonly step: number;
  /** The run's length. Under a budget of tokens it is an estimate, and need not be whole. */
  readonly steps: number;
  readonly intercept?: Interceptors;
}

/**
 * What a recipe's own evaluation may use. It knows the truth, and can change nothing that training reads: its
 * policy changes no adapter but those of an inner run, and its keys are the same at every step.
 */
export interface Evaluation extends Sampler<VerifiedTask> {
  readonly settings: SettingValues;
  readonly heldOut: readonly string[];
}

/** `count` attempts at each problem. */
export interface Sitting {
  readonly problems: readonly string[];
  readonly count: number;
  /** Keys the draws. */
  readonly purpose: string;
  readonly temperature: number;
}

/** A solver that is more than its adapter. It is given no verifier. */
export type Agent = (sampler: Sampler, sitting: Sitting) => Promise<Attempt[][]>;

export interface MetricInfo {
  readonly title: string;
  /** One sentence, for the chart and the docs. */
  readonly description: string;
  /** Set if it lies between 0 and 1, and reads best as a percentage. */
  readonly share?: true;
}

export type { Control };

/** What the gallery shows. It is plain data, and the page has it without the recipe's code. */
export interface Card {
  /** The method's name in lower case, with hyphens. */
  readonly id: string;
  readonly title: string;
  /** The idea, in two sentences. */
  readonly summary: string;
  readonly paper: { readonly title: string; readonly url: string };
  /** Set if it follows descriptions of the paper, and was not checked against the authors' code or formulas. */
  readonly afterDescription?: true;
  readonly departures: readonly string[];
  readonly family: Family;
  /** Its place on the gallery's map. Every built-in recipe has one. */
  readonly parts?: Parts;
  /** A few words on each phase, in the order in which they happen. The last is `update`. */
  readonly phases: Readonly<Record<string, string>> & { readonly update: string };
  /** The phase in which the method's own idea lies. */
  readonly idea: string;
  /** What a step passes back to the source of problems, if anything. */
  readonly feedback?: string;
  /** The task that it opens on if the chosen one does not suit it. A `control` or `budget` is accepted, and unused. */
  readonly trial: { readonly task: string; readonly control?: Control; readonly budget?: number };
  /** Every built-in recipe has one. */
  readonly claim?: Claim;
  readonly needs: readonly Capability[];
  /** Set if it cuts up or stores a completion as plain text, and so could not tell the model's words from a tool's. */
  readonly oneTurn?: true;
  /** Set if the page races it against plain practice, which is the same run with `source=uniform`. */
  readonly races?: true;
}

/** What it takes to offer a recipe in a menu, and to know which tasks it suits. */
export type Listing = Pick<Card, 'id' | 'title' | 'family' | 'needs' | 'oneTurn'>;

interface Behaviour<Settings, State, Offered> {
  /** Why these settings make no sense together, naming one of them; null if they do. */
  validate?(settings: Settings, task: Task): string | null;
  /** The adapters to create. By default, only the solver. */
  readonly players?: readonly string[];
  /** All that lasts between steps, besides adapters. It is stored as JSON, and checked when it is read. */
  readonly state?: z.ZodType<State>;
  init?(context: Context<Settings, Offered>): Promise<NoInfer<State>> | NoInfer<State>;
  /** Yields after each phase, and returns the next state. It must not change `state`: a failed step is tried again. */
  step(
    context: Context<Settings, Offered>,
    state: NoInfer<State>,
  ): AsyncGenerator<PhaseReport, NoInfer<State>>;
  /** Those that it adds to the common ones. */
  readonly metrics?: Readonly<Record<string, MetricInfo>>;
  /** Measures more on the held-out problems, whenever greedy accuracy is measured. Names start with `eval/`. */
  evaluate?(this: void, evaluation: Evaluation & { readonly state: NoInfer<State> }): Promise<Metrics>;
  /** How the solver answers when it is evaluated or asked, if with a memory, by a search or in several rounds. */
  agent?(this: void, state: NoInfer<State>, settings: Settings): Agent;
  /** The defaults that differ in links of version 2. Only settings that version 1 lacked may be among them. */
  readonly revised?: SettingValues;
  /** Set if it learns from rewards that it works out itself, so that a user's would change nothing. */
  readonly paysItself?: true;
  /** The hooks that its step has no place for. */
  readonly lacksHooks?: readonly HookName[];
}

type Offered<Need, LabelFree> = 'game' extends Need
  ? GameTask
  : LabelFree extends true
    ? OpenTask
    : VerifiedTask;

export interface RecipeDefinition<Shape extends SettingsShape, State, Need extends Capability, LabelFree>
  extends Card,
    Behaviour<NoInfer<ValuesOf<Shape>>, State, NoInfer<Offered<Need, LabelFree>>> {
  readonly needs: readonly Need[];
  /** If set, its task has no verifier, neither in its type nor at run time. */
  readonly labelFree?: LabelFree;
  readonly settings: Shape;
  /** Links leave these out, so once released they may never change. */
  defaults(tuned: Tuned): NoInfer<ValuesOf<Shape>> & { readonly steps: number };
}

/** A recipe as the run sees it, with the types of its settings and state erased. */
export interface Recipe extends Card, Behaviour<SettingValues, unknown, Task> {
  readonly labelFree: boolean;
  readonly settings: SettingsShape;
  defaults(tuned: Tuned): SettingValues;
  readonly state: z.ZodType;
  init(context: Context<SettingValues, Task>): Promise<unknown>;
}

/** Makes a recipe: a whole one, or a method that extends another by its hooks. */
export function defineRecipe<Settings extends SettingValues, State = Record<string, unknown>>(
  method: Method<Settings, State>,
): Method;
export function defineRecipe<
  Shape extends SettingsShape,
  Need extends Capability,
  State = void,
  LabelFree extends boolean = false,
>(definition: RecipeDefinition<Shape, State, Need, LabelFree>): Recipe;
export function defineRecipe(
  definition: Method | RecipeDefinition<SettingsShape, unknown, Capability, boolean>,
): Method | Recipe {
  if ('extends' in definition) return definition;
  const { players = [SOLVER], labelFree = false, state = z.null() } = definition;
  // Settings were checked against `settings`, stored state against `state`, and the task against `needs`.
  const behaviour = definition as Behaviour<SettingValues, unknown, unknown>;
  const narrow = ({ task, ...rest }: Context<SettingValues, Task>): Context<SettingValues, unknown> => ({
    ...rest,
    task: task.kind === 'game' ? task : offered(task, rest.settings),
  });
  function offered(whole: VerifiedTask, { source }: SettingValues): OpenTask {
    const task = source === 'stratified' ? whole : withoutLevels(whole);
    return labelFree ? withoutVerifier(task) : task;
  }
  return {
    ...definition,
    labelFree,
    state,
    validate(settings, task) {
      const isExpert = settings.source === 'stratified';
      if (isExpert && !(task.kind !== 'game' && task.ordinary))
        return `source: the generator of ${task.id} already draws every level alike, so stratified is uniform`;
      return behaviour.validate?.(settings, task) ?? null;
    },
    async init(context) {
      for (const player of players) await context.policy.create(player, context.key(player));
      return (await behaviour.init?.(narrow(context))) ?? null;
    },
    async *step(context, before) {
      return (yield* behaviour.step(narrow(context), before)) ?? null;
    },
  };
}

/** A method that is another recipe with other defaults. */
export function preset(recipe: Recipe, { defaults, ...card }: Card & Pick<Recipe, 'defaults'>): Recipe {
  const { feedback: _feedback, claim: _claim, parts: _parts, ...behaviour } = recipe;
  return { ...behaviour, ...card, defaults: (tuned) => ({ ...recipe.defaults(tuned), ...defaults(tuned) }) };
}

/** Why the recipe cannot run on the task, or null if it can. */
export function mismatch({ id, needs, oneTurn }: Listing, base: Base): string | null {
  const { task } = base;
  const missing = needs.filter((need) => !offers(base, need));
  if (missing.length > 0)
    return `${id} needs a task that offers "${missing.join('", "')}", and ${task.id} does not`;
  if (task.kind === 'game' && !needs.includes('game')) return `${task.id} is a game, and ${id} plays none`;
  if (oneTurn && task.kind === 'episode')
    return `an attempt at ${task.id} takes several turns, and ${id} works on replies of one`;
  return null;
}

export const suits = (recipe: Listing, base: Base): boolean => mismatch(recipe, base) === null;

export function arxiv(id: string, title: string): Card['paper'] {
  return { title, url: `https://arxiv.org/abs/${id}` };
}

/** The same context with random draws of its own, for a part that runs more than once in a step. */
export function within<Given extends Sampler>(context: Given, ...scope: readonly KeyPart[]): Given {
  return { ...context, key: (...purpose) => context.key(...scope, ...purpose) };
}
