/** The truth about a story. No recipe of this family is given it. */
import { constraintNamed, GRAMMAR, KINDS, phrasesIn, SENSE } from './instruction.ts';
import {
  ANIMALS,
  BOYS,
  CREATURE_WORDS,
  ENDINGS,
  type Ending,
  FELT,
  GIRLS,
  MET,
  NAMES,
  oneOf,
  PLACES,
  THING_WORDS,
  THINGS,
  TIMES,
  TURNS,
  VERY,
  WENT,
  wordsIn,
} from './words.ts';

const either = (part: keyof (typeof TURNS)[Ending]): string =>
  oneOf(ENDINGS.flatMap((each) => TURNS[each][part]));
const maybe = (words: readonly string[]): string => `(?:${oneOf(words)} )?`;

const CREATURE = `an? ${maybe(CREATURE_WORDS)}${oneOf(ANIMALS)}`;
const THING = `${maybe(THING_WORDS)}${oneOf(THINGS)}`;
const PLACE = `the ${oneOf(PLACES)}`;
const OPENING = `${maybe(TIMES)}${oneOf(NAMES)} (?:${oneOf(WENT)} to ${PLACE}(?: with ${CREATURE})?|${oneOf(MET)} ${CREATURE} in ${PLACE})`;
const HERO = oneOf(['She', 'He', 'Then she', 'Then he', ...NAMES]);
const BY_ANIMAL = `(?:${oneOf(TURNS.happily.animal)} (?:her|him) an?|${oneOf(TURNS.sadly.animal)} (?:her|his|an?))`;
const EVENT = `(?:${HERO} ${either('own')} (?:her|his|an?)|The ${oneOf(ANIMALS)} ${BY_ANIMAL}) ${THING}`;
const CLOSE = `${HERO} (?:${oneOf(FELT)} ${maybe(VERY)}${either('moods')}|${either('acts')})`;
const STORY = new RegExp(`^${OPENING}\\. (?:${EVENT}\\. )?${CLOSE}\\.$`);

/** Whether it is two or three sentences of this small English: an opening, perhaps an event, and a close. */
const isGrammatical = (story: string): boolean =>
  STORY.test(story) && !/\ba [aeiou]|\ban [^aeiou]/.test(story);

const endingOf = (word: string, ...parts: (keyof (typeof TURNS)[Ending])[]): Ending | undefined =>
  ENDINGS.find((each) => parts.some((part) => TURNS[each][part].includes(word)));
const lastFeeling = (words: readonly string[]): string | undefined =>
  words.findLast((word) => endingOf(word, 'moods', 'acts'));

/** The first word that contradicts the rest: another hero or animal, a wrong pronoun, or a feeling that does not follow. */
export function contradiction(story: string): string | undefined {
  const words = wordsIn(story);
  const hero = words.find((word) => NAMES.includes(word)) ?? '';
  const animal = words.find((word, index) => ANIMALS.includes(word) && words[index - 1] !== 'The');
  const turn = words.map((word) => endingOf(word, 'own', 'animal')).find(Boolean);
  return words.find(
    (word) =>
      (NAMES.includes(word) && word !== hero) ||
      (ANIMALS.includes(word) && word !== animal) ||
      (/^([Ss]he|her)$/.test(word) && !GIRLS.includes(hero)) ||
      (/^([Hh]e|him|his)$/.test(word) && !BOYS.includes(hero)) ||
      (turn && (endingOf(word, 'moods', 'acts') ?? turn) !== turn),
  );
}

export interface Finding {
  /** One word, which a careful judge would point to. */
  readonly evidence: string;
  readonly isMet: boolean;
}

export function finding(story: string, criterion: string): Finding {
  const words = wordsIn(story);
  const constraint = constraintNamed(criterion);
  if (!constraint) {
    const fault = criterion === SENSE ? contradiction(story) : isGrammatical(story) ? undefined : 'broken';
    return { evidence: fault ?? 'fine', isMet: !fault };
  }
  const { kind, word } = constraint;
  if (kind === 'avoid')
    return { evidence: words.includes(word) ? word : 'none', isMet: !words.includes(word) };
  const among: readonly string[] = KINDS[kind].words;
  const evidence =
    (kind === 'ending' ? lastFeeling(words) : words.find((each) => among.includes(each))) ?? 'none';
  return { evidence, isMet: word === (kind === 'ending' ? endingOf(evidence, 'moods', 'acts') : evidence) };
}

export const criteriaOf = (instruction: string): string[] => [...phrasesIn(instruction), GRAMMAR, SENSE];

export const faultsOf = (instruction: string, story: string): string[] =>
  criteriaOf(instruction).filter((criterion) => !finding(story, criterion).isMet);
