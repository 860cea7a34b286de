import { at } from '../../graph/arrays.ts';
import { bleuDistances, clusterShares } from '../repetition.ts';
import { rewardOf, uncertaintyReward, uncertaintyRewardAsCoded } from '../rewards.ts';
import { passAtK } from '../statistics.ts';
import { majorityVote, objectionTo } from '../votes.ts';
import type { Checker, Checkers } from './checker.ts';

function wordDistances(questions: readonly string[]): number[][] {
  return bleuDistances(questions.map((question) => question.match(/\S+/g) ?? []));
}

function challengerReward(reward: typeof uncertaintyReward): Checker {
  return {
    compute({ questions, shares }: { questions: string[]; shares: (number | null)[] }) {
      const crowding = clusterShares(wordDistances(questions));
      return { rewards: shares.map((share, index) => rewardOf(reward(share, at(crowding, index), 1))) };
    },
  };
}

export const REWARDS: Checkers = {
  rzero_vote_and_band: {
    compute({ answers }: { answers: (string | null)[] }) {
      const vote = majorityVote(answers);
      return { ...vote, kept: objectionTo(vote, { minShare: 0.3, maxShare: 0.8, minLead: 0 }) === null };
    },
  },
  rzero_bleu_clusters: {
    compute({ questions }: { questions: string[] }) {
      const distance = wordDistances(questions);
      return { distance, cluster_share: clusterShares(distance) };
    },
  },
  rzero_challenger_reward_code: challengerReward(uncertaintyRewardAsCoded),
  rzero_challenger_reward_paper: challengerReward(uncertaintyReward),
  pass_at_k: { compute: ({ n, c, k }: Record<'n' | 'c' | 'k', number>) => ({ value: passAtK(n, c, k) }) },
};
