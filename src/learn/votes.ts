/** Labels from agreement. A missing answer is null. */

export interface Vote {
  /** The commonest answer; a tie goes to the one seen first. Null if missing answers win, or nothing voted. */
  readonly label: string | null;
  /** The winner's share of the votes counted. */
  readonly share: number;
  /** Votes ahead of the runner-up. */
  readonly lead: number;
  /** Commonest first. */
  readonly tally: readonly { readonly answer: string | null; readonly votes: number }[];
}

/** Missing answers vote as one bloc. Methods that ignore them filter first. */
export function majorityVote(answers: readonly (string | null)[]): Vote {
  const counts = new Map<string | null, number>();
  for (const answer of answers) counts.set(answer, (counts.get(answer) ?? 0) + 1);
  const tally = [...counts].map(([answer, votes]) => ({ answer, votes })).sort((a, b) => b.votes - a.votes);
  const [winner, runnerUp] = tally;
  if (!winner) return { label: null, share: 0, lead: 0, tally };
  return {
    label: winner.answer,
    share: winner.votes / answers.length,
    lead: winner.votes - (runnerUp?.votes ?? 0),
    tally,
  };
}

export interface VoteFilter {
  /** Both inclusive. */
  readonly minShare: number;
  readonly maxShare: number;
  readonly minLead: number;
}

/** Why a vote is not fit to train on, or null if it is. */
export function objectionTo({ label, share, lead }: Vote, filter: VoteFilter): string | null {
  if (label === null) return 'most attempts gave no answer';
  if (share < filter.minShare) return 'the votes are too scattered';
  if (share > filter.maxShare) return 'the vote is too one-sided to teach anything';
  if (lead < filter.minLead) return 'the vote is too close';
  return null;
}
