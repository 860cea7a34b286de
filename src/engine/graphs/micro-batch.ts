/** Packed rows as the inputs of a graph, in parts small enough for memory. */
import type { Dim } from '../../graph/graph.ts';
import { ints } from '../../graph/tensor.ts';
import type { Episode } from '../../model/episode.ts';
import { filled, type TokenBatch, type TokenShape, tokenBatch } from '../token-batch.ts';
import { bucket, type Workbench } from '../workbench.ts';
import { numbering } from './numbering.ts';
import { evenParts, packRows, type Row } from './packing.ts';

export interface RowShape extends TokenShape {
  readonly rows: Dim;
  readonly length: number;
  /** rows · length */
  readonly nodes: Dim;
}

const ROW_LENGTH = 64;
/** Activations are kept for the backward pass: this bounds nodes · layers · (width + MLP width), plus logits. */
const MOST_CELLS = { wasm: 400_000, webgpu: 1_500_000 };
/** Below this many nodes a product is bound by reading its weights, so a large model overruns the above. */
const LEAST_NODES = 128;

function microBatch(rows: readonly Row[], shape: RowShape): TokenBatch {
  const { length } = shape;
  const rowCount = typeof shape.rows === 'number' ? shape.rows : rows.length;
  const [tokens, positions] = [new Int32Array(rowCount * length), new Int32Array(rowCount * length)];
  // Padding sees only itself.
  const ends = Int32Array.from(tokens, (_, node) => (node % length) + 1);
  const reads = numbering();
  const episodes = rows.flatMap((row, index) => {
    const start = index * length;
    tokens.set(row.tokens, start);
    positions.set(row.positions, start);
    ends.set(row.ends, start);
    return row.episodes.map((episode) => ({
      ...episode,
      nodes: episode.nodes.map((node) => reads.of(start + node)),
    }));
  });
  const batch = tokenBatch(episodes, shape);
  const feeds = {
    tokens: ints(tokens),
    positions: ints(positions),
    ends: ints(ends, [rowCount, 1, 1, length]),
    reads: ints(filled(reads.items(), shape.reads)),
  };
  return { ...batch, feeds: { ...batch.feeds, ...feeds } };
}

/** All parts have one shape, so one graph serves them: named sizes on wasm, a few fixed ones on a GPU. */
export function microBatches(
  bench: Workbench,
  episodes: readonly Episode[],
): { shape: RowShape; parts: TokenBatch[]; nodes: number } {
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

  let shape: RowShape = { rows: 'rows', length, nodes: 'nodes', reads: 'reads', tokens: 'tokens' };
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

export function shapeKey({ rows, length, tokens }: RowShape): string {
  return `${rows}×${length}×${tokens}`;
}
