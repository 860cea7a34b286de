/** A challenger that works in the workshop first, and then orders what it made. */
import { at, range } from '../../graph/arrays.ts';
import type { AdapterName } from '../../model/policy.ts';
import { expanded, textOf } from '../../tasks/agents/workshop/bench.ts';
import { commissionIn, explorerRules } from '../../tasks/agents/workshop/roles.ts';
import { stepsThatWorked } from '../../tasks/agents/workshop/workshop.ts';
import { callsIn, environmentOf } from '../../tasks/agents/world.ts';
import { isHeldOut } from '../../tasks/split.ts';
import type { VerifiedTask } from '../../tasks/task.ts';
import { CHALLENGER, type Context, type Sampler } from '../recipe.ts';
import { annotated, type Group, type Rollout } from '../rollout.ts';
import { notesOf, playAlone } from './acting.ts';
import type { ChallengerSettings } from './hyperparameters.ts';
import { uniformProblems } from './sampling.ts';

/** Every order that a model writes comes through here, so that a held-out one is always marked. */
export function readOrder({ task }: Sampler, proposal: Rollout): Group {
  const problem = commissionIn(proposal.completion)?.problem ?? null;
  return {
    problem,
    proposal,
    attempts: [],
    ...(problem !== null && isHeldOut(task, problem) && { heldOut: true }),
  };
}

/** As `propose`. `toolsOf` gives each explorer any tools to build its order round. */
export async function explore(
  context: Context<Pick<ChallengerSettings, 'source' | 'problems'>>,
  challenger: string,
  toolsOf: (index: number) => readonly string[] = () => [],
): Promise<Group[]> {
  const { source, problems } = context.settings;
  if (source === 'uniform' || source === 'stratified') return uniformProblems(context, problems);
  const author: AdapterName = source === 'challenger' ? challenger : null;
  const kits = range(problems).map(toolsOf);
  const visits = kits.map((tools) => environmentOf(explorerRules(tools)));
  const proposals = await playAlone(context, author, visits, { role: CHALLENGER, purpose: 'propose' });
  return proposals.map((proposal, index) => {
    const tools = at(kits, index).join('; ');
    return readOrder(context, tools === '' ? proposal : annotated(proposal, { tools }));
  });
}

/** The explorer's own calls that worked, with any tool written out. */
export const solutionOf = (proposal: Rollout): string =>
  textOf(expanded(stepsThatWorked(callsIn(proposal.completion)), notesOf(proposal)) ?? []);

/** Skips an order that its author's own calls do not fill. */
export function backedOnly(task: VerifiedTask, group: Group): Group {
  const { problem, proposal } = group;
  if (problem === null || !proposal || task.isCorrect(problem, solutionOf(proposal))) return group;
  return { ...group, skipped: "its author's own solution does not fill it" };
}
