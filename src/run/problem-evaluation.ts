/** Accuracy on a task's held-out problems. */
import { at, chunks } from '../graph/arrays.ts';
import { mean, passAtK, shareOf } from '../learn/statistics.ts';
import { voteOfAnswered } from '../learn/votes.ts';
import { modelTokenCount } from '../model/episode.ts';
import type { AdapterName } from '../model/policy.ts';
import { type Agent, type Sampler, SOLVER } from '../recipes/recipe.ts';
import { type Attempt, type Metrics, measured } from '../recipes/rollout.ts';
import { withTruth } from '../recipes/shared/rewards.ts';
import { attempt } from '../recipes/shared/sampling.ts';
import { heldOutCalls } from '../recipes/tools/calls.ts';
import { evaluationSet } from '../tasks/split.ts';
import {
  isKnown,
  isRight,
  trueScore,
  type VerifiedTask,
  withoutLevels,
  withoutVerifier,
} from '../tasks/task.ts';
import type { Evaluator, Prediction } from './evaluation.ts';
import { groupMetrics, levelCounts } from './metrics.ts';

const SAMPLES = 8;
/** The attempts behind the solve rate of one problem. */
export const RATE_SAMPLES = 20;
/** Problems in one call, which bounds the memory of sampled evaluation. */
const AT_ONCE = 64;

function taskMeasures(task: VerifiedTask, answers: readonly Prediction[]): Metrics {
  const all = answers.map(
    ({ problem, answer, completion }): Metrics => ({
      ...(task.rubric && { 'eval/score': trueScore(task, problem, answer) }),
      // A reply that was cut short may still have said too much.
      ...task.measures?.(problem, answer ?? completion),
    }),
  );
  const names = new Set(all.flatMap(Object.keys));
  return Object.fromEntries([...names].map((name) => [name, mean(all.flatMap((each) => each[name] ?? []))]));
}

export function problemEvaluator(
  sampler: Sampler<VerifiedTask>,
  agentNow?: () => Agent | undefined,
): Evaluator {
  const { task } = sampler;
  const ordinary = task.ordinary && withoutLevels(task);
  const hardLevels = task.levels.length > 1 ? task.levels.slice(-Math.ceil(task.levels.length / 3)) : [];

  function sit(
    adapter: AdapterName,
    problems: readonly string[],
    count: number,
    purpose: string,
    temperature = 1,
  ): Promise<Attempt[][]> {
    const agent = adapter === SOLVER && agentNow?.();
    return agent
      ? agent({ ...sampler, task: withoutVerifier(task) }, { problems, count, purpose, temperature })
      : attempt(sampler, adapter, problems, count, purpose, temperature);
  }

  async function predict(adapter: AdapterName, problems: readonly string[]): Promise<Prediction[]> {
    const attempts = (await sit(adapter, problems, 1, 'greedy', 0)).flat();
    return problems.map((problem, index) => {
      const each = at(attempts, index);
      return {
        ...each,
        problem,
        ...(isKnown(task, problem) && { correct: isRight(task, problem, each.answer) }),
      };
    });
  }

  async function sampled(adapter: AdapterName): Promise<Metrics> {
    const results: { right: number; voteIsRight: boolean }[] = [];
    const [entropies, wrongLengths]: [number[], number[]] = [[], []];
    for (const [index, problems] of chunks(evaluationSet(task), AT_ONCE).entries()) {
      const groups = await sit(adapter, problems, SAMPLES, `sampled ${index}`);
      for (const [row, problem] of problems.entries()) {
        const attempts = at(groups, row);
        const wrong = attempts.filter(({ answer }) => !isRight(task, problem, answer));
        const { label } = voteOfAnswered(attempts.map(({ answer }) => answer));
        results.push({ right: SAMPLES - wrong.length, voteIsRight: isRight(task, problem, label) });
        entropies.push(...attempts.flatMap(({ entropy }) => entropy));
        wrongLengths.push(...wrong.map(({ episode }) => modelTokenCount(episode)));
      }
    }
    return {
      'eval/sampled': mean(results.map(({ right }) => right / SAMPLES)),
      'eval/majority': shareOf(results, ({ voteIsRight }) => voteIsRight),
      [`eval/pass@${SAMPLES}`]: mean(results.map(({ right }) => passAtK(SAMPLES, right, SAMPLES))),
      ...measured({ 'eval/entropy': mean(entropies), 'eval/wrong_length': mean(wrongLengths) }),
    };
  }

  return {
    // Drawn on first use, since answering a user's own problems never needs them.
    get problems() {
      return evaluationSet(task);
    },
    predict,
    async solveRates(adapter, problems) {
      const groups = await sit(adapter, problems, RATE_SAMPLES, 'rates');
      return problems.map((problem, row) =>
        shareOf(at(groups, row), ({ answer }) => isRight(task, problem, answer)),
      );
    },
    async measure(adapter, isSampled) {
      const answers = await predict(adapter, evaluationSet(task));
      const accuracy = (some: readonly Prediction[]): number =>
        shareOf(some, ({ correct }) => correct === true);
      const ofLevel = (level: number): Prediction[] =>
        answers.filter(({ problem }) => task.levelOf(problem) === level);
      const usual = ordinary && {
        'eval/ordinary': accuracy(await predict(adapter, evaluationSet(ordinary))),
      };
      const hard = measured({ 'eval/hard': accuracy(hardLevels.flatMap(ofLevel)) });
      const more = {
        ...usual,
        ...hard,
        ...taskMeasures(task, answers),
        ...heldOutCalls(task, answers),
        ...(isSampled && (await sampled(adapter))),
      };
      return {
        metrics: { 'eval/greedy': accuracy(answers), ...more },
        accuracyByLevel: task.levels.map((level) => accuracy(ofLevel(level))),
      };
    },
    withTruth: (groups) => (task.unlabelled ? groups : groups.map((group) => withTruth(task, group))),
    summarise(groups) {
      const metrics = groupMetrics(task, groups);
      if (!task.unlabelled) return { metrics, levels: levelCounts(task, groups) };
      return {
        metrics: Object.fromEntries(Object.entries(metrics).filter(([name]) => !name.endsWith('accuracy'))),
      };
    },
  };
}
