/** R-Zero's measure of repetition: questions are clustered by BLEU, and each pays for its cluster's size. */
import { at, range } from '../graph/arrays.ts';
import { portableExp } from '../graph/portable-math.ts';

const ORDERS = [1, 2, 3, 4];
/** Stands in for a count of zero, which would erase the other orders' evidence. */
const SMOOTHING = 0.1;
const MERGE_BELOW = 0.5;

interface Counted {
  readonly length: number;
  readonly grams: readonly ReadonlyMap<string, number>[];
}

function countGrams(words: readonly string[]): Counted {
  const grams = ORDERS.map((order) => {
    const counts = new Map<string, number>();
    for (let start = 0; start + order <= words.length; start++) {
      const gram = words.slice(start, start + order).join(' ');
      counts.set(gram, (counts.get(gram) ?? 0) + 1);
    }
    return counts;
  });
  return { length: words.length, grams };
}

function bleu(hypothesis: Counted, reference: Counted): number {
  let precisions = 1;
  for (const [index, order] of ORDERS.entries()) {
    const available = at(reference.grams, index);
    let matches = 0;
    for (const [gram, count] of at(hypothesis.grams, index))
      matches += Math.min(count, available.get(gram) ?? 0);
    if (matches === 0 && order === 1) return 0;
    precisions *= (matches || SMOOTHING) / Math.max(1, hypothesis.length - order + 1);
  }
  const brevity = Math.min(1, portableExp(1 - reference.length / hypothesis.length));
  return brevity * Math.sqrt(Math.sqrt(precisions));
}

/** 1 − BLEU for each pair of word lists, the earlier one being the hypothesis. */
export function bleuDistances(questions: readonly (readonly string[])[]): number[][] {
  const counted = questions.map(countGrams);
  const later = counted.map((hypothesis, i) =>
    counted.map((reference, j) => (i < j ? 1 - bleu(hypothesis, reference) : 0)),
  );
  return later.map((row, i) => row.map((distance, j) => (i < j ? distance : at(at(later, j), i))));
}

/** The size of each item's cluster, as a share of all items. Clusters merge by average linkage. */
export function clusterShares(distances: readonly (readonly number[])[]): number[] {
  const count = distances.length;
  const between = distances.map((row) => [...row]);
  const clusters = new Map(range(count).map((item) => [item, [item]]));
  for (;;) {
    let closest = { distance: MERGE_BELOW, kept: -1, merged: -1 };
    for (const kept of clusters.keys()) {
      for (const merged of clusters.keys()) {
        const distance = at(at(between, kept), merged);
        if (kept < merged && distance < closest.distance) closest = { distance, kept, merged };
      }
    }
    const [a, b] = [clusters.get(closest.kept), clusters.get(closest.merged)];
    if (!a || !b) break;
    const [fromA, fromB] = [at(between, closest.kept), at(between, closest.merged)];
    for (const other of clusters.keys()) {
      fromA[other] = (a.length * at(fromA, other) + b.length * at(fromB, other)) / (a.length + b.length);
      at(between, other)[closest.kept] = at(fromA, other);
    }
    a.push(...b);
    clusters.delete(closest.merged);
  }
  const shares = Array<number>(count).fill(0);
  for (const members of clusters.values()) for (const item of members) shares[item] = members.length / count;
  return shares;
}
