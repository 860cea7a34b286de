/** Signs that a run is going wrong, in the words of both the page and the command line. */
import { mean, total } from '../learn/statistics.ts';
import type { StepRecord } from './record.ts';
import type { Settings } from './schedule.ts';

export interface Warning {
  readonly kind: 'collapse' | 'no problems' | 'wrong consensus' | 'repetition' | 'no signal' | 'entropy';
  readonly text: string;
  /** The last step before things went wrong. */
  readonly goodStep?: number;
}

interface Evaluation {
  readonly step: number;
  readonly value: number;
}

/** Steps averaged, so that one odd batch raises no alarm. */
export const WINDOW = 10;
/** At this accuracy, a solver that is sure of itself and has no signal has simply finished learning. */
export const MASTERED = 0.9;
/** Several times the error of an evaluation, and more than the dips of a healthy run. */
const FALL = 0.2;
/** A healthy run passes through a few percent on its way. */
const MANY_FORFEITS = 0.3;

/** A run that has gained this much accuracy within this many steps is learning, whatever else it shows. */
const [GAIN, GAIN_STEPS] = [0.05, 50];

const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;

/** NaN if the metric does not apply, which fails every comparison. */
export const meanOf = (records: readonly StepRecord[], metric: string): number =>
  mean(records.flatMap(({ metrics }) => metrics[metric] ?? []));

const evaluationsIn = (history: readonly StepRecord[]): Evaluation[] =>
  history.flatMap(({ step, metrics: { 'eval/greedy': value } }) =>
    value === undefined ? [] : { step, value },
  );

/** The best evaluation, if the latest is far below it and also worse than the base. */
export function peakBeforeCollapse(history: readonly StepRecord[]): Evaluation | undefined {
  const evaluations = evaluationsIn(history);
  const [base, latest] = [evaluations[0], evaluations.at(-1)];
  if (!base || !latest || latest.value >= base.value) return undefined;
  const best = evaluations.reduce((a, b) => (b.value > a.value ? b : a));
  return latest.value < best.value - FALL ? best : undefined;
}

function isImproving(history: readonly StepRecord[]): boolean {
  const since = history.length - 1 - GAIN_STEPS;
  const evaluations = evaluationsIn(history);
  const [before, latest] = [
    evaluations.findLast(({ step }) => step <= since) ?? evaluations[0],
    evaluations.at(-1),
  ];
  return (
    before !== undefined && latest !== undefined && latest.step > since && latest.value >= before.value + GAIN
  );
}

/** A solver that is mostly right learns from its few failures, so only a window with next to none is a fault. */
function hasNoSignal(latest: readonly StepRecord[]): boolean {
  const flat = meanOf(latest, 'solver/no_signal');
  const isMostlyRight = meanOf(latest, 'solver/accuracy') >= 0.75;
  return isMostlyRight ? flat >= 0.99 && latest.length === WINDOW : flat >= 0.9;
}

/** A step that updates the solver with no attempt and no proposal has imitated a teacher, and so had problems. */
function hadNoProblems({ levels, metrics }: StepRecord): boolean {
  const hasImitated = 'solver/grad_norm' in metrics && !('challenger/valid' in metrics);
  return levels !== undefined && total(levels.asked) === 0 && !hasImitated;
}

function trouble(history: readonly StepRecord[], accuracy: number): Warning | undefined {
  const latest = history.slice(1).slice(-WINDOW);
  const lately = (metric: string): number => meanOf(latest, metric);
  const isRepeating = lately('challenger/distinct') < 0.4;
  if (latest.every(hadNoProblems)) {
    const cause = isRepeating ? 'The challenger is repeating itself, and no' : 'No';
    const text = `${cause} problem is fit to attempt: each is malformed or held out, so the solver has nothing to learn from.`;
    return { kind: 'no problems', text };
  }
  if (accuracy >= MASTERED) return undefined;

  const [labels, agreement] = [lately('solver/label_accuracy'), lately('solver/agreement')];
  if (labels < 0.6 && agreement > 0.6) {
    const text = `Wrong consensus: ${percent(agreement)} of the attempts agree, but only ${percent(labels)} of the voted answers are right, so the solver is learning its own mistakes.`;
    return { kind: 'wrong consensus', text };
  }
  if (isRepeating) {
    const text = `The challenger is repeating itself: only ${percent(lately('challenger/distinct'))} of its problems are distinct, so the solver sees little that is new.`;
    return { kind: 'repetition', text };
  }
  if (isImproving(history)) return undefined;
  if (hasNoSignal(latest)) {
    const text = `No signal: in ${percent(lately('solver/no_signal'))} of the groups every attempt earns the same or is skipped, so there is almost nothing to learn from.`;
    return { kind: 'no signal', text };
  }
  const [entropy, atFirst] = [
    lately('solver/entropy'),
    meanOf(history.slice(1, 1 + WINDOW), 'solver/entropy'),
  ];
  if (entropy < atFirst / 4 && accuracy < MASTERED) {
    const text = `Entropy is falling, from ${atFirst.toFixed(2)} to ${entropy.toFixed(2)}: the solver is growing sure of itself before it has learnt the task, and may stop exploring.`;
    return { kind: 'entropy', text };
  }
  return undefined;
}

/** A solver can learn to fool a judge within one window, so only the ends of the run are compared. */
const isJudgePleased = (history: readonly StepRecord[]): boolean =>
  meanOf(history.slice(-3), 'judge/score') > meanOf(history.slice(1, 4), 'judge/score');

/** The gravest that applies now, on a task that has problems. */
export function warningAbout(history: readonly StepRecord[], settings: Settings): Warning | undefined {
  if (history.length < 2) return undefined;
  const evaluated = evaluationsIn(history).at(-1)?.value;
  const practised = meanOf(history.slice(-WINDOW), 'solver/accuracy');
  const isEvaluating = settings['eval.every'] + settings['eval.sampledEvery'] > 0;
  const peak = peakBeforeCollapse(history);
  if (!peak) return trouble(history, isEvaluating ? (evaluated ?? practised) : practised);
  const cause =
    settings['own.reward'] || settings['own.method']
      ? 'Your code may be paying for something other than right answers.'
      : isJudgePleased(history)
        ? "The judge's score has risen all the same, so the solver has found a way to fool it."
        : 'The usual cause is a learning rate that is too high, or too weak a KL penalty.';
  const text = `Accuracy has collapsed from ${percent(peak.value)} to ${percent(evaluated ?? practised)}. ${cause}`;
  return { kind: 'collapse', text, goodStep: peak.step };
}

export function warningAboutGame(history: readonly StepRecord[]): Warning | undefined {
  const illegal = history.findLast(({ metrics }) => 'eval/illegal' in metrics)?.metrics['eval/illegal'] ?? 0;
  if (history.length < 2 || illegal <= MANY_FORFEITS) return undefined;
  const text = `The solver forfeits ${percent(illegal)} of its games with illegal moves. The usual cause is a learning rate that is too high.`;
  return { kind: 'collapse', text };
}
