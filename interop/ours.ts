/** Sparring's side of each comparison: the engine that trains, with a solver whose adapter is random. */

import { AdapterStore } from '../src/engine/adapter-store.ts';
import { Engine } from '../src/engine/engine.ts';
import type { Scoring } from '../src/engine/executor.ts';
import { graphExecutor } from '../src/engine/graphs/graph-executor.ts';
import { score } from '../src/engine/score.ts';
import { makeExperiment } from '../src/experiment/experiment.ts';
import { at } from '../src/graph/arrays.ts';
import { imitationLoss } from '../src/learn/imitation-loss.ts';
import { dpo, preferenceBatch } from '../src/learn/preference-loss.ts';
import { type Episode, exchange } from '../src/model/episode.ts';
import { flatSize } from '../src/model/flat-layout.ts';
import type { LoadedModel } from '../src/model/model-files.ts';
import { loraTuning, type Tuning } from '../src/model/tuning.ts';
import { sidesOf } from '../src/recipes/judges/shared/pairs.ts';
import { SOLVER } from '../src/recipes/recipe.ts';
import { loraOf } from '../src/run/fit.ts';
import type { SavedRun } from '../src/run/record.ts';
import { RELEASE } from '../src/run/release.ts';
import { testRuntime } from '../src/testing/graphs.ts';
import { randomTensor } from '../src/testing/numbers.ts';

function untrained(parameters: Float32Array) {
  const empty = new Float32Array(parameters.length);
  return { [SOLVER]: { parameters, mean: empty, variance: empty, updates: 0 } };
}

export class Ours {
  readonly tuning: Tuning;
  /** A run whose solver has that adapter, to export. */
  readonly saved: SavedRun;
  private readonly parameters: Float32Array;
  private readonly runtime = testRuntime();
  private readonly engine: Engine;

  constructor(
    name: string,
    readonly model: LoadedModel,
    /** How many tokens are only read. */
    private readonly prompt = 1,
  ) {
    const experiment = makeExperiment({ model: name });
    this.tuning = loraTuning(model, loraOf(experiment.settings));
    // Neither factor is zero, so both have gradients.
    this.parameters = randomTensor('solver', [flatSize(this.tuning.specs)], -0.04, 0.04).data;
    this.engine = new Engine(this.runtime, model, this.tuning);
    this.saved = {
      experiment,
      provenance: { release: RELEASE, backend: 'wasm', modelHash: model.hash },
      history: [],
      groups: [],
      checkpoint: { step: 0, state: null, tokensSampled: 0, adapters: untrained(this.parameters) },
    };
  }

  /** [tokens - prompt, vocabulary], before each token after the prompt. Null is the bare base. */
  async logits(
    tokens: readonly number[],
    parameters: Float32Array | null = this.parameters,
  ): Promise<Float32Array> {
    const { runtime, model, tuning } = this;
    const adapters = new AdapterStore(runtime, tuning);
    const work = { sampled: 0, scored: 0, trained: 0 };
    const executor = graphExecutor({ runtime, model, tuning, adapters, sharePrefixes: true, work }, 'tree');
    const scoring = executor.scoring(parameters ? adapters.untrained(parameters) : adapters.get(null), [
      this.episodeOf(tokens),
    ]);
    // The engine never reads out anything of the vocabulary's size, so the logits take another output's place.
    const predict: Scoring['predict'] = (graph) => {
      const predictions = scoring.predict(graph);
      return { ...predictions, hidden: predictions.logits };
    };
    return at(await score(runtime, { ...scoring, predict }, 1, ['hidden'], 1), 0).hidden;
  }

  /** Of the summed cross-entropy of each token after the prompt. */
  async gradient(tokens: readonly number[], asLarge = false): Promise<Float32Array> {
    const budgets = { sampling: 1e8, part: 1e8, kept: 1e8 };
    const engine = asLarge
      ? new Engine(this.runtime, this.model, this.tuning, { asLarge: budgets })
      : this.engine;
    await engine.load(untrained(this.parameters));
    const batch = [{ episode: this.episodeOf(tokens), inputs: { weight: 1 } }];
    return (await engine.gradient(SOLVER, batch, imitationLoss)).vector;
  }

  /** DPO's loss, and the gradient that an update on these pairs would follow. Episodes go chosen, rejected, chosen... */
  async dpo(episodes: readonly Episode[], beta: number): Promise<{ loss: number; gradient: Float32Array }> {
    await this.engine.load(untrained(this.parameters));
    const { examples, loss } = preferenceBatch(await sidesOf(this.engine, episodes), dpo(beta));
    return { loss, gradient: (await this.engine.gradient(SOLVER, examples, imitationLoss)).vector };
  }

  async greedy(prompts: readonly number[][], maxTokens: number): Promise<number[][]> {
    await this.engine.load(untrained(this.parameters));
    const requests = prompts.map((prompt) => ({ prompt, key: 0, maxTokens }));
    const options = { stop: [this.model.config.eos_token_id], temperature: 0 };
    return (await this.engine.sample(SOLVER, requests, options)).map(({ tokens }) => tokens);
  }

  dispose(): Promise<void> {
    return this.engine.dispose();
  }

  private episodeOf(tokens: readonly number[]): Episode {
    return exchange(tokens.slice(0, this.prompt), tokens.slice(this.prompt));
  }
}
