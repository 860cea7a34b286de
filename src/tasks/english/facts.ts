/** Facts such as `Mia has a fox in the park.`, and questions about them. A passage and a note are made of these. */
import { at, range } from '../../graph/arrays.ts';
import type { Random } from '../../graph/random.ts';
import { ANIMALS, NAMES, oneOf, PLACES, withArticle } from './words.ts';

export const FIELDS = { who: NAMES, animal: ANIMALS, place: PLACES } as const;
export type Field = keyof typeof FIELDS;
export type Fact = Readonly<Record<Field, string>>;

export const sentenceOf = ({ who, animal, place }: Fact): string =>
  `${who} has ${withArticle(animal)} in the ${place}.`;

const SENTENCE = new RegExp(
  `(${oneOf(NAMES)}) has an? (${oneOf(ANIMALS)}) in the (${oneOf(PLACES)})\\.`,
  'g',
);
export const factsIn = (text: string): Fact[] =>
  [...text.matchAll(SENTENCE)].map((found) => ({
    who: at(found, 1),
    animal: at(found, 2),
    place: at(found, 3),
  }));

/** No word is in two of them. */
export function anyFacts(count: number, random: Random): Fact[] {
  const [who, animal, place] = [random.shuffled(NAMES), random.shuffled(ANIMALS), random.shuffled(PLACES)];
  return range(count).map((index) => ({
    who: at(who, index),
    animal: at(animal, index),
    place: at(place, index),
  }));
}

export interface Form {
  readonly given: Field;
  readonly asked: Field;
  question(this: void, fact: Fact): string;
  /** Its last word is the answer. */
  reply(this: void, fact: Fact): string;
}

export const FORMS: readonly Form[] = [
  {
    given: 'who',
    asked: 'animal',
    question: ({ who }) => `What does ${who} have?`,
    reply: ({ who, animal }) => `${who} has the ${animal}.`,
  },
  {
    given: 'who',
    asked: 'place',
    question: ({ who }) => `Where is ${who}?`,
    reply: ({ who, place }) => `${who} is in the ${place}.`,
  },
  {
    given: 'animal',
    asked: 'who',
    question: ({ animal }) => `Who has the ${animal}?`,
    reply: ({ who, animal }) => `The ${animal} is with ${who}.`,
  },
  {
    given: 'animal',
    asked: 'place',
    question: ({ animal }) => `Where is the ${animal}?`,
    reply: ({ animal, place }) => `The ${animal} is in the ${place}.`,
  },
  {
    given: 'place',
    asked: 'who',
    question: ({ place }) => `Who is in the ${place}?`,
    reply: ({ who, place }) => `In the ${place} is ${who}.`,
  },
];

export interface Question {
  readonly form: Form;
  readonly fact: Fact;
}

export const questionsOn = (facts: readonly Fact[]): Question[] =>
  facts.flatMap((fact) => FORMS.map((form) => ({ form, fact })));

/** The question with which a text ends, if its own facts can answer it. */
export const questionIn = (text: string): Question | undefined =>
  questionsOn(factsIn(text)).find(({ form, fact }) => text.endsWith(` ${form.question(fact)}`));

const REPLY = new RegExp(`^(?:\\w+ )+(${oneOf([...NAMES, ...ANIMALS, ...PLACES])})\\.$`);
export const answerIn = (reply: string): string | null => REPLY.exec(reply)?.[1] ?? null;
