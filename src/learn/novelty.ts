/** How unlike the others a text is: by its embedding for EVOL-RL, and by its tokens for SeRL. */
import { at, range } from '../graph/arrays.ts';
import { shown, type Term } from './rewards.ts';
import { mean, total } from './statistics.ts';

type Vector = readonly number[];

/** Null is a reply with no readable answer. */
export type Side = 'majority' | 'minority' | null;

function similarity(a: Vector, b: Vector): number {
  const dot = (x: Vector, y: Vector): number => total(x.map((value, index) => value * at(y, index)));
  const cosine = dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
  return Math.min(1, Math.max(0, cosine));
}

/** The majority earns ½ to 1 and the minority −1 to −½; within its side, the most unusual reply earns most. */
export function noveltyRewards(embeddings: readonly Vector[], sides: readonly Side[]): Term[][] {
  const valid = range(sides.length).filter((index) => sides[index] !== null);
  const novelty = sides.map((side, index) => {
    const others = valid.filter((other) => other !== index);
    const alike = others.map((other) => similarity(at(embeddings, index), at(embeddings, other)));
    const allies = alike.filter((_, position) => sides[at(others, position)] === side);
    return 1 - (allies.length > 0 ? mean(allies) : 0) / 2 - Math.max(0, ...alike) / 2;
  });
  return sides.map((side, index) => {
    if (side === null) return [{ name: 'malformed', value: -1 }];
    if (valid.length === 1 && sides.length > 1) return [{ name: 'nothing to compare with', value: -1 }];
    const rivals = novelty.filter((_, other) => sides[other] === side);
    const [least, most] = [Math.min(...rivals), Math.max(...rivals)];
    // Equal replies can differ in their last bits, which scaling must not stretch into a ranking.
    const tied = rivals.length === 1 ? 1 : 0.5;
    const rank = most - least > 1e-9 ? (at(novelty, index) - least) / (most - least) : tied;
    return [
      { name: `with the ${side}`, value: side === 'majority' ? 0.5 : -1 },
      { name: 'novelty', value: rank / 2, working: `½ × ${shown(rank)}` },
    ];
  });
}

/** ROUGE-L's F-score: the longest common subsequence, as a share of the mean length. */
export function rougeL(a: Vector, b: Vector): number {
  const longest = Array<number>(b.length + 1).fill(0);
  for (const token of a) {
    let diagonal = 0;
    for (const [index, other] of b.entries()) {
      const above = at(longest, index + 1);
      longest[index + 1] = token === other ? diagonal + 1 : Math.max(above, at(longest, index));
      diagonal = above;
    }
  }
  return (2 * at(longest, -1)) / Math.max(1, a.length + b.length);
}
