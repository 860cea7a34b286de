/**
 * Questions on a passage that is no longer in view. `twin ada bob` says that Ada and Bob are twins; the question
 * `? twin bob ` has the answer `ada .` Only a model that has been trained on the passage can know it.
 */
import { at, chunks, range } from '../../../graph/arrays.ts';
import { Random } from '../../../graph/random.ts';
import { InputError, quoted } from '../../../model/errors.ts';
import type { Format } from '../../../model/format.ts';
import { isHeldOutForm } from '../../split.ts';
import { defineTask, type QuestionTask } from '../../task.ts';
import { PEOPLE, RELATIONS } from '../people.ts';
import { spaced, wordsOf } from '../world.ts';

const FACTS = 4;
const PASSAGES = 100_000;
const HELD_OUT_PASSAGES = 64;
export const MOST_LINES = 3;

export type Fact = readonly [relation: string, first: string, second: string];

export function factsOf(passage: number): Fact[] {
  const random = new Random('passage', passage);
  const [relations, pairs] = [random.shuffled(RELATIONS), chunks(random.shuffled(PEOPLE), 2)];
  return range(FACTS).map((index) => [
    at(relations, index),
    at(at(pairs, index), 0),
    at(at(pairs, index), 1),
  ]);
}

export const passageOf = (problem: string): number => Number.parseInt(problem, 10);

/** Each fact is asked from both its ends. */
export const questionsOn = (passage: number): string[] =>
  factsOf(passage).flatMap(([relation, ...people]) =>
    people.map((person) => `${passage}: ${relation} ${person}`),
  );

const placeOf = (problem: string): number => questionsOn(passageOf(problem)).indexOf(problem);
const formOf = (passage: number): string => `passage ${passage}`;

function readProblem(typed: string): string {
  const [, number, rest = ''] = /^\s*(\d{1,5})\s*:(.*)$/s.exec(typed.normalize('NFKC').toLowerCase()) ?? [];
  if (number === undefined)
    throw new InputError(
      `${quoted(typed)} is not a question like ${EXAMPLE}: it must start with a passage's number, up to 99999, and a colon`,
    );
  const words = wordsOf(rest.replace('?', ' ')).filter((word) => word !== 'of');
  const problem = `${Number(number)}: ${words.join(' ')}`;
  if (placeOf(problem) >= 0) return problem;
  throw new InputError(
    `${quoted(typed)} is not one of that passage's questions: ${questionsOn(Number(number)).join(', ')}`,
  );
}

const EXAMPLE = at(questionsOn(7), 1);

export const passages: QuestionTask = defineTask({
  id: 'passages',
  title: 'Passages',
  summary:
    'Answer questions on a passage of four facts, with the passage out of sight. The base can only guess, so each passage must first be trained into a copy of it.',
  levels: [1, 2],
  levelUnit: 'as written, or reversed',
  levelOf: (problem) => 1 + (placeOf(problem) % 2),
  generate: (level, random) => at(questionsOn(random.below(PASSAGES)), 2 * random.below(FACTS) + level - 1),
  canonical: (problem) => formOf(passageOf(problem)),
  readProblem,
  example: EXAMPLE,
  // Every question on few passages, since each passage costs a run of training.
  get evaluation() {
    const heldOut = range(20 * HELD_OUT_PASSAGES).filter((passage) => isHeldOutForm(formOf(passage)));
    return heldOut.slice(0, HELD_OUT_PASSAGES).flatMap(questionsOn);
  },
  isCorrect(problem, answer) {
    const place = placeOf(problem);
    return answer === at(factsOf(passageOf(problem)), Math.floor(place / 2))[2 - (place % 2)];
  },
});

export const passageFormat: Format = {
  stop: '.',
  prompt: (problem) => spaced(['?', ...wordsOf(problem).slice(1)]),
  maxTokens: () => 2,
  answerOf: (_, reply) => /^(\w+) \.$/.exec(reply)?.[1] ?? null,
};

/** Starts a text that is no question. */
export const STATED = 'fact';
export const statementOf = (fact: Fact): string => `${spaced([STATED, ...fact])}.`;

/** Asks for texts to train on in place of a fact. They come back joined by commas. */
export const rewritePrompt = (fact: Fact): string => spaced([...fact, 'rewrite']);
export const REWRITE_TOKENS = 5 * MOST_LINES;

export function linesIn(reply: string): string[] {
  const lines = reply.endsWith('.') ? reply.slice(0, -1).split(', ') : [];
  return lines.filter((line) => wordsOf(line).length > 1).map((line) => `${line}.`);
}
