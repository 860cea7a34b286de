/** Sampling on the CPU: each distinct prefix is computed once, and finished completions cost nothing. */
import { chunks } from '../graph/arrays.ts';
import { uniformAt } from '../graph/random.ts';
import type { Completion, SampleOptions, SampleRequest } from '../model/policy.ts';
import { appendDraw, emptyCompletion } from './draw.ts';
import type { PrefixTree } from './prefix-tree.ts';

export interface TreeDecoder {
  /** If given, replies are written this many at a time, each lot to its end. They all still share one tree. */
  readonly atOnce?: number;
  /**
   * Runs the model on the nodes that the tree has gained since the last call, then draws one token after each
   * of `nodes`, which may repeat. Returns `DRAW_SIZE` numbers for each.
   */
  extend(nodes: readonly number[], uniforms: readonly number[]): Promise<Float32Array>;
}

export async function sampleTree(
  tree: PrefixTree,
  decoder: TreeDecoder,
  requests: readonly SampleRequest[],
  options: SampleOptions,
): Promise<Completion[]> {
  const all = requests.map((request) => ({
    request,
    completion: emptyCompletion(),
    node: tree.add(request.prompt),
  }));
  for (let live of chunks(all, decoder.atOnce ?? all.length)) {
    for (let index = 0; live.length > 0; index++) {
      const draws = await decoder.extend(
        live.map(({ node }) => node),
        live.map(({ request }) => uniformAt(request.key, index)),
      );
      live = live.filter(({ completion, request }, draw) =>
        appendDraw(completion, draws, draw, request, options),
      );
      for (const each of live) each.node = tree.child(each.node, each.completion.tokens[index] ?? 0);
    }
  }
  return all.map(({ completion }) => completion);
}
