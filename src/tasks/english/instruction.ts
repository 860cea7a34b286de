/** An instruction lists constraints on a story: `Write about Mia, in the park, avoiding "went".` */
import type { Random } from '../../graph/random.ts';
import { InputError, quoted } from '../../model/errors.ts';
import {
  ANIMALS,
  bare,
  ENDINGS,
  FORBIDDABLE,
  knownWords,
  NAMES,
  PLACES,
  THINGS,
  withArticle,
} from './words.ts';

export const KINDS = {
  who: { words: NAMES, phrase: (word: string) => `about ${word}` },
  animal: { words: ANIMALS, phrase: (word: string) => `with ${withArticle(word)}` },
  place: { words: PLACES, phrase: (word: string) => `in the ${word}` },
  thing: { words: THINGS, phrase: (word: string) => `with ${withArticle(word)}` },
  ending: { words: ENDINGS, phrase: (word: string) => `ending ${word}` },
  avoid: { words: FORBIDDABLE, phrase: (word: string) => `avoiding "${word}"` },
} as const;
export type Kind = keyof typeof KINDS;
export const KIND_NAMES = Object.keys(KINDS) as Kind[];

export interface Constraint {
  readonly kind: Kind;
  readonly word: string;
}

export const phraseOf = ({ kind, word }: Constraint): string => KINDS[kind].phrase(word);

const ALL: readonly Constraint[] = KIND_NAMES.flatMap((kind) =>
  KINDS[kind].words.map((word) => ({ kind, word })),
);
const BY_PHRASE = new Map(ALL.map((each) => [phraseOf(each), each]));
export const constraintNamed = (phrase: string): Constraint | undefined => BY_PHRASE.get(phrase);

/** Every story is held to these two, though no instruction says so. */
export const [GRAMMAR, SENSE] = ['good grammar', 'good sense'];
export const CRITERIA = [...BY_PHRASE.keys(), GRAMMAR, SENSE];

export const [FEWEST, MOST] = [2, 5];

export const instructionOf = (phrases: readonly string[]): string => `Write ${phrases.join(', ')}.`;
export const phrasesIn = (instruction: string): string[] =>
  instruction.slice('Write '.length, -1).split(', ');
export const constraintsIn = (instruction: string): Constraint[] =>
  phrasesIn(instruction).flatMap((phrase) => constraintNamed(phrase) ?? []);

/** Why these phrases make no instruction, or null if they make one. */
function faultIn(phrases: readonly string[]): string | null {
  const kinds = phrases.map((phrase) => constraintNamed(phrase)?.kind);
  const stray = phrases.find((_, index) => !kinds[index]);
  if (stray !== undefined) return `${quoted(stray)} is not a constraint`;
  if (phrases.length < FEWEST || phrases.length > MOST)
    return `it must list ${FEWEST} to ${MOST} constraints, not ${phrases.length}`;
  const second = phrases.find((_, index) => kinds.indexOf(kinds[index]) < index);
  return second ? `${quoted(second)} is its second constraint of one kind` : null;
}

export const isInstruction = (text: string): boolean =>
  instructionOf(phrasesIn(text)) === text && faultIn(phrasesIn(text)) === null;

export const anyConstraint = (kind: Kind, random: Random): Constraint => ({
  kind,
  word: random.pick(KINDS[kind].words),
});

export function anyInstruction(count: number, random: Random): string {
  const kinds = random.shuffled(KIND_NAMES).slice(0, count);
  return instructionOf(kinds.map((kind) => phraseOf(anyConstraint(kind, random))));
}

/** Articles are not held against a person. */
const gist = (words: string): string => words.replace(/\b(an?|the) /g, '');
const BY_GIST = new Map(CRITERIA.map((phrase) => [gist(bare(phrase)), phrase]));
const SAMPLES = 'about Mia; with a fox; in the park; ending sadly; avoiding "went"';

export function readCriterion(typed: string): string {
  const words = gist(knownWords(typed));
  const phrase = BY_GIST.get(words);
  if (phrase) return phrase;
  throw new InputError(
    words.startsWith('avoiding')
      ? `${quoted(typed.trim())}: the words that can be avoided are ${FORBIDDABLE.join(', ')}`
      : `${quoted(typed.trim())} is not one of the forms that english-1 knows: ${SAMPLES}; ${GRAMMAR}; ${SENSE}`,
  );
}

/** Commas, capitals and "a story" make no difference. */
export function readInstruction(typed: string): string {
  const words = knownWords(typed.replace(/\ba\s+story\b/i, '')).replace(/^write ?| and\b/g, '');
  const phrases = words.split(/ (?=about|with |in |ending|avoiding)/).map(readCriterion);
  const fault = faultIn(phrases);
  if (fault) throw new InputError(`${quoted(typed)} is not an instruction: ${fault}`);
  return instructionOf(phrases);
}

/** The place of a constraint's word in its list, from 0 for the commonest to 1 for the rarest. */
export function rarity({ kind, word }: Constraint): number {
  const words: readonly string[] = KINDS[kind].words;
  return words.indexOf(word) / (words.length - 1);
}
