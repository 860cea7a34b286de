import type { Policy } from '../model/policy.ts';

/** The verbs alone, with every sampled token counted, so that no recipe can under-report its cost. */
export function meteredPolicy(policy: Policy, spent: { tokens: number }): Policy {
  return {
    async sample(adapter, requests, options) {
      const completions = await policy.sample(adapter, requests, options);
      for (const { tokens } of completions) spent.tokens += tokens.length;
      return completions;
    },
    score: policy.score.bind(policy),
    update: policy.update.bind(policy),
    create: policy.create.bind(policy),
    copy: policy.copy.bind(policy),
    remove: policy.remove.bind(policy),
    blend: policy.blend.bind(policy),
    perturb: policy.perturb.bind(policy),
  };
}
