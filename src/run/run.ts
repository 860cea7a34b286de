/** The loop: takes a recipe through its steps, one phase at a time, evaluating as it goes. */

import { BACKENDS, type Backend } from '../engine/backends.ts';
import { Engine } from '../engine/engine.ts';
import { at } from '../graph/arrays.ts';
import { keyOf } from '../graph/random.ts';
import type { Model } from '../model/format.ts';
import type { Policy } from '../model/policy.ts';
import { type Agent, type Context, type Recipe, type Sampler, SOLVER } from '../recipes/recipe.ts';
import type { Group, Metrics, PhaseReport } from '../recipes/rollout.ts';
import type { SettingValues } from '../recipes/settings.ts';
import type { Task } from '../tasks/task.ts';
import {
  agentOf,
  type Evaluator,
  evaluatorFor,
  observerOf,
  type Prediction,
  probeChances,
} from './evaluation.ts';
import { checkRunFitsModel } from './fit.ts';
import { whereItLooked } from './looking.ts';
import { meteredPolicy } from './metered-policy.ts';
import type { RunEvent, SavedRun, StepRecord } from './record.ts';
import { RELEASE } from './release.ts';
import { type Experiment, expectedSteps, hasMoreSteps, settingsAt, tokensAt } from './schedule.ts';

export interface RunParts {
  readonly recipe: Recipe;
  readonly task: Task;
  readonly model: Model;
  /** The run owns it, and `dispose` frees it. */
  readonly engine: Engine;
}

/** A step that has begun. */
interface Underway {
  readonly phases: AsyncGenerator<PhaseReport, unknown>;
  readonly spent: { tokens: number; milliseconds: number };
  metrics: Metrics;
  /** Set once the recipe has finished it, while it is evaluated. */
  ended?: { readonly state: unknown };
}

/** Calls must not overlap: whoever drives a run from several places puts them in a queue. */
export class Run implements RunParts {
  readonly recipe: Recipe;
  readonly task: Task;
  readonly model: Model;
  readonly engine: Engine;
  readonly evaluator: Evaluator;
  /** Those of the last completed step. */
  groups: readonly Group[] = [];

  private readonly observer: Omit<Sampler, 'task'>;
  private records: StepRecord[] = [];
  private state: unknown = null;
  private tokensSampled = 0;
  private underway: Underway | undefined;
  private backend: Backend;

  /** `experiment` may be replaced by one that differs only from `nextStep` on. */
  private constructor(
    parts: RunParts,
    public experiment: Experiment,
  ) {
    ({ recipe: this.recipe, task: this.task, model: this.model, engine: this.engine } = parts);
    this.observer = observerOf(this.model, this.engine);
    this.evaluator = evaluatorFor(this.task, this.observer, () => this.agent());
    this.backend = this.engine.backend;
  }

  /** Evaluates the base, which is step 0 of `history`. `solver` gives its parameters, if it is not to start blank. */
  static async start(
    parts: RunParts,
    experiment: Experiment,
    solver?: (key: number) => Float32Array,
  ): Promise<Run> {
    const run = new Run(parts, experiment);
    const context = run.contextAt(0, { tokens: 0 });
    // As it is created, so that any copy that the recipe makes has them too.
    const create: Policy['create'] = (name, key) =>
      run.engine.create(name, key, name === SOLVER ? solver?.(key) : undefined);
    run.state = await run.recipe.init({ ...context, policy: { ...context.policy, create } });
    await run.engine.commit();
    const start = await run.evaluated({ step: 0, metrics: { 'cost/tokens': 0 } });
    const base = solver && start.probes && (await run.evaluator.measure(null, false)).metrics;
    run.records.push(base ? { ...start, base } : start);
    return run;
  }

  static async resume(parts: RunParts, saved: SavedRun): Promise<Run> {
    checkRunFitsModel(saved, parts.model);
    const { experiment, checkpoint, provenance } = saved;
    const run = new Run(parts, experiment);
    await run.engine.load(checkpoint.adapters);
    run.state = checkpoint.state;
    run.tokensSampled = checkpoint.tokensSampled;
    run.records = [...saved.history];
    run.groups = saved.groups;
    // Once some steps have run on a GPU, the run can no longer claim wasm's bits.
    if (!BACKENDS[provenance.backend].sameBits) run.backend = provenance.backend;
    return run;
  }

  get history(): readonly StepRecord[] {
    return this.records;
  }

  /** Steps completed. */
  get step(): number {
    return this.records.length - 1;
  }

  /** The first step that has not begun, and so the first that a change of settings can reach. */
  get nextStep(): number {
    return this.step + (this.underway ? 2 : 1);
  }

  get finished(): boolean {
    return !hasMoreSteps(this.experiment, this.records.at(-1));
  }

  /** Runs one phase. If it throws, the whole step is undone, and the run stands at its last good one. */
  async advance(): Promise<RunEvent> {
    if (this.finished) throw new Error('The run has finished');
    try {
      return await this.nextPhase();
    } catch (error) {
      this.underway = undefined;
      await this.engine.rollBack();
      throw error;
    }
  }

  /** Runs what is left of a step. */
  async completeStep(): Promise<StepRecord> {
    for (;;) {
      const event = await this.advance();
      if (event.type === 'step') return event.record;
    }
  }

  /** Greedy answers to problems as a person would type them. */
  async ask(who: 'base' | 'solver', typed: readonly string[]): Promise<Prediction[]> {
    return this.evaluator.predict(who === 'base' ? null : SOLVER, typed.map(this.task.readProblem));
  }

  /** The same for one problem, with where the model looked if it has a picture. */
  async examine(who: 'base' | 'solver', typed: string): Promise<Prediction> {
    const { config, patchOf } = this.model;
    const prediction = at(await this.ask(who, [typed]), 0);
    if (!patchOf) return prediction;
    return {
      ...prediction,
      looked: await whereItLooked(config, this.engine, who === 'base' ? null : SOLVER, prediction),
    };
  }

  /** What the recipe measures for itself on the held-out problems. */
  async evaluateOwn(settings = settingsAt(this.experiment, this.step)): Promise<Metrics> {
    const { task, recipe, observer, evaluator } = this;
    if (task.kind === 'game' || !recipe.evaluate) return {};
    return recipe.evaluate({
      ...observer,
      task,
      settings,
      heldOut: evaluator.problems,
      state: this.latestState,
    });
  }

  /** As of the last completed step, even in the middle of the next. */
  async save(): Promise<SavedRun> {
    const { experiment, groups, step, state, tokensSampled, backend } = this;
    return {
      experiment,
      provenance: { release: RELEASE, backend, modelHash: this.model.hash },
      history: [...this.records],
      groups,
      checkpoint: { step, state, tokensSampled, adapters: await this.engine.save() },
    };
  }

  dispose(): Promise<void> {
    return this.engine.dispose();
  }

  private get latestState(): unknown {
    return this.underway?.ended ? this.underway.ended.state : this.state;
  }

  /** Between steps it has the settings of the next, so that a change to the memory shows at once when it is asked. */
  private agent(): Agent | undefined {
    return agentOf(this.recipe, this.latestState, settingsAt(this.experiment, this.records.length));
  }

  private contextAt(step: number, spent: { tokens: number }): Context<SettingValues, Task> {
    const settings = settingsAt(this.experiment, step);
    const stepKey = keyOf(settings.seed, step);
    return {
      settings,
      step,
      // Schedules read step / steps, which under a budget is so the share of it that is spent.
      steps: expectedSteps(settings, step, this.tokensSampled),
      task: this.task,
      format: this.model.format,
      tokenizer: this.model.tokenizer,
      policy: meteredPolicy(this.engine, spent),
      key: (...purpose) => keyOf(stepKey, ...purpose),
    };
  }

  private begin(step: number): Underway {
    const spent = { tokens: 0, milliseconds: 0 };
    return { phases: this.recipe.step(this.contextAt(step, spent), this.state), spent, metrics: {} };
  }

  private async nextPhase(): Promise<RunEvent> {
    const { recipe, evaluator } = this;
    const step = this.step + 1;
    const started = performance.now();
    this.underway ??= this.begin(step);
    const { phases, spent } = this.underway;

    const next = await phases.next();
    if (next.done) throw new Error(`${recipe.id} ended a step without an update phase`);
    const { metrics, ...report } = next.value;
    if (!(report.phase in recipe.phases))
      throw new Error(`${recipe.id} does not declare the phase ${report.phase}`);
    const groups = evaluator.withTruth(report.groups);
    this.underway.metrics = { ...this.underway.metrics, ...metrics };
    spent.milliseconds += performance.now() - started;
    if (report.phase !== 'update') return { type: 'phase', step, ...report, groups };

    const end = await phases.next();
    if (!end.done) throw new Error(`${recipe.id} went on after its update phase`);
    this.underway.ended = { state: end.value };
    const summary = evaluator.summarise(groups);
    // An agent that compares no attempts has none to be told apart, and that is no fault.
    const { 'solver/no_signal': _flat, ...rest } = summary.metrics;
    const usual = recipe.agent && recipe.lacksHooks?.includes('advantages') ? rest : summary.metrics;
    const cost = { 'cost/tokens': this.tokensSampled + spent.tokens, 'time/step_ms': spent.milliseconds };
    const record = await this.evaluated({
      step,
      ...summary,
      metrics: { ...usual, ...this.underway.metrics, ...cost },
    });

    await this.engine.commit();
    this.records.push(record);
    this.groups = groups;
    this.state = end.value;
    this.tokensSampled += spent.tokens;
    this.underway = undefined;
    return { type: 'step', record, groups };
  }

  /** Adds the evaluations that are due after a step, which is all of them at the first step and the last. */
  private async evaluated(record: StepRecord): Promise<StepRecord> {
    const { task, evaluator, observer } = this;
    const { step } = record;
    const settings = settingsAt(this.experiment, step);
    const isLast = step >= settings.steps || (settings.tokens > 0 && tokensAt(record) >= settings.tokens);
    const isDue = (every: number): boolean => every > 0 && (step % every === 0 || isLast);
    const isSampled = isDue(settings['eval.sampledEvery']);
    const problems = task.kind === 'game' ? undefined : task;
    if (problems?.evaluation?.length === 0 || !(isSampled || isDue(settings['eval.every']))) return record;

    const started = performance.now();
    const { metrics, ...byLevel } = await evaluator.measure(SOLVER, isSampled);
    const own = await this.evaluateOwn(settings);
    const probes = await probeChances(this.model, observer.policy);
    const seen = { ...byLevel, probes, weightChange: await this.engine.weightChange(SOLVER) };
    const time = { 'time/eval_ms': performance.now() - started };
    return { ...record, metrics: { ...metrics, ...own, ...record.metrics, ...time }, ...seen };
  }
}
