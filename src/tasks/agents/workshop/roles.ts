/** What else `workshop-1` can be asked: to explore and then write an order, to vary an order, and to judge a call. */
import { range } from '../../../graph/arrays.ts';
import { type Call, endingOf, type Rules, spaced, transcriptOf, wordsOf } from '../world.ts';
import type { Shop } from './bench.ts';
import { ALLOWANCE, faultIn, LOCKED_SHOP, MOST_ITEMS, makingRules, toolSymbols } from './workshop.ts';

export const [EXPLORE, ORDER, LIKE, GOOD] = ['explore', 'order', 'like', 'good?'];
/** The calls that a written order may allow. */
export const LIMITS = range(5).map((index) => `in${ALLOWANCE - index}`);
export const ORDER_TOKENS = MOST_ITEMS + 3;

/** The window stays locked for an explorer. It builds its order round a tool, if it is given one. */
export function explorerRules(tools: readonly string[], shop: Shop = LOCKED_SHOP): Rules {
  const prompt = spaced([...toolSymbols(tools), EXPLORE]);
  return { prompt, calls: ALLOWANCE + 2, maxTokens: ORDER_TOKENS, ...makingRules(shop, tools) };
}

export interface Commission {
  readonly problem: string;
  readonly calls: number;
}

/** From a completion that ends as `order cart wall in6 .` */
export function commissionIn(completion: string): Commission | null {
  const words = wordsOf(endingOf(completion));
  const [order, limit] = [words.slice(1, -2), words.at(-2) ?? ''];
  const isWhole = words[0] === ORDER && words.at(-1) === '.' && LIMITS.includes(limit);
  return isWhole && faultIn(order) === null
    ? { problem: order.join(' '), calls: Number(limit.slice(2)) }
    : null;
}

/** Its reply is read by `commissionIn`. */
export const variantPrompt = (problem: string): string => spaced([LIKE, ...wordsOf(problem), '?']);

/** Asks about the last of some calls. The reply is `yes ` or `no `. */
export const verdictPrompt = (problem: string, calls: readonly Call[]): string =>
  `${spaced(['?', ...wordsOf(problem)])}${transcriptOf(calls)}${GOOD} `;
