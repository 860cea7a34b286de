/** The tokens that the model wrote in part of a batch, as the inputs of a graph that scores them. */
import { at, range } from '../graph/arrays.ts';
import type { Dim, Value } from '../graph/graph.ts';
import * as ops from '../graph/ops.ts';
import { floats, ints } from '../graph/tensor.ts';
import type { Predictions } from '../model/loss.ts';
import type { Feeds } from './runtime.ts';

export interface TokenShape {
  /** Distinct prefixes at which the model predicts. */
  readonly reads: Dim;
  /** Tokens that the model wrote. Several can share one read. */
  readonly tokens: Dim;
}

export interface PlacedEpisode {
  /** Its place in the caller's list. */
  readonly index: number;
  /** For each of the model's tokens: the node that predicts it, and the token. */
  readonly nodes: number[];
  readonly targets: number[];
}

export interface TokenBatch {
  readonly shape: TokenShape;
  readonly feeds: Feeds;
  /** In the order of their tokens. */
  readonly episodes: readonly PlacedEpisode[];
}

/** Up to a fixed size, by repeating the first value: unlike a zero, it cannot make a loss overflow. */
export function filled(values: readonly number[], size: Dim): readonly number[] {
  return typeof size === 'number' ? range(size).map((index) => values[index] ?? at(values, 0)) : values;
}

const tokenCount = (episodes: readonly PlacedEpisode[]): number =>
  episodes.reduce((total, { targets }) => total + targets.length, 0);

/** One number for each of the model's tokens, and then padding as `filled` gives it. */
export function perToken<Vector extends Float32Array | Int32Array>(
  Kind: new (length: number) => Vector,
  { episodes, shape }: Pick<TokenBatch, 'episodes' | 'shape'>,
  valuesOf: (episode: PlacedEpisode, first: number) => number | ArrayLike<number>,
): Vector {
  const count = tokenCount(episodes);
  const vector = new Kind(typeof shape.tokens === 'number' ? shape.tokens : count);
  let first = 0;
  for (const episode of episodes) {
    const values = valuesOf(episode, first);
    if (typeof values === 'number') vector.fill(values, first, first + episode.targets.length);
    else vector.set(values, first);
    first += episode.targets.length;
  }
  vector.fill(vector[0] ?? 0, count);
  return vector;
}

/** The episodes' `nodes` must be rows of the logits. */
export function tokenBatch(episodes: readonly PlacedEpisode[], shape: TokenShape): TokenBatch {
  const batch = { shape, episodes };
  const feeds = {
    read: ints(perToken(Int32Array, batch, ({ nodes }) => nodes)),
    target: ints(perToken(Int32Array, batch, ({ targets }) => targets)),
    episode: ints(perToken(Int32Array, batch, (_episode, first) => first)),
    real: floats(perToken(Float32Array, batch, () => 1).fill(0, tokenCount(episodes))),
  };
  return { ...batch, feeds };
}

/** Copies each prefix's row [reads, width] to the tokens written after it: [tokens, width]. */
export function rowsAtTokens(perPrefix: Value, shape: TokenShape): Value {
  return ops.gather(perPrefix, perPrefix.graph.input('read', [shape.tokens], 'int32'));
}

/** From logits [reads, vocabulary]. */
export function predictionsFrom(logits: Value, shape: TokenShape): Predictions {
  const wholes = (name: string): Value => logits.graph.input(name, [shape.tokens], 'int32');
  const vocabulary = Number(logits.shape[1]);
  const logProbabilities = ops.logSoftmax(logits);
  const cells = ops.reshape(logProbabilities, [
    typeof shape.reads === 'number' ? shape.reads * vocabulary : 'cells',
  ]);
  const logp = ops.gather(cells, ops.add(ops.mul(wholes('read'), vocabulary), wholes('target')));
  return { logits, logProbabilities, logp };
}
