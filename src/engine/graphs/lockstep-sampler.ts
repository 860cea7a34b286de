/**
 * Sampling on a GPU: all sequences advance together through one captured graph. Tokens, caches and the record
 * of draws are carried on the device, so a call uploads once and reads back once.
 */
import { at, chunks, need, range } from '../../graph/arrays.ts';
import { Graph, type Outputs, type Value } from '../../graph/graph.ts';
import * as ops from '../../graph/ops.ts';
import { uniformAt } from '../../graph/random.ts';
import { floats, ints } from '../../graph/tensor.ts';
import { HIDDEN, lockstepAttention } from '../../model/attention.ts';
import { headSize, keyWidth } from '../../model/config.ts';
import { decode } from '../../model/decoder.ts';
import type { Completion, SampleOptions, SampleRequest } from '../../model/policy.ts';
import type { Adapter } from '../adapter-store.ts';
import { appendDraw, DRAW_SIZE, drawFeeds, drawTokens, emptyCompletion } from '../draw.ts';
import { CARRY, type Feeds, type Resident } from '../runtime.ts';
import { bucket, type Workbench } from '../workbench.ts';
import { samplingFeeds, samplingWeights } from './sampling-weights.ts';
import { turnedProjection } from './turned-projection.ts';

/** In the script, stands for the token that the model drew last. */
const DRAWN = -1;
/** Bounds one layer's cache and the logits, well under the 128 MB that every GPU can bind. */
const MOST_CELLS = 8_000_000;
const MOST_ROWS = 512;

interface Shape {
  readonly rows: number;
  readonly length: number;
}

function lockstepGraph(bench: Workbench, { rows, length }: Shape): Outputs {
  const { config } = bench.model;
  const graph = new Graph();
  const now = graph.input('now', [1], 'int32');
  const slots = graph.constant(ints(range(length)));
  const isNow = ops.equal(slots, now); // [length]
  const current = (name: string): Value =>
    ops.reshape(ops.gather(graph.input(name, [length, rows]), now), [rows, 1]);

  const [heads, size] = [config.num_key_value_heads, headSize(config)];
  const cache = (layer: number) => ({
    key: graph.input(`key${layer}`, [rows, heads, length, size]),
    value: graph.input(`value${layer}`, [rows, heads, length, size]),
  });
  const { attend, stored } = lockstepAttention(
    config,
    cache,
    isNow,
    ops.where(ops.less(now, slots), HIDDEN, 0),
  );
  const scripted = current('script');
  const tokens = ops.where(ops.equal(scripted, DRAWN), graph.input('token', [rows, 1]), scripted);
  const { logits } = decode(config, samplingWeights(graph, bench), {
    tokens: ops.reshape(ops.cast(tokens, 'int32'), [rows]),
    positions: ops.add(graph.constant(ints(new Int32Array(rows))), now),
    attend,
    project: turnedProjection(bench.model, now, length),
  });
  const { token, draws } = drawTokens(logits, current('uniform'));
  const record = graph.input('record', [length, rows, DRAW_SIZE]);
  const carried: [string, Value][] = [
    ['now', ops.add(now, 1)],
    ['token', token],
    ['record', ops.where(ops.reshape(isNow, [length, 1, 1]), draws, record)],
    ...stored.flatMap(({ key, value }, layer): [string, Value][] => [
      [`key${layer}`, key],
      [`value${layer}`, value],
    ]),
  ];
  return Object.fromEntries(carried.map(([name, value]) => [CARRY + name, value]));
}

/** Each row reads its prompt from the script, and then its own draws. */
function scriptFeeds(requests: readonly SampleRequest[], { rows, length }: Shape): Feeds {
  const script = new Float32Array(length * rows).fill(DRAWN);
  const uniform = new Float32Array(length * rows).fill(0.5);
  for (const [row, { prompt, key, maxTokens }] of requests.entries()) {
    for (const [position, token] of prompt.entries()) script[position * rows + row] = token;
    for (let index = 0; index < maxTokens; index++)
      uniform[(prompt.length - 1 + index) * rows + row] = uniformAt(key, index);
  }
  return { script: floats(script, [length, rows]), uniform: floats(uniform, [length, rows]) };
}

const positionsNeeded = (requests: readonly SampleRequest[]): number =>
  requests.reduce((most, { prompt, maxTokens }) => Math.max(most, prompt.length + maxTokens - 1), 0);

export async function sampleLockstep(
  bench: Workbench,
  adapter: Adapter,
  requests: readonly SampleRequest[],
  options: SampleOptions,
): Promise<Completion[]> {
  const { config } = bench.model;
  const length = bucket(positionsNeeded(requests), 32);
  const affordable = MOST_CELLS / Math.max(length * keyWidth(config), config.vocab_size);
  // Rows come in powers of four, so that a batch that shrinks a little does not compile a new graph.
  let rows = 4;
  while (rows < requests.length && 4 * rows <= Math.min(affordable, MOST_ROWS)) rows *= 4;
  const shape = { rows, length };

  const fixed = { ...(await samplingFeeds(bench, adapter)), ...drawFeeds(options) };
  const program = await bench.runtime.program(`lockstep ${rows}×${length}`, () =>
    lockstepGraph(bench, shape),
  );
  const parts = chunks(requests, rows);
  const records: Resident[] = [];
  for (const part of parts) {
    program.clear();
    const positions = positionsNeeded(part);
    for (const position of range(positions)) {
      const feeds = position === 0 ? { ...fixed, ...scriptFeeds(part, shape) } : {};
      const isLast = position === positions - 1;
      const results = await program.run(feeds, isLast ? [`${CARRY}record`] : []);
      if (isLast) records.push(need(results, `${CARRY}record`));
    }
    bench.work.sampled += positions * part.length;
  }

  const drawn = await bench.runtime.download(records);
  return parts.flatMap((part, index) =>
    part.map((request, row) => {
      const completion = emptyCompletion();
      let position = request.prompt.length - 1;
      while (appendDraw(completion, at(drawn, index), position * rows + row, request, options)) position++;
      return completion;
    }),
  );
}
