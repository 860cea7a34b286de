/** The verbs with which recipes use a model. `engine/` implements them. */
import type { AdamSettings } from '../graph/adamw.ts';
import type { Episode } from './episode.ts';
import type { Example, Loss } from './loss.ts';

/** An adapter's name, or null for the bare base. */
export type AdapterName = string | null;

export interface SampleRequest {
  readonly prompt: readonly number[];
  /** Fixes every draw of this completion, whatever else is in the batch. */
  readonly key: number;
  readonly maxTokens: number;
}

export interface SampleOptions {
  /** Tokens that end a completion. They are part of it. */
  readonly stop: readonly number[];
  /** 0 takes the likeliest token. */
  readonly temperature: number;
}

/** `logp` and `entropy` describe the distribution that was drawn from; at temperature 0, the model's own. */
export interface Completion {
  readonly tokens: number[];
  readonly logp: number[];
  readonly entropy: number[];
}

export type ScoreOutput = 'logp' | 'entropy' | 'meanLogit' | 'logSumExp' | 'hidden' | 'topTokens' | 'topLogp';

/**
 * Each output has one entry for each of the model's tokens in the episode, end to end: a number, or `width`
 * numbers for `hidden`, or `topK` for `topTokens` and `topLogp` (likeliest first).
 */
export type Scores<Output extends ScoreOutput> = Readonly<Record<Output, Float32Array>>;

export interface UpdateResult {
  /** Each of the loss's terms, summed over the batch. */
  readonly terms: Readonly<Record<string, number>>;
  /** Before clipping. */
  readonly gradientNorm: number;
}

export interface Noise {
  readonly key: number;
  readonly scale: number;
  /** If set, the key deals the parameters into `of` parts, and only one part moves. */
  readonly part?: { readonly key: number; readonly index: number; readonly of: number };
}

export interface Policy {
  sample(
    adapter: AdapterName,
    requests: readonly SampleRequest[],
    options: SampleOptions,
  ): Promise<Completion[]>;
  score<Output extends ScoreOutput>(
    adapter: AdapterName,
    episodes: readonly Episode[],
    outputs: readonly Output[],
    topK?: number,
  ): Promise<Scores<Output>[]>;
  /** One optimiser step. If it is not finite it throws `NonFiniteError`, and the adapter stays as it was. */
  update(
    adapter: string,
    batch: readonly Example[],
    loss: Loss,
    optimiser: AdamSettings,
  ): Promise<UpdateResult>;

  /** Makes, or replaces, an adapter that changes nothing yet. */
  create(adapter: string, key: number): Promise<void>;
  /** Copies the optimiser's state too. */
  copy(from: string, to: string): Promise<void>;
  remove(adapter: string): Promise<void>;
  /** Sets the parameters of `to` to a weighted sum of adapters, which may include itself. */
  blend(to: string, weights: Readonly<Record<string, number>>): Promise<void>;
  /** Sets the parameters of `to` to those of `from` plus, for each entry, `scale` times Gaussian noise. */
  perturb(from: string, to: string, noise: readonly Noise[]): Promise<void>;
}
