/**
 * Lays episodes out as rows of equal length for scoring and training. A row holds a forest of prefix trees in
 * depth-first order, so episodes that start alike share those tokens.
 */
import { at, range } from '../../graph/arrays.ts';
import type { Episode } from '../../model/episode.ts';
import { type Sequence, sharedLength, sortedSequences } from '../sequences.ts';
import type { PlacedEpisode } from '../token-batch.ts';

export interface Row {
  readonly tokens: number[];
  readonly positions: number[];
  /** Node j is an ancestor of node i, or i itself, exactly if j ≤ i < ends[j]. */
  readonly ends: number[];
  readonly episodes: PlacedEpisode[];
}

/** Trying only the latest rows keeps packing linear; sorting puts similar episodes there. */
const OPEN_ROWS = 16;

class OpenRow {
  readonly row: Row = { tokens: [], positions: [], ends: [], episodes: [] };
  /** The tokens and nodes of the last sequence, the only one that the next can branch from. */
  last: readonly number[] = [];
  private path: number[] = [];

  place({ index, inputs, predictedAt, targets }: Sequence, shared: number): void {
    const { tokens, positions, ends, episodes } = this.row;
    this.last = inputs;
    this.path.length = shared;
    for (let position = shared; position < inputs.length; position++) {
      this.path.push(tokens.length);
      tokens.push(at(inputs, position));
      positions.push(position);
    }
    for (const node of this.path) ends[node] = tokens.length;
    episodes.push({ index, nodes: predictedAt.map((position) => at(this.path, position)), targets });
  }
}

/** No row is shorter than `leastLength`. */
export function packRows(
  episodes: readonly Episode[],
  share: boolean,
  leastLength: number,
): { length: number; rows: Row[] } {
  const sequences = sortedSequences(episodes);
  const longest = sequences.reduce((most, { inputs }) => Math.max(most, inputs.length), 0);
  const length = Math.max(leastLength, Math.ceil(longest / 32) * 32);
  const open: OpenRow[] = [];
  for (const sequence of sequences) {
    let best = { row: new OpenRow(), shared: -1 };
    for (const row of open.slice(-OPEN_ROWS)) {
      const shared = share ? sharedLength(sequence.inputs, row.last) : 0;
      const fits = row.row.tokens.length + sequence.inputs.length - shared <= length;
      if (fits && shared > best.shared) best = { row, shared };
    }
    if (best.shared < 0) open.push(best.row);
    best.row.place(sequence, Math.max(0, best.shared));
  }
  return { length, rows: open.map(({ row }) => row) };
}

/** Cuts rows into the fewest parts of at most `most`, as evenly as possible. */
export function evenParts(rows: readonly Row[], most: number): Row[][] {
  const count = Math.ceil(rows.length / most);
  const edge = (part: number): number => Math.ceil((part * rows.length) / count);
  return range(count).map((part) => rows.slice(edge(part), edge(part + 1)));
}
