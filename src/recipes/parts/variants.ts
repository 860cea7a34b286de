/** Writing on from a given start. These bases cannot follow an instruction to rewrite, but they can finish a text. */
import { at } from '../../graph/arrays.ts';
import type { AdapterName } from '../../model/policy.ts';
import type { Attempt, Group } from '../trace.ts';
import { posed } from './challenger.ts';
import { type Writer, write } from './writing.ts';

/** The first `share` of a text's tokens, rounded down. */
export function headOf({ tokenizer }: Writer, text: string, share: number): string {
  const tokens = tokenizer.encode(text);
  return tokenizer.decode(tokens.slice(0, Math.floor(share * tokens.length)));
}

function goOn({ tokenizer }: Writer, prompt: string, head: string, maxTokens: number, count: number) {
  return { prompt: prompt + head, maxTokens: Math.max(1, maxTokens - tokenizer.encode(head).length), count };
}

/** `count` variants of each problem, which begin as it does for `kept` of its length. */
export async function variantsOf(
  writer: Writer,
  author: AdapterName,
  problems: readonly string[],
  { count = 1, kept = 0.5, purpose = 'vary' } = {},
): Promise<Group[][]> {
  const { challenge } = writer.task;
  const heads = problems.map((problem) => headOf(writer, challenge.write(problem), kept));
  const assignments = heads.map((head) => goOn(writer, challenge.prompt, head, challenge.maxTokens, count));
  const written = await write(writer, author, assignments, purpose);
  return written.map((endings, index) =>
    endings.map((ending) => posed(writer.task, ending, at(heads, index) + ending.text)),
  );
}

/** Attempts that go on from the start of a reply. That start joins the prompt, so it is not trained on. */
export async function attemptFrom(
  writer: Writer,
  adapter: AdapterName,
  starts: readonly { readonly problem: string; readonly head: string }[],
  count: number,
  purpose: string,
): Promise<Attempt[][]> {
  const { task } = writer;
  const assignments = starts.map(({ problem, head }) =>
    goOn(writer, task.prompt(problem), head, task.maxReplyTokens(problem), count),
  );
  const written = await write(writer, adapter, assignments, purpose);
  return starts.map(({ problem, head }, index) =>
    at(written, index).map((ending) => ({ ...ending, answer: task.answerOf(problem, head + ending.text) })),
  );
}
