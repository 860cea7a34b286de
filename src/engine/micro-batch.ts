/** Packed rows as the inputs of a graph, in parts small enough for memory. */
import { at, range } from '../graph/arrays.ts';
import type { Dim } from '../graph/graph.ts';
import { floats, ints } from '../graph/tensor.ts';
import type { Episode } from '../model/episode.ts';
import { evenParts, type PlacedEpisode, packRows, type Row } from './packing.ts';
import type { Feeds } from './runtime.ts';
import { bucket, type Workbench } from './workbench.ts';

export interface BatchShape {
  readonly rows: Dim;
  readonly length: number;
  /** rows · length */
  readonly nodes: Dim;
  /** Distinct prefixes at which the model predicts. */
  readonly reads: Dim;
  /** Tokens that the model wrote. Several can share one read. */
  readonly tokens: Dim;
}

export interface MicroBatch {
  readonly feeds: Feeds;
  /** In the order of their tokens. */
  readonly episodes: readonly PlacedEpisode[];
  /** Fills a vector of one number a token up to the graph's size, by repeating its first. */
  padded(this: void, values: readonly number[]): number[];
}

const ROW_LENGTH = 64;
/** Activations are kept for the backward pass: this bounds nodes · layers · (width + MLP width), plus logits. */
const MOST_CELLS = { wasm: 400_000, webgpu: 1_500_000 };
/** Below this many nodes a product is bound by reading its weights, so a large model overruns the above. */
const LEAST_NODES = 128;

function fill(values: readonly number[], size: Dim): number[] {
  return typeof size === 'number' ? range(size).map((index) => values[index] ?? at(values, 0)) : [...values];
}

function microBatch(rows: readonly Row[], shape: BatchShape): MicroBatch {
  const { length } = shape;
  const rowCount = typeof shape.rows === 'number' ? shape.rows : rows.length;
  const [tokens, positions] = [new Int32Array(rowCount * length), new Int32Array(rowCount * length)];
  // Padding sees only itself.
  const ends = Int32Array.from(tokens, (_, node) => (node % length) + 1);
  const reads = new Map<number, number>();
  const [read, target, episode]: [number[], number[], number[]] = [[], [], []];
  for (const [index, row] of rows.entries()) {
    const start = index * length;
    tokens.set(row.tokens, start);
    positions.set(row.positions, start);
    ends.set(row.ends, start);
    for (const { nodes, targets } of row.episodes) {
      const first = read.length;
      for (const node of nodes) {
        if (!reads.has(start + node)) reads.set(start + node, reads.size);
        read.push(reads.get(start + node) ?? 0);
        episode.push(first);
      }
      target.push(...targets);
    }
  }
  const padded = (values: readonly number[]): number[] => fill(values, shape.tokens);
  return {
    episodes: rows.flatMap((row) => row.episodes),
    padded,
    feeds: {
      tokens: ints(tokens),
      positions: ints(positions),
      ends: ints(ends, [rowCount, 1, 1, length]),
      reads: ints(fill([...reads.keys()], shape.reads)),
      read: ints(padded(read)),
      target: ints(padded(target)),
      episode: ints(padded(episode)),
      real: floats(padded(read).map((_, token) => Number(token < read.length))),
    },
  };
}

/** All parts have one shape, so one graph serves them: named sizes on wasm, a few fixed ones on a GPU. */
export function microBatches(
  bench: Workbench,
  episodes: readonly Episode[],
): { shape: BatchShape; parts: MicroBatch[]; nodes: number } {
  const { config } = bench.model;
  const { backend } = bench.runtime;
  const { length, rows } = packRows(episodes, bench.sharePrefixes, ROW_LENGTH);
  const cellsPerNode =
    config.num_hidden_layers * (config.hidden_size + config.intermediate_size) + config.vocab_size;
  const mostRows = Math.max(
    1,
    Math.floor(Math.max(LEAST_NODES, MOST_CELLS[backend] / cellsPerNode) / length),
  );
  const parts = evenParts(rows, mostRows);

  let shape: BatchShape = { rows: 'rows', length, nodes: 'nodes', reads: 'reads', tokens: 'tokens' };
  if (backend === 'webgpu') {
    const fixedRows = Math.min(mostRows, rows.length <= 2 ? 2 : rows.length <= 8 ? 8 : mostRows);
    const nodes = fixedRows * length;
    const written = (part: Row[]): number =>
      part.flatMap((row) => row.episodes).flatMap((each) => each.targets).length;
    shape = {
      rows: fixedRows,
      length,
      nodes,
      reads: nodes,
      tokens: bucket(Math.max(0, ...parts.map(written)), 8 * nodes),
    };
  }
  const nodes = rows.reduce((total, row) => total + row.tokens.length, 0);
  return { shape, parts: parts.map((part) => microBatch(part, shape)), nodes };
}

export function shapeKey({ rows, length, tokens }: BatchShape): string {
  return `${rows}×${length}×${tokens}`;
}
