/** Reads an index that the caller knows to exist, and fails loudly if it does not. */
export function at<T>(items: ArrayLike<T>, index: number): T {
  const item = items[index < 0 ? items.length + index : index];
  if (item === undefined) throw new RangeError(`No item ${index} among ${items.length}`);
  return item;
}

/** Reads a key that the caller knows to exist, and fails loudly if it does not. */
export function need<T>(record: Readonly<Record<string, T>>, key: string): T {
  const item = record[key];
  if (item === undefined) throw new RangeError(`Nothing is named "${key}"`);
  return item;
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

export function product(factors: readonly number[]): number {
  return factors.reduce((total, factor) => total * factor, 1);
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return range(Math.ceil(items.length / size)).map((index) => items.slice(index * size, (index + 1) * size));
}

export function mapValues<A, B>(
  record: Readonly<Record<string, A>>,
  change: (value: A, key: string) => B,
): Record<string, B> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

export function total(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}
