import { at, need, range } from '../graph/arrays.ts';
import { Graph, type Outputs, type Value } from '../graph/graph.ts';
import * as ops from '../graph/ops.ts';
import { HIDDEN } from '../model/attention.ts';
import { entropy, likeliestToken, tokenIds } from '../model/distribution.ts';
import { NonFiniteError } from '../model/errors.ts';
import type { ScoreOutput, Scores } from '../model/policy.ts';
import type { Scoring } from './executor.ts';
import type { Resident, Runtime } from './runtime.ts';
import { rowsAtTokens } from './token-batch.ts';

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

function scoreGraph(scoring: Scoring, outputs: readonly ScoreOutput[], topK: number): Outputs {
  const { logits, logProbabilities, logp, hidden } = scoring.predict(new Graph());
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
    outputs.map((name) => [name, name === 'logp' ? logp : rowsAtTokens(perPrefix[name], scoring.shape)]),
  );
}

export async function score<Output extends ScoreOutput>(
  runtime: Runtime,
  scoring: Scoring,
  episodes: number,
  outputs: readonly Output[],
  topK: number,
): Promise<Scores<Output>[]> {
  const scores = range(episodes).map(
    () =>
      Object.fromEntries(outputs.map((name) => [name, new Float32Array()])) as Record<Output, Float32Array>,
  );
  const { parts } = scoring;
  if (parts.length === 0) return scores;

  const key = `score ${outputs.join()} ${topK} ${scoring.key}`;
  const program = await runtime.program(key, () => scoreGraph(scoring, outputs, topK));
  const results: Resident[] = [];
  for (const { feeds } of parts) {
    const fetched = await program.run(feeds(), outputs);
    results.push(...outputs.map((name) => need(fetched, name)));
  }

  for (const [result, data] of (await runtime.download(results)).entries()) {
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
