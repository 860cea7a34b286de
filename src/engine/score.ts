import { at, need, range } from '../graph/arrays.ts';
import { Graph, type Outputs, type Value } from '../graph/graph.ts';
import * as ops from '../graph/ops.ts';
import { HIDDEN } from '../model/attention.ts';
import { entropy, likeliestToken, tokenIds } from '../model/distribution.ts';
import type { Episode } from '../model/episode.ts';
import { NonFiniteError } from '../model/errors.ts';
import type { ScoreOutput, Scores } from '../model/policy.ts';
import type { Adapter } from './adapter-store.ts';
import { ancestorMask, predict, rowsAtTokens } from './batch-graph.ts';
import { type BatchShape, microBatches, shapeKey } from './micro-batch.ts';
import type { Resident } from './runtime.ts';
import { parameterInputs, type Workbench } from './workbench.ts';

/** Each [N, count]. Takes the maximum again and again, because `TopK` gives int64, which leaves the GPU. */
function likeliest(logProbabilities: Value, count: number): { tokens: Value; logp: Value } {
  let rest = logProbabilities;
  const ranks = range(count).map(() => {
    const best = { token: likeliestToken(rest), logp: ops.rowMax(rest) };
    rest = ops.where(ops.equal(tokenIds(rest), best.token), HIDDEN, rest);
    return best;
  });
  return {
    tokens: ops.concat(
      ranks.map(({ token }) => token),
      1,
    ),
    logp: ops.concat(
      ranks.map(({ logp }) => logp),
      1,
    ),
  };
}

function scoreGraph(
  bench: Workbench,
  shape: BatchShape,
  outputs: readonly ScoreOutput[],
  topK: number,
): Outputs {
  const graph = new Graph();
  const weights = bench.tuning.weights(graph, parameterInputs(graph, bench.tuning));
  const { logits, logProbabilities, logp, hidden } = predict(
    bench.model.config,
    weights,
    shape,
    ancestorMask(graph, shape),
  );
  const top = likeliest(logProbabilities, topK);
  const perPrefix = {
    entropy: entropy(logProbabilities),
    meanLogit: ops.rowMean(logits),
    logSumExp: ops.sub(ops.rowMax(logits), ops.rowMax(logProbabilities)),
    hidden,
    topTokens: top.tokens,
    topLogp: top.logp,
  };
  return Object.fromEntries(
    outputs.map((name) => [name, name === 'logp' ? logp : rowsAtTokens(perPrefix[name], shape)]),
  );
}

export async function score<Output extends ScoreOutput>(
  bench: Workbench,
  { parameters }: Adapter,
  episodes: readonly Episode[],
  outputs: readonly Output[],
  topK: number,
): Promise<Scores<Output>[]> {
  const scores = episodes.map(
    () =>
      Object.fromEntries(outputs.map((name) => [name, new Float32Array()])) as Record<Output, Float32Array>,
  );
  const { shape, parts, nodes } = microBatches(bench, episodes);
  if (parts.length === 0) return scores;
  bench.work.scored += nodes;

  const key = `score ${outputs.join()} ${topK} ${shapeKey(shape)}`;
  const program = await bench.runtime.program(key, () => scoreGraph(bench, shape, outputs, topK));
  const results: Resident[] = [];
  for (const { feeds } of parts) {
    const fetched = await program.run({ ...feeds, parameters }, outputs);
    results.push(...outputs.map((name) => need(fetched, name)));
  }

  for (const [result, data] of (await bench.runtime.download(results)).entries()) {
    if (!data.every(Number.isFinite))
      throw new NonFiniteError("The model's scores are no longer finite numbers");
    const width = at(results, result).shape[1] ?? 1;
    let offset = 0;
    for (const { index, targets } of at(parts, Math.floor(result / outputs.length)).episodes) {
      at(scores, index)[at(outputs, result % outputs.length)] = data.slice(
        offset,
        offset + width * targets.length,
      );
      offset += width * targets.length;
    }
  }
  return scores;
}
