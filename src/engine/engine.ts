import type { AdamSettings } from '../graph/adamw.ts';
import { at, need } from '../graph/arrays.ts';
import { Random, uniformAt } from '../graph/random.ts';
import { contextLength } from '../model/decoder.ts';
import type { Episode } from '../model/episode.ts';
import { InputError } from '../model/errors.ts';
import type { Example, Loss } from '../model/loss.ts';
import { tokenLimit } from '../model/patches.ts';
import type * as verbs from '../model/policy.ts';
import type { Tuning } from '../model/tuning.ts';
import { type WeightChange, weightChange } from '../model/weight-change.ts';
import type { BaseModel } from '../model/weights.ts';
import type { SavedAdapters } from './adapter-store.ts';
import type { Backend } from './backends.ts';
import { chooseExecutor, type EngineOptions } from './choose-executor.ts';
import { despiteLoss } from './cores.ts';
import type { Executor } from './executor.ts';
import { Queue } from './queue.ts';
import type { Runtime } from './runtime.ts';
import { score } from './score.ts';
import { applyGradient } from './update.ts';
import type { Work, Workbench } from './workbench.ts';

/** One for all engines: overlapping calls freeze onnxruntime's WebGPU backend, even on different graphs. */
const queue = new Queue();

/** One base model and its adapters, on a runtime that it owns. */
export class Engine implements verbs.Policy {
  private readonly bench: Workbench;
  private readonly executor: Promise<Executor>;

  constructor(runtime: Runtime, model: BaseModel, tuning: Tuning, options: EngineOptions = {}) {
    ({ bench: this.bench, executor: this.executor } = chooseExecutor(runtime, model, tuning, options));
  }

  get backend(): Backend {
    return this.bench.runtime.backend;
  }

  /** CPU threads that the model runs on. */
  get threads(): number {
    return this.bench.runtime.threads;
  }

  get work(): Readonly<Work> {
    return { ...this.bench.work };
  }

  sample(
    name: verbs.AdapterName,
    requests: readonly verbs.SampleRequest[],
    options: verbs.SampleOptions,
  ): Promise<verbs.Completion[]> {
    return this.call(async (bench, executor) => {
      for (const { prompt, maxTokens } of requests) {
        if (prompt.length === 0 || maxTokens < 1)
          throw new Error('Sampling needs a prompt, and room for a token');
        this.checkText([prompt], maxTokens);
      }
      const adapter = bench.adapters.get(name);
      return requests.length === 0 ? [] : executor.sample(adapter, requests, options);
    });
  }

  score<Output extends verbs.ScoreOutput>(
    name: verbs.AdapterName,
    episodes: readonly Episode[],
    outputs: readonly Output[],
    topK = 1,
  ): Promise<verbs.Scores<Output>[]> {
    return this.call(({ runtime, adapters }, executor) => {
      for (const episode of episodes) this.checkEpisode(episode);
      return score(runtime, executor.scoring(adapters.get(name), episodes), episodes.length, outputs, topK);
    });
  }

  update(
    name: string,
    batch: readonly Example[],
    loss: Loss,
    optimiser: AdamSettings,
  ): Promise<verbs.UpdateResult> {
    return this.call(async (bench, executor) => {
      for (const { episode } of batch) this.checkEpisode(episode);
      const gradient = await executor.gradient(bench.adapters.get(name), batch, loss);
      return gradient
        ? applyGradient(bench, name, gradient, optimiser)
        : { terms: { loss: 0 }, gradientNorm: 0 };
    });
  }

  /** The gradient that `update` would follow, for checks of one backend or shortcut against another. */
  gradient(
    name: verbs.AdapterName,
    batch: readonly Example[],
    loss: Loss,
  ): Promise<{ loss: number; vector: Float32Array }> {
    return this.call(async (bench, executor) => {
      const gradient = await executor.gradient(bench.adapters.get(name), batch, loss);
      if (!gradient) throw new Error('The model wrote no token in this batch');
      const read = await bench.runtime.download([gradient.vector, need(gradient.terms, 'loss')]);
      return { vector: at(read, 0), loss: at(at(read, 1), 0) };
    });
  }

  /** How far an adapter, as it now stands, moves each matrix. */
  weightChange(name: string): Promise<WeightChange> {
    return this.call(async ({ adapters, runtime, model, tuning }) =>
      weightChange(model, tuning, at(await runtime.download([adapters.get(name).parameters]), 0)),
    );
  }

  create(name: string, key: number, parameters?: Float32Array): Promise<void> {
    return this.call(({ adapters, tuning }) =>
      adapters.set(name, adapters.untrained(parameters ?? tuning.fresh(key))),
    );
  }

  copy(from: string, to: string): Promise<void> {
    return this.call(({ adapters }) => adapters.set(to, adapters.get(from)));
  }

  remove(name: string): Promise<void> {
    return this.call(({ adapters }) => adapters.remove(name));
  }

  blend(to: string, weights: Readonly<Record<string, number>>): Promise<void> {
    return this.call(async ({ adapters, runtime }) => {
      const vectors = await runtime.download(
        Object.keys(weights).map((name) => adapters.get(name).parameters),
      );
      const factors = Object.values(weights);
      const weighted = (index: number): number =>
        vectors.reduce((total, vector, part) => total + at(factors, part) * at(vector, index), 0);
      adapters.setParameters(
        to,
        at(vectors, 0).map((_, index) => weighted(index)),
      );
    });
  }

  perturb(from: string, to: string, noise: readonly verbs.Noise[]): Promise<void> {
    return this.call(async ({ adapters, runtime }) => {
      let vector = at(await runtime.download([adapters.get(from).parameters]), 0);
      for (const { key, scale, part } of noise) {
        const random = new Random(key);
        const moves = (index: number): boolean =>
          !part || Math.floor(uniformAt(part.key, index) * part.of) === part.index;
        vector = vector.map((value, index) => (moves(index) ? value + scale * random.normal() : value));
      }
      adapters.setParameters(to, vector);
    });
  }

  /** Marks the present adapters as those that `save` gives and `rollBack` returns to. */
  commit(): Promise<void> {
    return this.call(({ adapters }) => adapters.commit());
  }

  rollBack(): Promise<void> {
    return this.call(({ adapters }) => adapters.rollBack());
  }

  save(): Promise<SavedAdapters> {
    return this.call(({ adapters }) => adapters.save());
  }

  load(saved: SavedAdapters): Promise<void> {
    return this.call(({ adapters }) => adapters.load(saved));
  }

  dispose(): Promise<void> {
    return queue.add(() => this.bench.runtime.dispose());
  }

  private call<T>(job: (bench: Workbench, executor: Executor) => Promise<T> | T): Promise<T> {
    return queue.add(async () => {
      try {
        return await despiteLoss(async () => job(this.bench, await this.executor));
      } finally {
        this.bench.adapters.collect();
      }
    });
  }

  private checkEpisode(episode: Episode): void {
    this.checkText(
      episode.map(({ tokens }) => tokens),
      0,
    );
  }

  /** The kernels trust their inputs: a token out of range would read some other tensor. */
  private checkText(spans: readonly (readonly number[])[], room: number): void {
    const vocabulary = tokenLimit(this.bench.model);
    let tokens = room;
    for (const span of spans) {
      tokens += span.length;
      const stray = span.find((token) => token >>> 0 !== token || token >= vocabulary);
      if (stray !== undefined)
        throw new RangeError(`There is no token ${stray} in a vocabulary of ${vocabulary}`);
    }
    const most = contextLength(this.bench.model.config);
    if (tokens > most)
      throw new InputError(`The text needs ${tokens} tokens, and the model reads at most ${most}`);
  }
}
