/** What a loss may ask of the engine. Losses themselves live in `learn/`. */
import type { Value } from '../graph/graph.ts';
import type { Episode } from './episode.ts';

/** A model's predictions for the K model-written tokens of a batch, made at U distinct prefixes. */
export interface Predictions {
  /** [U, vocabulary] */
  readonly logits: Value;
  /** [U, vocabulary] */
  readonly logProbabilities: Value;
  /** [K]: the log-probability of each token that was written. */
  readonly logp: Value;
}

export interface LossContext {
  readonly policy: Predictions;
  /** The bare base on the same tokens. It costs a forward pass only if the loss reads it. */
  readonly reference: Predictions;
  /** [K], from the `inputs` of each example. */
  perToken(name: string): Value;
  /** [1], from the loss's `scalars`. */
  scalar(name: string): Value;
  /** Turns a value for each prefix [U, 1] into one for each token [K]. */
  atTokens(perPrefix: Value): Value;
  /** Gives each token [K] the total over its episode. */
  episodeSum(perToken: Value): Value;
}

export interface Loss {
  /** Names the graph: two losses with one key must build the same nodes. */
  readonly key: string;
  /** Numbers that can change between updates without a new graph. */
  readonly scalars: Readonly<Record<string, number>>;
  /**
   * Terms [K] to be summed over all tokens. `loss` is minimised and the rest are reported. Nothing may divide
   * by a count of tokens, since a batch can be cut into parts: put that in a per-token weight.
   */
  terms(context: LossContext): { readonly loss: Value } & Readonly<Record<string, Value>>;
}

export interface Example {
  readonly episode: Episode;
  /** One number for the whole episode, or one for each of the model's tokens. */
  readonly inputs: Readonly<Record<string, number | readonly number[]>>;
}
