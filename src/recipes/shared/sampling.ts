/** The first half of a step: problems are proposed, and the solver attempts them. */
import { at, chunks, range } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { exchange } from '../../model/episode.ts';
import { challengeOf, type Questioner } from '../../model/format.ts';
import type { AdapterName } from '../../model/policy.ts';
import { isHeldOut, trainingProblem } from '../../tasks/split.ts';
import { isRight, type VerifiedTask } from '../../tasks/task.ts';
import { CHALLENGER, type Context, type Sampler, SOLVER } from '../recipe.ts';
import type { Attempt, Group, PhaseReport, Rollout } from '../rollout.ts';
import { play } from './episodes.ts';
import type { ChallengerSettings, PracticeSettings, SolverSettings } from './hyperparameters.ts';

export interface Request {
  readonly prompt: string;
  readonly maxTokens: number;
  readonly count: number;
}

interface Sampling {
  readonly role: string;
  /** Keys the draws, so it must differ between calls in one step. */
  readonly purpose: string;
  readonly temperature?: number;
}

/** `count` completions of each prompt, by an adapter or, if that is null, by the frozen base. */
export async function complete(
  { format, tokenizer, policy, key }: Sampler<unknown>,
  adapter: AdapterName,
  requests: readonly Request[],
  { role, purpose, temperature = 1 }: Sampling,
): Promise<Rollout[][]> {
  const prompts = requests.map(({ prompt }) => tokenizer.encode(prompt));
  const batch = requests.flatMap(({ maxTokens, count }, row) =>
    range(count).map((column) => ({ prompt: at(prompts, row), maxTokens, key: key(purpose, row, column) })),
  );
  const sampled = await policy.sample(adapter, batch, {
    stop: tokenizer.encodeContinuation(format.stop),
    temperature,
  });
  const call = key(purpose).toString(36);
  let next = 0;
  return requests.map(({ prompt, count }, row) => {
    // Most completions repeat another of the same prompt. They share its arrays, which keeps a step small.
    const distinct = new Map<string, Pick<Rollout, 'completion' | 'episode' | 'logp' | 'entropy'>>();
    return range(count).map((column) => {
      const { tokens, logp, entropy } = at(sampled, next++);
      const spelling = tokens.join();
      const content = distinct.get(spelling) ?? {
        completion: tokenizer.decode(tokens),
        episode: exchange(at(prompts, row), tokens),
        logp,
        entropy,
      };
      distinct.set(spelling, content);
      return { id: `${call}.${row}.${column}`, role, parentId: null, prompt, ...content };
    });
  });
}

/** Problems from the task's generator, all levels alike. None is held out. */
export function uniformProblems({ task, key }: Sampler, count: number): Group[] {
  return range(count).map((index) => {
    const random = new Random(key('uniform', index));
    return { problem: trainingProblem(task, random.pick(task.levels), random), attempts: [] };
  });
}

/** Every problem that a model writes comes through here, so that a held-out one is always marked. */
export function readProposal(
  { task, format }: Sampler,
  proposal: Rollout,
  text = proposal.completion,
): Group {
  const problem = challengeOf(format).read(text);
  const heldOut = problem !== null && isHeldOut(task, problem);
  return { problem, proposal, attempts: [], ...(heldOut && { heldOut }) };
}

/** `count` questions in all, `each` about every picture. Those about one picture lie side by side. */
async function askAboutPictures(
  sampler: Sampler,
  { prompt, maxTokens, read }: Questioner,
  author: AdapterName,
  count: number,
  each: number,
): Promise<Group[]> {
  const requests = uniformProblems(sampler, Math.ceil(count / each)).map(({ problem }, row) => ({
    prompt: prompt(problem ?? ''),
    maxTokens,
    count: Math.min(each, count - row * each),
  }));
  const proposals = await complete(sampler, author, requests, { role: CHALLENGER, purpose: 'propose' });
  return proposals
    .flat()
    .map((proposal) => ({ problem: read(proposal.prompt, proposal.completion), proposal, attempts: [] }));
}

/**
 * The step's problems, from where the `source` setting says: the challenger, the frozen base, or the generator.
 * `challenger` is the adapter that plays that role: the solver's own, where one model plays both.
 */
export async function propose(
  context: Context<Pick<ChallengerSettings, 'source' | 'problems'>>,
  challenger = CHALLENGER,
  aboutEachPicture = 1,
): Promise<Group[]> {
  const { source, problems: count } = context.settings;
  if (source === 'uniform' || source === 'stratified') return uniformProblems(context, count);
  const author = source === 'challenger' ? challenger : null;
  const { questioner } = context.format;
  if (questioner) return askAboutPictures(context, questioner, author, count, aboutEachPicture);
  const { prompt, maxTokens } = challengeOf(context.format);
  const how = { role: CHALLENGER, purpose: 'propose' };
  const proposals = await complete(context, author, [{ prompt, maxTokens, count }], how);
  return proposals.flat().map((proposal) => readProposal(context, proposal));
}

/** Ends the phase `propose`. A method that extends the recipe may change the problems here. */
export function* submitProblems(
  { intercept }: Context<unknown>,
  proposed: readonly Group[],
): Generator<PhaseReport, readonly Group[]> {
  const groups = intercept?.proposed?.(proposed) ?? proposed;
  yield { phase: 'propose', groups };
  return groups;
}

/** `count` attempts at each problem, with their answers read out. */
export async function attempt(
  sampler: Sampler,
  adapter: AdapterName,
  problems: readonly string[],
  count: number,
  purpose: string,
  temperature = 1,
): Promise<Attempt[][]> {
  const { task, format } = sampler;
  const how = { role: SOLVER, purpose, temperature };
  let rollouts: Rollout[][];
  if (task.kind === 'episode') {
    const environments = problems.flatMap((problem) => range(count).map(() => task.environment(problem)));
    const played = await play(sampler, environments, { ...how, adapterOf: () => adapter });
    rollouts = chunks(
      played.map((episode) => at(episode.rollouts, -1)),
      count,
    );
  } else {
    const requests = problems.map((each) => ({
      prompt: format.prompt(each),
      maxTokens: format.maxTokens(each),
      count,
    }));
    rollouts = await complete(sampler, adapter, requests, how);
  }
  return problems.map((problem, row) =>
    at(rollouts, row).map((each) => ({ ...each, answer: format.answerOf(problem, each.completion) })),
  );
}

/** Whether a problem is fit to attempt: well formed, and neither held out nor skipped. */
export const isOpen = (group: Group): group is Group & { readonly problem: string } =>
  group.problem !== null && !group.heldOut && !group.skipped;

/** Gives each open problem a group of `groupSize` attempts by the solver. */
export async function solve(
  context: Context<Pick<SolverSettings, 'groupSize'>>,
  groups: readonly Group[],
  {
    adapter = SOLVER as AdapterName,
    purpose = 'solve',
    count = context.settings.groupSize,
    temperature = 1,
  } = {},
): Promise<Group[]> {
  const problems = groups.filter(isOpen).map(({ problem }) => problem);
  const attempts = await attempt(context, adapter, problems, count, purpose, temperature);
  let next = 0;
  return groups.map((group) => {
    if (!isOpen(group)) return group;
    const parentId = group.proposal?.id ?? null;
    return { ...group, attempts: at(attempts, next++).map((each) => ({ ...each, parentId })) };
  });
}

/** The phases `propose` and `solve`, as they usually go. Problems come from the generator, unless others are given. */
export async function* rollOut(
  context: Context<Pick<PracticeSettings, 'problems' | 'groupSize'>>,
  proposed: readonly Group[] = uniformProblems(context, context.settings.problems),
  how?: Parameters<typeof solve>[2],
): AsyncGenerator<PhaseReport, Group[]> {
  const groups = await solve(context, yield* submitProblems(context, proposed), how);
  yield { phase: 'solve', groups };
  return groups;
}

/** Rewards each attempt: 1 for a right answer and 0 for any other, unless the task has a reward of its own. */
export function verify(task: VerifiedTask, group: Group): Group {
  const { problem } = group;
  if (problem === null) return group;
  const attempts = group.attempts.map((each) => ({
    ...each,
    terms: task.reward?.(problem, each) ?? [
      { name: 'correct', value: Number(isRight(task, problem, each.answer)) },
    ],
  }));
  return { ...group, attempts };
}
