/**
 * A reward model: a linear head on the frozen base. It reads the base's last hidden state when that is about to score
 * the reply, and how often the reply has each token. So it can learn a taste for words from a dozen choices.
 */
import { z } from 'zod';
import { at } from '../../../graph/arrays.ts';
import { difference, fitHead, outputOf, type Sparse } from '../../../learn/linear-head.ts';
import { sigmoid } from '../../../learn/preference-loss.ts';
import { mean, total } from '../../../learn/statistics.ts';
import { type Episode, exchange } from '../../../model/episode.ts';
import type { Judging } from '../../../model/judging.ts';
import type { Sampler } from '../../recipe.ts';
import type { Group } from '../../rollout.ts';
import { type Reply, repliesIn, withJudgments } from './consult.ts';

/** A hidden state is scaled to this length, which is about that of a short reply's counts. */
const HIDDEN_LENGTH = 4;
const RIDGE = 0.03;

export const sparseSchema = z.array(z.tuple([z.number(), z.number()]).readonly()).readonly();

export const rewardModelSchema = z.object({
  /** For each labelled pair, the chosen reply's features less the rejected one's. */
  examples: z.array(sparseSchema),
  head: sparseSchema,
  /** The mean output on the replies that it last learnt from, which is taken for a reward of 0. */
  baseline: z.number(),
});
export type RewardModel = z.infer<typeof rewardModelSchema>;
export const BLANK_MODEL: RewardModel = { examples: [], head: [], baseline: 0 };

/** The base's state before each episode's last token. Its indices are negative, and so are no token's. */
export async function lastStates({ policy }: Sampler, episodes: readonly Episode[]): Promise<Sparse[]> {
  const scores = episodes.length > 0 ? await policy.score(null, episodes, ['hidden', 'logp']) : [];
  return scores.map(({ hidden, logp }) => {
    const state = [...hidden.subarray(-hidden.length / logp.length)];
    const scale = HIDDEN_LENGTH / Math.sqrt(total(state.map((value) => value * value)));
    return state.map((value, index) => [-1 - index, value * scale + 0]);
  });
}

export type Text = Pick<Reply, 'problem' | 'reply'>;

export async function featuresOf(
  sampler: Sampler,
  { score }: Judging,
  texts: readonly Text[],
): Promise<Sparse[]> {
  const { tokenizer } = sampler;
  const states = await lastStates(
    sampler,
    texts.map(({ problem, reply }) => exchange(tokenizer.encode(score(problem, reply).prompt), [0])),
  );
  return texts.map(({ reply }, index) => [
    ...at(states, index),
    ...tokenizer.encodeContinuation(` ${reply}`).map((token) => [token, 1] as const),
  ]);
}

/** The model after it has also learnt these pairs of features, each with the chosen one first. */
export function refitted(
  model: RewardModel,
  pairs: readonly (readonly [Sparse, Sparse])[],
  most = Number.POSITIVE_INFINITY,
): RewardModel {
  if (pairs.length === 0) return model;
  const examples = [
    ...model.examples,
    ...pairs.map(([chosen, rejected]) => difference(chosen, rejected)),
  ].slice(-most);
  const head = fitHead(examples, RIDGE);
  return { examples, head, baseline: mean(pairs.flat().map(outputOf(head))) };
}

export async function pairFeatures(
  sampler: Sampler,
  judging: Judging,
  pairs: readonly (readonly [Text, Text])[],
): Promise<[Sparse, Sparse][]> {
  const features = await featuresOf(sampler, judging, pairs.flat());
  return pairs.map((_, index) => [at(features, 2 * index), at(features, 2 * index + 1)]);
}

/** The features of every well-formed attempt, by its id. */
export async function attemptFeatures(
  sampler: Sampler,
  judging: Judging,
  groups: readonly Group[],
): Promise<Map<string, Sparse>> {
  const replies = repliesIn(groups);
  const features = await featuresOf(sampler, judging, replies);
  return new Map(replies.map(({ parentId }, index) => [parentId, at(features, index)]));
}

/** The chart shows σ(reward): the chance, in the model's view, that the reply beats one of those that it last learnt from. */
export function paidByModel(
  groups: readonly Group[],
  { head, baseline }: RewardModel,
  features: ReadonlyMap<string, Sparse>,
): Group[] {
  const output = outputOf(head);
  const rewardOf = (id: string): number => output(features.get(id) ?? []) - baseline;
  return withJudgments(
    groups,
    ({ id }) => ({ terms: [{ name: 'reward model', value: rewardOf(id) }], judged: sigmoid(rewardOf(id)) }),
    // The rewards have no floor, so a reply that never ends must be put below the rest of its group.
    ({ attempts }) => {
      const others = attempts.filter(({ id }) => features.has(id)).map(({ id }) => rewardOf(id));
      return { terms: [{ name: 'malformed', value: Math.min(0, ...others) - 1 }], judged: 0 };
    },
  );
}
