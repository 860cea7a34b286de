/** Driving a recipe directly: a real model, but no evaluation, and a record of what it trained on. */
import { loadModel } from '../cli/files.ts';
import { Engine } from '../engine/engine.ts';
import { type KeyPart, keyOf } from '../graph/random.ts';
import type { Episode } from '../model/episode.ts';
import type { LoadedModel } from '../model/model-files.ts';
import type { Policy } from '../model/policy.ts';
import { loraTuning } from '../model/tuning.ts';
import type { Recipe } from '../recipes/recipe.ts';
import type { SettingValues } from '../recipes/settings.ts';
import type { Group, Metrics, PhaseReport } from '../recipes/trace.ts';
import { makeExperiment } from '../run/experiment.ts';
import { meteredPolicy } from '../run/metered-policy.ts';
import { groupMetrics, withTruth } from '../run/metrics.ts';
import type { Task } from '../tasks/task.ts';
import { testRuntime } from './graphs.ts';

/** The text to write in place of the model's, or undefined to let it write. `index` counts a call's requests. */
export type Script = (prompt: string, index: number) => string | undefined;

export interface Played {
  readonly reports: PhaseReport[];
  /** Those of the last phase, with the truth added. */
  readonly groups: readonly Group[];
  readonly metrics: Metrics;
  /** For each update, its adapter and the text of each episode. */
  readonly trained: { adapter: string; texts: string[] }[];
  readonly state: unknown;
}

const SMALL_BATCH: SettingValues = { problems: 4, groupSize: 4 };

/** One for each task, so that its graphs are compiled once. */
export class Rehearsal {
  readonly engine: Engine;
  private readonly model: LoadedModel;

  constructor(private readonly task: Task) {
    this.model = loadModel(task.base.name);
    this.engine = new Engine(testRuntime(), this.model, loraTuning(this.model, { rank: 2, alpha: 4 }));
  }

  /** The first step of a fresh run, on a small batch. It commits the adapters before the step, and not after. */
  async firstStep(
    recipe: Recipe,
    options: { settings?: SettingValues; script?: Script; task?: Task } = {},
  ): Promise<Played> {
    const small = Object.entries(SMALL_BATCH).filter(([key]) => key in recipe.settings);
    const chosen = {
      recipe: recipe.id,
      task: this.task.id,
      ...Object.fromEntries(small),
      ...options.settings,
    };
    const { settings } = makeExperiment(chosen);
    const trained: Played['trained'] = [];
    const contextAt = (step: number) => ({
      settings,
      step,
      steps: settings.steps,
      task: options.task ?? this.task,
      tokenizer: this.model.tokenizer,
      policy: this.watched(trained, options.script),
      key: (...purpose: readonly KeyPart[]) => keyOf(settings.seed, step, ...purpose),
    });
    await this.engine.load({});
    const initial = await recipe.init(contextAt(0));
    await this.engine.commit();

    const phases = recipe.step(deepFreeze(initial), contextAt(1));
    const reports: PhaseReport[] = [];
    let next = await phases.next();
    for (; !next.done; next = await phases.next()) reports.push(next.value);
    const groups = withTruth(this.task, reports.at(-1)?.groups ?? []);
    const own = reports.flatMap((report) => Object.entries(report.metrics ?? {}));
    const metrics = { ...groupMetrics(this.task, groups), ...Object.fromEntries(own) };
    return { reports, groups, metrics, trained, state: next.value };
  }

  private watched(trained: Played['trained'], script: Script | undefined): Policy {
    const { engine } = this;
    const { tokenizer } = this.model;
    const textOf = (episode: Episode): string => tokenizer.decode(episode.flatMap(({ tokens }) => tokens));
    return {
      ...meteredPolicy(engine, { tokens: 0 }),
      async sample(adapter, requests, options) {
        const completions = await engine.sample(adapter, requests, options);
        return completions.map((completion, index) => {
          const text = script?.(tokenizer.decode(requests[index]?.prompt ?? []), index);
          if (text === undefined) return completion;
          const tokens = tokenizer.encode(text);
          return { tokens, logp: tokens.map(() => 0), entropy: tokens.map(() => 0) };
        });
      },
      update(adapter, batch, loss, optimiser) {
        trained.push({ adapter, texts: batch.map(({ episode }) => textOf(episode)) });
        return engine.update(adapter, batch, loss, optimiser);
      },
    };
  }
}

function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
