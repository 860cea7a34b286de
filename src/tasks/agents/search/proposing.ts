/**
 * Writing a question whose answer is given. The proposer searches outwards from that person, and then names its hops
 * and where it ended: `ask twin rival cy .` is "the twin of the rival of Cy".
 */
import { at } from '../../../graph/arrays.ts';
import { callsIn, endingOf, NO_KIT, type Rules, spaced, wordsOf } from '../world.ts';
import { faultIn, MOST_HOPS, problemOf, rulesFor, SHELVING, searching, shelvedBy } from './search.ts';

export const [ABOUT, ASK] = ['about', 'ask'];
export const PROPOSER_CALLS = 10;

export function proposerRules(store: number, answer: string, shelving = SHELVING): Rules {
  const prompt = spaced([ABOUT, answer]);
  return {
    prompt,
    calls: PROPOSER_CALLS,
    maxTokens: MOST_HOPS + 3,
    ...searching(store, shelvedBy(shelving)),
  };
}

/** Null if the completion does not end in a question. */
export function questionIn(store: number, completion: string): string | null {
  const words = wordsOf(endingOf(completion));
  if (words[0] !== ASK || words.at(-1) !== '.' || words.length < 3) return null;
  const question = { store, person: at(words, -2), hops: words.slice(1, -2).toReversed() };
  return faultIn(question) === null ? problemOf(question) : null;
}

/** The question, over a store that has only the facts which the proposer found, and has them in every source. */
export function withDocuments(problem: string, proposal: string): Rules {
  const documents = callsIn(proposal).flatMap(({ request, response, worked }) => {
    const [person, relation] = wordsOf(request);
    return worked ? [`${person} ${relation}`, `${response.slice(1).trim()} ${relation}`] : [];
  });
  return rulesFor(problem, NO_KIT, (person, relation) => documents.includes(`${person} ${relation}`));
}
