import { at, chunks, range } from '../../graph/arrays.ts';
import { exchange } from '../../model/episode.ts';
import type { AdapterName } from '../../model/policy.ts';
import type { Context } from '../recipe.ts';
import type { Attempt, Writing } from '../trace.ts';
import { play, withoutSeat } from './episodes.ts';

export type Writer = Pick<Context<unknown>, 'task' | 'tokenizer' | 'policy' | 'key'>;

export interface Assignment {
  readonly prompt: string;
  readonly maxTokens: number;
  readonly count: number;
}

/** `count` replies to each prompt. `purpose` keys the draws, so it must differ between calls in one step. */
export async function write(
  { task, tokenizer, policy, key }: Writer,
  adapter: AdapterName,
  assignments: readonly Assignment[],
  purpose: string,
  temperature = 1,
): Promise<Writing[][]> {
  const groups = assignments.map(({ prompt, maxTokens, count }, problem) => {
    const tokens = tokenizer.encode(prompt);
    return range(count).map((attempt) => ({
      prompt: tokens,
      maxTokens,
      key: key(purpose, problem, attempt),
    }));
  });
  const completions = await policy.sample(adapter, groups.flat(), {
    stop: tokenizer.encode(task.stop),
    temperature,
  });
  let next = 0;
  return groups.map((requests) => {
    // Most replies repeat another to the same prompt. They share its arrays, which keeps a step small.
    const distinct = new Map<string, Writing>();
    return requests.map(({ prompt }) => {
      const { tokens, logp, entropy } = at(completions, next++);
      const spelling = tokens.join();
      const writing = distinct.get(spelling) ?? {
        episode: exchange(prompt, tokens),
        text: tokenizer.decode(tokens),
        logp,
        entropy,
      };
      distinct.set(spelling, writing);
      return { ...writing };
    });
  });
}

/** `count` attempts at each problem, with their answers read out. */
export async function attempt(
  writer: Writer,
  adapter: AdapterName,
  problems: readonly string[],
  count: number,
  purpose: string,
  temperature = 1,
): Promise<Attempt[][]> {
  const { task } = writer;
  const { environment } = task;
  let written: Writing[][];
  if (environment) {
    const worlds = problems.flatMap((problem) => range(count).map(() => environment(problem)));
    const played = await play(writer, worlds, { adapterOf: () => adapter, purpose, temperature });
    const replies = played.map(({ transcripts }) => withoutSeat(at(transcripts, -1)));
    written = chunks(replies, count);
  } else {
    const assignments = problems.map((problem) => ({
      prompt: task.prompt(problem),
      maxTokens: task.maxReplyTokens(problem),
      count,
    }));
    written = await write(writer, adapter, assignments, purpose, temperature);
  }
  return written.map((replies, index) =>
    replies.map((reply) => ({ ...reply, answer: task.answerOf(at(problems, index), reply.text) })),
  );
}
