/** Looking at an adapter. Nothing here changes one that lasts, and no draw here shares a key with training. */

import { portableExp } from '../graph/portable-math.ts';
import { keyOf } from '../graph/random.ts';
import { total } from '../learn/statistics.ts';
import { exchange } from '../model/episode.ts';
import type { Model } from '../model/format.ts';
import type { AdapterName, Policy } from '../model/policy.ts';
import { type Agent, INNER, type Recipe, type Sampler, SOLVER } from '../recipes/recipe.ts';
import type { Attempt, Group } from '../recipes/rollout.ts';
import type { SettingValues } from '../recipes/settings.ts';
import type { Task } from '../tasks/task.ts';
import { gameEvaluator } from './game-evaluation.ts';
import { problemEvaluator } from './problem-evaluation.ts';
import type { StepRecord } from './record.ts';

/** The likeliest completion for a problem. In a game, `correct` says whether the move is legal. */
export interface Prediction extends Attempt {
  readonly problem: string;
  /** If the problem has a picture and was typed: for each patch and pixel, how much the answer rests on it. */
  readonly looked?: readonly (readonly number[])[];
  /** In a game, the chance of each legal move, by its name. */
  readonly chances?: Readonly<Record<string, number>>;
}

/** All of a run that knows the truth. Problems have one kind, and games another. */
export interface Evaluator {
  /** The held-out problems. A game holds nothing out. */
  readonly problems: readonly string[];
  /** The task's headline, and what goes with it. `isSampled` adds the slower measurements. */
  measure(adapter: AdapterName, isSampled: boolean): Promise<Pick<StepRecord, 'metrics' | 'accuracyByLevel'>>;
  predict(adapter: AdapterName, problems: readonly string[]): Promise<Prediction[]>;
  /** For each problem, the share of many sampled attempts that are right. A game has no such thing. */
  solveRates?(adapter: AdapterName, problems: readonly string[]): Promise<number[]>;
  /** Marks each answer as really right or wrong, where that is known. */
  withTruth(groups: readonly Group[]): readonly Group[];
  /** What follows from a step's groups, once they have been marked. */
  summarise(groups: readonly Group[]): Pick<StepRecord, 'metrics' | 'levels'>;
}

/** Its draws are the same at every step and for every seed, so that a change in the score is a change in the model. */
export function observerOf(
  { format, tokenizer }: Pick<Model, 'format' | 'tokenizer'>,
  policy: Policy,
): Omit<Sampler, 'task'> {
  const refuse = (): Promise<never> => Promise.reject(new Error('Evaluation may not change an adapter'));
  const isInner = (adapter: string): boolean => adapter.startsWith(INNER);
  return {
    format,
    tokenizer,
    key: (...purpose) => keyOf('evaluation', ...purpose),
    policy: {
      sample: (...request) => policy.sample(...request),
      score: (...request) => policy.score(...request),
      update: (adapter, ...rest) => (isInner(adapter) ? policy.update(adapter, ...rest) : refuse()),
      create: (adapter, key) => (isInner(adapter) ? policy.create(adapter, key) : refuse()),
      copy: refuse,
      remove: (adapter) => (isInner(adapter) ? policy.remove(adapter) : refuse()),
      blend: refuse,
      perturb: refuse,
    },
  };
}

/**
 * A recipe's agent, whose draws are the same at every step but not for every seed. For one that searches and never
 * trains they are all the luck there is, and without them five seeds would be one result counted five times.
 */
export function agentOf(
  recipe: Recipe,
  state: unknown,
  settings: SettingValues & { readonly seed: number },
): Agent | undefined {
  const agent = recipe.agent?.(state, settings);
  return (
    agent &&
    ((sampler, sitting) =>
      agent({ ...sampler, key: (...purpose) => sampler.key(settings.seed, ...purpose) }, sitting))
  );
}

/** `agent` gives the solver as it now answers, where that takes more than its adapter. */
export function evaluatorFor(
  task: Task,
  observer: Omit<Sampler, 'task'>,
  agent?: () => Agent | undefined,
): Evaluator {
  return task.kind === 'game'
    ? gameEvaluator({ ...observer, task })
    : problemEvaluator({ ...observer, task }, agent);
}

/** The solver's chance of each of the model's probes. */
export async function probeChances({ tokenizer, probes }: Model, policy: Policy): Promise<number[]> {
  const episodes = probes.map(({ prompt, target }) =>
    exchange(tokenizer.encode(prompt), tokenizer.encodeContinuation(target)),
  );
  const scores = await policy.score(SOLVER, episodes, ['logp']);
  return scores.map(({ logp }) => Math.round(1000 * portableExp(total([...logp]))) / 1000);
}
