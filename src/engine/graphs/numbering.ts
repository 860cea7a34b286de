/** Numbers things in order of first appearance. */
export function numbering(): { of: (item: number) => number; items: () => number[] } {
  const numbers = new Map<number, number>();
  return {
    of(item) {
      if (!numbers.has(item)) numbers.set(item, numbers.size);
      return numbers.get(item) ?? 0;
    },
    items: () => [...numbers.keys()],
  };
}
