import type { Shape } from '../../graph/graph.ts';
import type { Address, Heap } from '../kernel/kernels.ts';

/** The kernels work on four numbers at a time, and so overrun a tensor's end. */
const SLACK = 3;

/** A tensor of up to two axes in the kernels' memory. A vector is one row. Every type takes four bytes. */
export class Tile {
  address: Address = 0;
  rows = 0;
  columns = 0;
  private room = 0;

  constructor(private readonly heap: Heap) {}

  get size(): number {
    return this.rows * this.columns;
  }

  /** Its place in `Heap.numbers` and `Heap.wholes`. */
  get start(): number {
    return this.address / 4;
  }

  /** Takes a shape, and the memory for it unless it has enough already. */
  resize(rows: number, columns: number): void {
    this.rows = rows;
    this.columns = columns;
    if (this.size + SLACK <= this.room) return;
    this.room = this.size + SLACK;
    this.address = this.heap.allocate(this.room);
  }

  /** For when the heap has been emptied. */
  forget(): void {
    this.room = 0;
  }
}

/** A shape of up to two axes as rows and columns, aligned to the right as broadcasting does. */
export function asMatrix<D extends Shape[number]>(shape: readonly D[]): [rows: D | 1, columns: D | 1] {
  return [shape.at(-2) ?? 1, shape.at(-1) ?? 1];
}
