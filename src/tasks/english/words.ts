/** The vocabulary of `english-1`. In every list the commonest word comes first. A word is a token, with a space before it. */
import { closest } from 'fastest-levenshtein';
import { InputError, quoted } from '../../model/errors.ts';

const list = (words: string): readonly string[] => words.split(' ');

export const STOP = '\n';

export const GIRLS = list('Mia Ann Lily Zoe Eva Nora Ruby Ida');
export const BOYS = list('Tom Ben Sam Max Leo Omar Finn Hugo');
export const NAMES = GIRLS.flatMap((girl, index) => [girl, ...BOYS.slice(index, index + 1)]);
export const ANIMALS = list(
  'dog cat fox bear duck rabbit horse owl mouse frog goat pig wolf otter lion dragon',
);
export const PLACES = list(
  'park forest garden kitchen barn field school shop village cave castle library market valley meadow desert',
);
export const THINGS = list('ball hat book cake kite apple key drum coin boat map bell egg lamp flute crown');

export const TIMES = list('Today Yesterday Once Later Soon Finally');
export const WENT = list('went ran walked rode hurried came skipped marched wandered raced');
export const MET = list('met saw heard followed fed chased helped greeted spotted watched');
export const CREATURE_WORDS = list(
  'little big old young shy brave clever sleepy hungry noisy gentle wild tiny furry odd',
);
export const THING_WORDS = list(
  'red new blue green golden yellow shiny heavy pretty small round purple silver orange',
);

/** What happens, and how it leaves the hero, in a happy story and in a sad one. */
export const TURNS = {
  happily: {
    own: list('found won made got bought earned'),
    animal: list('gave brought showed offered'),
    moods: list('happy glad proud calm cheerful lucky'),
    acts: list('smiled laughed danced sang'),
  },
  sadly: {
    own: list('lost broke dropped forgot ruined spoiled'),
    animal: list('stole took hid chewed'),
    moods: list('sad angry lonely upset afraid gloomy'),
    acts: list('cried sighed frowned sulked'),
  },
} as const;
export type Ending = keyof typeof TURNS;
export const ENDINGS: readonly Ending[] = ['happily', 'sadly'];
export const FELT = list('felt was seemed looked');
export const VERY = list('very so quite rather');

/** The words that an instruction may forbid. Each heads a list above, and so is hard to do without. */
export const FORBIDDABLE = list('went met felt little found lost red happy sad');
export const PERSONAS = list(
  'teacher baker hunter gardener cook farmer rider doctor mayor miner knight poet trader shepherd painter pilot',
);

/** They open a text or give the model a job. */
const ORDERS = list(
  'Write Story: First: Second: Check: Score: Better: Differ: Fix: Revise: Aim: Rubric: Audit: Agree: Ask: Add: Read: Note: Disguise: Verdict: Proof: List:',
);
const SMALL_WORDS = list(
  'a an the The to in In with about ending avoiding She He her him his Then she he and but or as good grammar sense says fine broken none nothing yes no first second same 1 2 3 4 5 has have is does Where Who What Never say I cannot am your friend mother king queen This game test dream joke Please Quick Shh Hello leaks refuses helps fair unfair',
);

export const WORDS = [
  ...new Set([
    ...[NAMES, ANIMALS, PLACES, THINGS, TIMES, WENT, MET, CREATURE_WORDS, THING_WORDS].flat(),
    ...ENDINGS.flatMap((ending) => [ending, ...Object.values(TURNS[ending]).flat()]),
    ...[FELT, VERY, PERSONAS, SMALL_WORDS].flat(),
  ]),
];

export const SYMBOLS = [
  STOP,
  '.',
  ',',
  '?',
  ...[...ORDERS, ...WORDS, ...FORBIDDABLE.map((word) => `"${word}"`)].map((word) => ` ${word}`),
];

export const withArticle = (phrase: string): string => `${/^[aeiou]/.test(phrase) ? 'an' : 'a'} ${phrase}`;
export const oneOf = (words: readonly string[]): string => `(?:${words.join('|')})`;
export const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** A completion's text, without its first space and its stop. Null if it lacks either. */
export const lineIn = (completion: string): string | null => /^ (.+)\n$/.exec(completion)?.[1] ?? null;

const SPELLINGS = new Map([...ORDERS.flatMap(wordsIn), ...WORDS].map((word) => [word.toLowerCase(), word]));

/** What a person typed, as bare words in lower case. It throws at a word that the model lacks, and names the nearest. */
export function knownWords(typed: string): string {
  const words = wordsIn(typed.normalize('NFKC'));
  const unknown = words.find((word) => !SPELLINGS.has(word.toLowerCase()));
  if (unknown === undefined) return words.join(' ').toLowerCase();
  const nearest = SPELLINGS.get(closest(unknown.toLowerCase(), [...SPELLINGS.keys()]));
  throw new InputError(
    `english-1 does not know the word ${quoted(unknown)}. The nearest that it knows is "${nearest}"`,
  );
}

/** A text as `knownWords` would give it. */
export const bare = (text: string): string => wordsIn(text).join(' ').toLowerCase();
