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

/** The episodes' `nodes` must be rows of the logits. */
export function tokenBatch(episodes: readonly PlacedEpisode[], shape: TokenShape): TokenBatch {
  const [read, target, episode]: [number[], number[], number[]] = [[], [], []];
  for (const { nodes, targets } of episodes) {
    const first = read.length;
    for (let token = 0; token < nodes.length; token++) {
      read.push(at(nodes, token));
      target.push(at(targets, token));
      episode.push(first);
    }
  }
  const vector = (values: readonly number[]) => ints(filled(values, shape.tokens));
  const real = new Float32Array(typeof shape.tokens === 'number' ? shape.tokens : read.length).fill(
    1,
    0,
    read.length,
  );
  return {
    shape,
    episodes,
    feeds: { read: vector(read), target: vector(target), episode: vector(episode), real: floats(real) },
  };
}

/** Copies each prefix's row [reads, width] to the tokens written after it: [tokens, width]. */
export function rowsAtTokens(perPrefix: Value, shape: TokenShape): Value {
  return ops.gather(perPrefix, perPrefix.graph.input('read', [shape.tokens], 'int32'));
}

/** From logits [reads, vocabulary]. */
export function predictionsFrom(logits: Value, shape: TokenShape): Predictions {
  const perToken = (name: string): Value => logits.graph.input(name, [shape.tokens], 'int32');
  const vocabulary = Number(logits.shape[1]);
  const logProbabilities = ops.logSoftmax(logits);
  const cells = ops.reshape(logProbabilities, [
    typeof shape.reads === 'number' ? shape.reads * vocabulary : 'cells',
  ]);
  const logp = ops.gather(cells, ops.add(ops.mul(perToken('read'), vocabulary), perToken('target')));
  return { logits, logProbabilities, logp };
}
