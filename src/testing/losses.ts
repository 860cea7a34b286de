/** A loss on its own: the graph that trains, with given log-probabilities in place of a model. */
import { at, need } from '../graph/arrays.ts';
import { gradients } from '../graph/autodiff.ts';
import { Graph, type Value } from '../graph/graph.ts';
import { gather, rowSum, sumIntoRows, zerosLike } from '../graph/ops.ts';
import { floats, ints } from '../graph/tensor.ts';
import { type Episode, exchange } from '../model/episode.ts';
import type { Example, Loss, Predictions } from '../model/loss.ts';
import { evaluate } from './graphs.ts';

/** One row for each episode, and one number for each of the model's tokens. */
export type Rows = readonly (readonly number[])[];

/** An episode in which the model wrote `length` tokens. */
export function episodeOfLength(length: number): Episode {
  return exchange([0], Array<number>(length).fill(0));
}

function noVocabulary(): never {
  throw new Error('This loss reads whole distributions, so it needs a model');
}

function predictions(logp: Value): Predictions {
  return {
    logp,
    get logits() {
      return noVocabulary();
    },
    get logProbabilities() {
      return noVocabulary();
    },
  };
}

/** The loss, and its gradient with respect to `logp`. */
export async function lossAndGradient(
  loss: Loss,
  examples: readonly Example[],
  logp: Rows,
  referenceLogp: Rows = logp,
): Promise<{ loss: number; gradient: number[][] }> {
  const graph = new Graph();
  const flat = logp.flat();
  const policy = graph.input('logp', [flat.length]);
  const episode = graph.constant(ints(logp.flatMap((row, index) => row.map(() => index))));
  const perToken = (name: string): number[] =>
    examples.flatMap(({ inputs }, index) => {
      const input = need(inputs, name);
      return typeof input === 'number' ? at(logp, index).map(() => input) : input;
    });
  const totals = zerosLike(graph.constant(floats(logp.map(() => 0))));
  const terms = loss.terms({
    policy: predictions(policy),
    reference: predictions(graph.constant(floats(referenceLogp.flat()))),
    perToken: (name) => graph.constant(floats(perToken(name))),
    scalar: (name) => graph.constant(floats([need(loss.scalars, name)])),
    atTokens: noVocabulary,
    episodeSum: (x) => gather(sumIntoRows(totals, episode, x), episode),
  });
  const total = rowSum(terms.loss);
  const got = await evaluate({ total, slope: at(gradients(total, [policy]), 0) }, { logp: floats(flat) });
  return { loss: at(got.total, 0), gradient: logp.map((row) => got.slope.splice(0, row.length)) };
}
