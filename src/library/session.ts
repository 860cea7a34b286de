/** An open run, as a program, the command line and the page's worker all hold one. */

import { type Attachments, attachedAdapter, attachedBase } from '../custom/attachments.ts';
import { Engine } from '../engine/engine.ts';
import { Queue } from '../engine/queue.ts';
import type { Runtime } from '../engine/runtime.ts';
import type { ResolvedBase } from '../experiment/data-base.ts';
import { type Defined, withLastingEdits } from '../experiment/experiment.ts';
import { checkFitsInLink, writeLink } from '../experiment/link.ts';
import { checkMethod } from '../experiment/own-method.ts';
import { resolveBase, resolveRecipe } from '../experiment/resolve.ts';
import { writeRunFile } from '../formats/run-file.ts';
import { at } from '../graph/arrays.ts';
import { InputError } from '../model/errors.ts';
import { writeHubName } from '../model/hub/names.ts';
import type { LoadedModel } from '../model/model-files.ts';
import { peftParameters } from '../model/peft.ts';
import { loraTuning } from '../model/tuning.ts';
import { suits } from '../recipes/recipe.ts';
import { type Rollout, rolloutsOf } from '../recipes/rollout.ts';
import type { SettingValues } from '../recipes/settings.ts';
import type { Prediction } from '../run/evaluation.ts';
import { atPrecision, fitModel, loraOf, withPictures } from '../run/fit.ts';
import type { SavedRun, StepRecord } from '../run/record.ts';
import { Run } from '../run/run.ts';
import type { Experiment } from '../run/schedule.ts';
import type { Base } from '../tasks/base.ts';

/** What differs between Node, a bundled page and our own worker. */
export interface Platform {
  openModel(name: string): Promise<LoadedModel>;
  /** The model may still be on its way. */
  openRuntime(base: Base, model: Promise<LoadedModel>): Promise<Runtime>;
}

/** One that always computes on wasm, whatever the model. */
export interface CpuPlatform extends Platform {
  openRuntime(): Promise<Runtime>;
}

export interface Opening {
  readonly experiment: Experiment;
  readonly attachments?: Attachments | undefined;
  /** Where to go on from, if not from the base. */
  readonly saved?: SavedRun | undefined;
  readonly defined?: Defined;
}

/** One line of `sparring run --json`. Step 0 is the base, before any training. */
export interface Step {
  readonly step: number;
  readonly metrics: Readonly<Record<string, number>>;
}

/** One line of `sparring solve --json`. `answer` is null if the completion is malformed. */
export interface Solution {
  readonly problem: string;
  readonly completion: string;
  readonly answer: string | null;
}

/** Iterate it to train. After a `break`, or an error, a new loop goes on from the last good step. */
export interface SparringRun extends AsyncIterable<Step> {
  /** Steps completed. */
  readonly step: number;
  readonly finished: boolean;
  /** The fragment of a link that repeats it. Undefined if its recipe or task was given as an object. */
  readonly link: string | undefined;
  /** All that every role wrote in the last step. */
  readonly rollouts: readonly Rollout[];
  /** Changes settings from the next step on, in place of any later change to them. */
  set(changes: SettingValues): Promise<void>;
  /** The solver's likeliest answers. Asking never changes the run. */
  solve(problems: readonly string[]): Promise<Solution[]>;
  /** The bytes of a run file. */
  save(): Promise<Uint8Array>;
  /** Frees its memory. */
  dispose(): Promise<void>;
}

export const solutionOf = ({ problem, completion, answer }: Prediction): Solution => ({
  problem,
  completion,
  answer,
});

export class Session implements SparringRun {
  /** Calls to a run must not overlap. */
  private readonly queue = new Queue();
  private isBaseReported: boolean;

  private constructor(
    readonly run: Run,
    private readonly opening: Opening,
  ) {
    this.isBaseReported = opening.saved !== undefined;
  }

  /** The one place where an experiment becomes a recipe, a task, a model and an engine. */
  static async open(opening: Opening, platform: Platform): Promise<Session> {
    const { attachments = {}, saved, defined = {} } = opening;
    const { settings, edits } = opening.experiment;
    const recipe = await resolveRecipe(opening.experiment, defined.recipe);
    const base: ResolvedBase = defined.base ?? (await resolveBase(settings, attachments));
    if (!suits(recipe, base))
      throw new InputError(`recipe: ${recipe.id} needs problems of several levels, and these have one`);
    if ('overruled' in base.task && base.speaks && recipe.needs.includes(base.speaks))
      throw new InputError(
        `recipe: ${recipe.id} goes by ${base.pictures ? 'what a scene shows' : `the rules of ${base.task.id}`}, and the file's answers disagree with that`,
      );

    const attached = attachedBase(settings.model, attachments);
    const loading = Promise.resolve(attached ?? platform.openModel(settings.model)).then((loaded) =>
      atPrecision(loaded, settings),
    );
    const [weights, runtime] = await Promise.all([loading, platform.openRuntime(base, loading)]);
    const fitted = base.fittedTo?.(weights, saved !== undefined) ?? base;
    const model = await withPictures(fitted, fitModel(fitted, settings.model, weights));
    const tuning = loraTuning(model, loraOf(settings));
    const parts = { recipe, task: fitted.task, model, engine: new Engine(runtime, model, tuning) };
    if (saved)
      return new Session(await Run.resume(parts, { ...saved, experiment: opening.experiment }), opening);

    // A hub model's branch may move, so a new run records the commit.
    const hub = model.origin?.hub;
    const experiment = { settings: hub ? { ...settings, model: writeHubName(hub) } : settings, edits };
    const imported = attachedAdapter(settings, attachments);
    const solver = imported && ((key: number) => peftParameters(imported, tuning, key));
    return new Session(await Run.start(parts, experiment, solver), opening);
  }

  get step(): number {
    return this.run.step;
  }

  get finished(): boolean {
    return this.run.finished;
  }

  get link(): string | undefined {
    const { recipe, base } = this.opening.defined ?? {};
    return recipe || base ? undefined : writeLink(this.run.experiment);
  }

  get rollouts(): Rollout[] {
    return this.run.groups.flatMap(rolloutsOf);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Step, void> {
    const lineOf = ({ step, metrics }: StepRecord): Step => ({ step, metrics });
    if (!this.isBaseReported) {
      this.isBaseReported = true;
      yield lineOf(at(this.run.history, 0));
    }
    while (!this.finished) {
      const record = await this.queue.add(() => this.run.completeStep());
      // A step never leaves the microtask queue, so signals, pipes and a page's drawing are only served here.
      await new Promise((resolve) => setTimeout(resolve));
      yield lineOf(record);
    }
  }

  set(changes: SettingValues): Promise<void> {
    return this.queue.add(async () => {
      const { run } = this;
      const edited = withLastingEdits(run.experiment, run.nextStep, changes, this.opening.defined);
      if (this.link !== undefined) checkFitsInLink(edited);
      await checkMethod(edited);
      run.experiment = edited;
    });
  }

  solve(problems: readonly string[]): Promise<Solution[]> {
    return this.queue.add(async () => (await this.run.ask('solver', problems)).map(solutionOf));
  }

  /** With its name and its files. */
  async saved(): Promise<SavedRun> {
    const { saved, attachments = {} } = this.opening;
    const now = await this.queue.add(() => this.run.save());
    return { ...saved, ...now, ...(Object.keys(attachments).length > 0 && { attachments }) };
  }

  async save(): Promise<Uint8Array> {
    return writeRunFile(await this.saved());
  }

  dispose(): Promise<void> {
    return this.queue.add(() => this.run.dispose());
  }
}
