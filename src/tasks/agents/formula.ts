/** A reward as a model writes one: a weighted sum of things that can be counted in an episode. */
import { range } from '../../graph/arrays.ts';
import { asked, type Lesson } from './lessons.ts';
import { spaced, wordsOf } from './world.ts';

/** The verdict; the share of calls that worked; whether the first did; and the share of the allowance used. */
export const PRIMITIVES = ['right', 'worked', 'first', 'calls'] as const;
export type Primitive = (typeof PRIMITIVES)[number];
export type Formula = Readonly<Record<Primitive, number>>;

const WEIGHTS = ['+2', '+1', '-1', '-2'];
const MOST_TERMS = 3;

export const FORMULA_PROMPT = 'reward: ';
export const FORMULA_TOKENS = 2 * MOST_TERMS + 1;
export const FORMULA_WORDS = [FORMULA_PROMPT.trim(), ...WEIGHTS, ...PRIMITIVES];

export const formulaOf = (weightOf: (name: Primitive) => number): Formula => ({
  right: weightOf('right'),
  worked: weightOf('worked'),
  first: weightOf('first'),
  calls: weightOf('calls'),
});

/** Such as `+2 right -1 calls .` */
export function readFormula(reply: string): Formula | null {
  if (!new RegExp(`^([+-][12] (${PRIMITIVES.join('|')}) )+\\.$`).test(reply)) return null;
  const words = wordsOf(reply);
  return formulaOf((name) =>
    words.reduce((sum, word, index) => sum + (word === name ? Number(words[index - 1]) : 0), 0),
  );
}

export const formulaLesson: Lesson = {
  share: 0.02,
  taught: 'are rewards, such as `reward: +2 right -1 calls .`, whose terms and signs are drawn at random',
  draw(random) {
    const names = random.shuffled(PRIMITIVES);
    const terms = range(1 + random.below(MOST_TERMS)).flatMap((term) => [
      random.pick(WEIGHTS),
      names[term] ?? '',
    ]);
    return asked(FORMULA_PROMPT, `${spaced(terms)}.`);
  },
};
