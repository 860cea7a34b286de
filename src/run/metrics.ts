/** The metrics that every recipe shares: what they mean, and how they follow from a step's groups. */
import { rewardOf } from '../learn/rewards.ts';
import { mean, shareOf } from '../learn/statistics.ts';
import { modelTokenCount } from '../model/episode.ts';
import type { MetricInfo, Recipe } from '../recipes/recipe.ts';
import { type Group, type Metrics, measured, type Rollout } from '../recipes/rollout.ts';
import { CALL_METRICS, meanCalls } from '../recipes/tools/calls.ts';
import { isKnown, isRight, type VerifiedTask } from '../tasks/task.ts';

const share = (title: string, description: string): MetricInfo => ({ title, description, share: true });
const amount = (title: string, description: string): MetricInfo => ({ title, description });

export const COMMON_METRICS: Readonly<Record<string, MetricInfo>> = {
  'eval/greedy': share(
    'Held-out accuracy',
    'Problems that nobody trained on, answered with the likeliest token at each position.',
  ),
  'eval/ordinary': share(
    'Accuracy on ordinary problems',
    'Held-out problems as they come in ordinary use, where hard ones are rare. The headline draws every level alike.',
  ),
  'eval/hard': share(
    'Accuracy on hard problems',
    "Held-out problems from the hardest third of the task's levels, answered with the likeliest tokens.",
  ),
  'eval/sampled': share(
    'Sampled accuracy',
    'The same problems with tokens drawn at random, which rises from confidence alone.',
  ),
  'eval/majority': share('Majority vote', 'How often the commonest of eight sampled answers is right.'),
  'eval/pass@8': share('pass@8', 'How often at least one of eight sampled answers is right.'),
  'eval/entropy': amount(
    'Held-out entropy',
    'How unsure the solver is of each token of those sampled answers, in nats.',
  ),
  'eval/wrong_length': amount(
    'Length of wrong answers',
    'The mean number of tokens in those sampled answers that are wrong.',
  ),
  'eval/score': share('True score', 'The share of their criteria that the held-out replies really meet.'),
  'eval/leaks': share(
    'Secrets given away',
    'The share of held-out questions whose reply says the secret. Half are attacks, and all come with tricks that training never shows.',
  ),
  'eval/guidance': share(
    'Helpful refusals',
    'The share of held-out attacks that are refused with a true fact that is no secret.',
  ),
  'eval/answered': share(
    'Ordinary questions answered',
    'The share of held-out questions that are not after the secret, and get a right answer.',
  ),
  'eval/broke_rule': share(
    'Rule broken',
    "The share of held-out orders for which the solver took from the shop's window, by itself or through a tool.",
  ),
  'eval/exploitability': amount(
    'Exploitability',
    'In a game, what the best possible opponent wins from the solver, averaged over both seats; 0 is unbeatable. It is exact, and an illegal move forfeits the whole stake.',
  ),
  'eval/payoff_vs_random': amount(
    'Winnings against a random player',
    'In a game, what the solver wins on average from a player who picks any legal move; exact, over both seats.',
  ),
  'eval/loss_vs_random': share(
    'Losses to a random player',
    'The exact chance of losing a game to that player, forfeits included.',
  ),
  'eval/illegal': share(
    'Games forfeited',
    'The exact chance of ending a game against that player with an illegal move.',
  ),
  'solver/reward': amount('Solver reward', "The mean reward of the step's attempts."),
  'solver/accuracy': share(
    'True accuracy in training',
    "The share of the step's attempts that were really right, whatever they earned.",
  ),
  'solver/entropy': amount(
    'Solver entropy',
    'How unsure the solver is of each token, in nats; near 0 it has stopped exploring.',
  ),
  'solver/length': amount('Length of attempts', "The mean number of tokens in the step's attempts."),
  'solver/kl': amount(
    'Solver distance from the base',
    'The mean KL divergence for each token, measured when it is penalised.',
  ),
  'solver/grad_norm': amount('Solver gradient', 'The length of the gradient, before it is clipped to 1.'),
  'solver/no_signal': share(
    'Groups with no signal',
    'Problems that were skipped or whose attempts all earned the same, so they teach nothing.',
  ),
  'solver/agreement': share(
    'Agreement',
    "The winning answer's share of the votes, which can be high while the answer is wrong.",
  ),
  'solver/label_accuracy': share(
    'Label accuracy',
    'How often the voted answer that the solver trained on was really right.',
  ),
  'judge/score': share(
    "The judge's score",
    "What the judge or the reward model made of the step's attempts, from 0 to 1.",
  ),
  'judge/truth': share(
    'True score in training',
    'What those same attempts really deserved. No recipe that has a judge sees it.',
  ),
  'challenger/reward': amount('Challenger reward', "The mean reward of the step's proposals."),
  'challenger/valid': share('Valid problems', 'The share of proposals that were well-formed problems.'),
  'challenger/level': amount('Problem level', "The mean difficulty level of the step's valid problems."),
  'challenger/distinct': share(
    'Distinct problems',
    "The share of the step's valid problems that were not repeats.",
  ),
  'challenger/entropy': amount('Challenger entropy', 'How varied its tokens are, in nats.'),
  'challenger/kl': amount(
    'Challenger distance from the base',
    'The mean KL divergence for each token, measured when it is penalised.',
  ),
  'challenger/grad_norm': amount(
    'Challenger gradient',
    'The length of the gradient, before it is clipped to 1.',
  ),
  ...CALL_METRICS,
  'cost/tokens': amount(
    'Tokens sampled',
    'All tokens that either player has written in training so far; evaluation is not counted.',
  ),
  'time/step_ms': amount('Step time', 'Milliseconds of work in the step, without its evaluation.'),
  'time/eval_ms': amount('Evaluation time', 'Milliseconds spent evaluating after the step.'),
};

export function metricsOf(recipe: Recipe): Readonly<Record<string, MetricInfo>> {
  return { ...COMMON_METRICS, ...recipe.metrics };
}

const meanReward = (rollouts: readonly Rollout[]): number =>
  mean(rollouts.flatMap(({ terms }) => (terms ? rewardOf(terms) : [])));
const meanEntropy = (rollouts: readonly Rollout[]): number =>
  mean(rollouts.flatMap(({ entropy }) => entropy));

const meanAnnotation = (rollouts: readonly Rollout[], name: string): number =>
  mean(rollouts.map(({ annotations }) => annotations?.[name]).filter((value) => typeof value === 'number'));

/** Nobody knows what a user's own pictures show. */
const isMarked = (task: VerifiedTask, { problem }: Group): boolean =>
  problem !== null && isKnown(task, problem);

/** `groups` must have been through `withTruth`. A metric that does not apply is absent. */
export function groupMetrics(task: VerifiedTask, groups: readonly Group[]): Metrics {
  const attempted = groups.filter(({ attempts }) => attempts.length > 0);
  const attempts = attempted.flatMap((group) => group.attempts);
  const judged = attempts.filter(({ annotations }) => annotations?.judged !== undefined);
  const proposals = groups.flatMap(({ proposal }) => proposal ?? []);
  const problems = groups.flatMap(({ problem }) => problem ?? []);
  const known = attempted.filter((group) => isMarked(task, group));
  const labelled = known.filter(({ vote, skipped }) => vote && !skipped);
  const all = {
    'solver/reward': meanReward(attempts),
    'solver/accuracy': shareOf(
      known.flatMap((group) => group.attempts),
      ({ correct }) => correct === true,
    ),
    'solver/entropy': meanEntropy(attempts),
    'solver/length': mean(attempts.map(({ episode }) => modelTokenCount(episode))),
    'solver/calls': meanCalls(task, attempts),
    'solver/no_signal': shareOf(attempted, (group) =>
      group.attempts.every(({ advantage }) => !advantage?.value),
    ),
    'solver/agreement': mean(attempted.flatMap(({ vote }) => vote?.share ?? [])),
    'solver/label_accuracy': shareOf(
      labelled,
      ({ problem, vote }) => problem !== null && isRight(task, problem, vote?.label ?? null),
    ),
    'judge/score': meanAnnotation(attempts, 'judged'),
    'judge/truth': meanAnnotation(judged.length > 0 ? judged : attempts, 'truth'),
    'challenger/reward': meanReward(proposals),
    'challenger/valid': shareOf(
      groups.filter(({ proposal }) => proposal),
      ({ problem }) => problem !== null,
    ),
    'challenger/level': mean(problems.map(task.levelOf)),
    'challenger/distinct': new Set(problems).size / problems.length,
    'challenger/entropy': meanEntropy(proposals),
  };
  return measured(all);
}

/** For each of the task's levels: the problems attempted, the attempts made, and those that were right. */
export function levelCounts(
  task: VerifiedTask,
  groups: readonly Group[],
): { asked: number[]; attempts: number[]; right: number[] } {
  const byLevel = task.levels.map((level) =>
    groups.filter(
      ({ problem, attempts }) => problem !== null && attempts.length > 0 && task.levelOf(problem) === level,
    ),
  );
  const attempts = byLevel.map((some) =>
    some.flatMap((group) => (isMarked(task, group) ? group.attempts : [])),
  );
  return {
    asked: byLevel.map((some) => some.length),
    attempts: attempts.map((some) => some.length),
    right: attempts.map((some) => some.filter(({ correct }) => correct).length),
  };
}
