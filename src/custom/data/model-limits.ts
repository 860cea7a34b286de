/** Finds the rows that a model cannot take before a run starts, and not when one is drawn. */
import { at } from '../../graph/arrays.ts';
import { contextLength, MOST_POSITIONS } from '../../model/decoder.ts';
import { InputError } from '../../model/errors.ts';
import type { Model } from '../../model/format.ts';
import type { Tokenizer } from '../../model/tokenizer.ts';
import type { Examiner } from './examiner.ts';
import type { Entry, Fault } from './problem-set.ts';
import { outcomeOf, transcriptOf } from './rows.ts';

/** More than any chat template adds for one more message. */
const BYTES_FOR_A_TURN = 100;

/** For a rubric, a critique and the judge's instructions. */
const TOKENS_FOR_A_JUDGE = 400;

const count = (number: number): string => number.toLocaleString('en');
const bytesIn = (text: string): number => new TextEncoder().encode(text).length;

/** Encoding every row of a large file would take minutes, so each character is tried once. */
export function unreadableRows(entries: readonly Entry[], tokenizer: Tokenizer): Fault[] {
  const readable = new Set<string>();
  return entries.flatMap((entry) => {
    const text = transcriptOf(entry);
    const fresh = Array.from(text).filter((char) => !readable.has(char));
    const outcome = fresh.length > 0 && outcomeOf(() => tokenizer.encode(text));
    if (outcome instanceof InputError) return { ...entry, cause: outcome.message };
    for (const char of fresh) readable.add(char);
    return [];
  });
}

/** A token is at least a byte, so only a row with more bytes than there is room for is encoded. */
export function overlongRows(
  entries: readonly Entry[],
  examiner: Examiner,
  model: Model,
  isJudged = false,
): Fault[] {
  const { format, tokenizer, config } = model;
  const most = contextLength(config);
  const framing = bytesIn(format.prompt(at(entries, 0).problem)) - bytesIn(examiner.prompt(at(entries, 0)));
  return entries.flatMap((entry) => {
    // A judge reads the question with two replies.
    const reply = isJudged
      ? 2 * format.maxTokens(entry.problem) + TOKENS_FOR_A_JUDGE
      : format.maxTokens(entry.problem);
    const bound = bytesIn(examiner.prompt(entry)) + framing + BYTES_FOR_A_TURN * (entry.lead.length + 1);
    const tokens = bound + reply > most ? tokenizer.encode(format.prompt(entry.problem)).length : 0;
    const cause = `the question needs ${count(tokens)} tokens and ${isJudged ? 'two replies with their judging' : 'its reply'} ${reply} (data.replyTokens), and the model reads at most ${count(most)}`;
    return tokens + reply > most ? { ...entry, cause } : [];
  });
}

/** With no model at hand. A short word is taken for a token, and so is any other character. */
export function likelyOverlongRows(entries: readonly Entry[], examiner: Examiner, reply: number): Fault[] {
  const room = MOST_POSITIONS - reply;
  return entries.flatMap((entry) => {
    const prompt = examiner.prompt(entry);
    const tokens = prompt.length > room ? (prompt.match(/ ?[a-z]{1,8}|./gis)?.length ?? 0) : 0;
    const cause = `about ${count(tokens)} tokens, where there is room for at most ${count(room)}`;
    return tokens > room ? { ...entry, cause } : [];
  });
}
