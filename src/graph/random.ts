/** Keyed randomness: a draw depends on what it is for, never on the clock or on the order of work. */
import { at } from './arrays.ts';
import { portableCos, portableLog } from './portable-math.ts';

export type KeyPart = number | string;

/** A bijection on 32 bits in which each input bit affects every output bit (MurmurHash3's finaliser). */
function scramble(word: number): number {
  const a = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const b = Math.imul(a ^ (a >>> 13), 0xc2b2ae35);
  return (b ^ (b >>> 16)) >>> 0;
}

function absorb(key: number, word: number): number {
  return scramble(scramble(key + 0x9e3779b9) ^ word);
}

/** A 32-bit key for a purpose, such as `keyOf(seed, 'solve', step, problem, attempt)`. Numbers are whole. */
export function keyOf(...parts: readonly KeyPart[]): number {
  let key = 0;
  for (const part of parts) {
    if (typeof part === 'string') {
      for (let index = 0; index < part.length; index++) key = absorb(key, part.charCodeAt(index));
    }
    key = absorb(key, typeof part === 'string' ? ~part.length : part);
  }
  return key;
}

/** The `index`th draw of a key, strictly between 0 and 1 and exact in float32. */
export function uniformAt(key: number, index: number): number {
  return ((absorb(key, index) >>> 9) + 0.5) / 0x800000;
}

/** Successive draws of one key. */
export class Random {
  private readonly key: number;
  private drawn = 0;

  constructor(...parts: readonly KeyPart[]) {
    this.key = keyOf(...parts);
  }

  uniform(): number {
    return uniformAt(this.key, this.drawn++);
  }

  /** A whole number from 0 to count − 1. */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  normal(): number {
    return Math.sqrt(-2 * portableLog(this.uniform())) * portableCos(2 * Math.PI * this.uniform());
  }

  pick<T>(items: readonly T[]): T {
    return at(items, this.below(items.length));
  }

  /** An index, with chance in proportion to its weight. */
  weighted(weights: readonly number[]): number {
    let rest = this.uniform() * weights.reduce((a, b) => a + b, 0);
    for (const [index, weight] of weights.entries()) {
      rest -= weight;
      if (rest < 0) return index;
    }
    return weights.length - 1;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const rest = [...items];
    return items.flatMap(() => rest.splice(this.below(rest.length), 1));
  }
}
