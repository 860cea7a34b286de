/** Mending a program in several rounds, with the earlier patches in the prompt. */
import { at, chunks, range } from '../../graph/arrays.ts';
import { editsIn } from '../../tasks/agents/repair/program.ts';
import { PATCH_TOKENS, repairPrompt, type Tried } from '../../tasks/agents/repair/repair.ts';
import { type Agent, type Sampler, SOLVER } from '../recipe.ts';
import type { Attempt } from '../rollout.ts';
import { wholeSetting } from '../settings.ts';
import { complete } from './sampling.ts';

export const roundSettings = {
  rounds: wholeSetting(1, 8, {
    title: 'Most rounds',
    description:
      'How often it may go over one problem. The base was pretrained on up to three earlier patches.',
  }),
};

export interface Round {
  readonly problem: string;
  readonly history: readonly Tried[];
}

/** An attempt's edits, each with the mark that `markOf` gives it. A malformed attempt has none. */
export const triedIn = ({ answer }: Attempt, markOf: (index: number) => Tried[1]): Tried[] =>
  (editsIn(answer ?? '') ?? []).map((edit, index) => [edit, markOf(index)]);

export async function patchAfter(
  sampler: Sampler,
  rounds: readonly Round[],
  count: number,
  purpose: string,
  temperature = 1,
): Promise<Attempt[][]> {
  const requests = rounds.map(({ problem, history }) => ({
    prompt: repairPrompt(problem, history),
    maxTokens: PATCH_TOKENS,
    count,
  }));
  const rollouts = await complete(sampler, SOLVER, requests, { role: SOLVER, purpose, temperature });
  return rounds.map(({ problem }, row) =>
    at(rollouts, row).map((each) => ({ ...each, answer: sampler.format.answerOf(problem, each.completion) })),
  );
}

/** An agent, from a way to make one attempt at each problem. */
export function oneByOne(
  answer: (
    sampler: Sampler,
    problems: readonly string[],
    purpose: string,
    temperature: number,
  ) => Promise<Attempt[]>,
): Agent {
  return async (sampler, { problems, count, purpose, temperature }) => {
    const repeated = problems.flatMap((problem) => range(count).map(() => problem));
    return chunks(await answer(sampler, repeated, purpose, temperature), count);
  };
}
