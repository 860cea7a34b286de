/** What the recipes about scenes share: a second role that follows an attempt. */
import { at } from '../../graph/arrays.ts';
import type { AdapterName } from '../../model/policy.ts';
import type { Sampler } from '../recipe.ts';
import { type Attempt, type Group, withRelated } from '../rollout.ts';
import { complete, type Request } from '../shared/sampling.ts';

/** Samples what `requestsFor` asks of each attempt, in one call, and adds it to the group as that attempt's children. */
export async function followUp(
  sampler: Sampler,
  groups: readonly Group[],
  adapter: AdapterName,
  role: string,
  requestsFor: (attempt: Attempt, problem: string) => Request[],
): Promise<Group[]> {
  const asked = groups.flatMap(({ attempts, problem }, row) =>
    attempts.flatMap((each) =>
      requestsFor(each, problem ?? '').map((request) => ({ ...request, row, parentId: each.id })),
    ),
  );
  const written = asked.length > 0 ? await complete(sampler, adapter, asked, { role, purpose: role }) : [];
  return groups.map((group, index) =>
    withRelated(
      group,
      asked.flatMap(({ row, parentId }, request) =>
        row === index ? at(written, request).map((each) => ({ ...each, parentId })) : [],
      ),
    ),
  );
}

export const GENERATOR_DRAWS = "Our scene generator stands in for the authors'";
