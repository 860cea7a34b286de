/** What is happening, in a sentence, from the run's own numbers. */

import { total } from '../../learn/statistics.ts';
import type { Recipe } from '../../recipes/recipe.ts';
import { ACCURACY } from '../../run/headline.ts';
import type { StepRecord } from '../../run/record.ts';
import type { Settings } from '../../run/schedule.ts';
import type { Scene } from '../../run/turns.ts';
import { MASTERED, meanOf, WINDOW, warningAbout } from '../../run/warnings.ts';
import { rewardIn, rightCount } from '../arena/groups.ts';
import { BEST, bestText } from '../charts/best.ts';
import { NO_ACCURACY } from '../charts/charted.ts';
import { measured } from '../charts/series.ts';
import { counted, percent } from '../components/format.ts';
import { progressSentence } from './progress.ts';

export interface Narration {
  readonly text: string;
  readonly isWarning?: true;
  /** The last step before things went wrong. */
  readonly goodStep?: number;
}

/** What qualifies an evaluation's accuracy. */
function besideAccuracy(record: StepRecord | undefined): string {
  const { 'eval/without_memory': without, 'eval/broke_rule': broke } = record?.metrics ?? {};
  if (broke) return ` It breaks the rule on ${percent(broke)} of the problems.`;
  return without === undefined ? '' : ` With its memory emptied it gets ${percent(without)}.`;
}

/** For a run that searches for one best thing. Undefined until that has been measured. */
export function narrateBest(
  history: readonly StepRecord[],
  title: string,
  isFinished: boolean,
): string | undefined {
  const points = measured(history, BEST);
  const [first, latest, now] = [points[0], points.at(-1), history.length - 1];
  if (!first || !latest) return undefined;
  const name = `the ${title.toLowerCase()}`;
  if (now > 0) return progressSentence({ name, first, latest, now, isFinished, shown: bestText });
  return `At the start, ${name} scores ${bestText(first.value)}.${isFinished ? '' : ' Press Play, and watch it evolve.'}`;
}

type Method = Pick<Recipe, 'agent' | 'family'>;

export function narrateRun(
  history: readonly StepRecord[],
  settings: Settings,
  isFinished: boolean,
  method?: Method,
): Narration {
  const evaluations = measured(history, 'eval/greedy');
  const [first, latest] = [evaluations[0], evaluations.at(-1)];
  if (!first || !latest) {
    if (history.length === 0) return { text: '' };
    const isOff = settings['eval.every'] === 0 && settings['eval.sampledEvery'] === 0;
    if (isOff) return { text: 'Evaluation is switched off, so accuracy is not measured.' };
    return { text: 'data' in settings ? NO_ACCURACY : 'Accuracy has not been measured yet.' };
  }
  const now = history.length - 1;
  const bare = history[0]?.base?.['eval/greedy'];
  const ofBase = bare === undefined ? '' : ` The base model gets ${percent(bare)}.`;
  if (now === 0) {
    const untrained = method?.agent ? 'At the start, the solver' : 'The base model';
    const who = 'adapter' in settings ? 'At the start, with your adapter, the solver' : untrained;
    const invitation = isFinished ? '' : ' Press Play, and watch it teach itself the rest.';
    return {
      text: `${who} gets ${percent(first.value)} of the held-out problems right.${ofBase}${invitation}`,
    };
  }

  const warning = warningAbout(history, settings);
  if (warning?.goodStep !== undefined)
    return { text: warning.text, isWarning: true, goodStep: warning.goodStep };
  if (warning) {
    const end = latest.step === now ? `Finished at ${percent(latest.value)}.` : 'Finished.';
    return { text: isFinished ? `${end} ${warning.text}` : warning.text, isWarning: true };
  }
  const progress =
    progressSentence({ name: ACCURACY.name, first, latest, now, isFinished, shown: percent }) +
    ofBase +
    besideAccuracy(history[latest.step]);
  if (isFinished || besideAccuracy(history[latest.step])) return { text: progress };

  const frozen = ['solver', 'challenger'].filter((player) => settings[`${player}.frozen`] === true);
  if (frozen.length > 0)
    return {
      text: `${progress} The ${frozen.join(' and the ')} ${frozen.length > 1 ? 'are' : 'is'} frozen, and not learning.`,
    };
  const solved = meanOf(history.slice(-WINDOW), 'solver/accuracy');
  if (latest.value >= MASTERED && solved >= MASTERED)
    return { text: `${progress} Few problems still trouble the solver.` };
  return {
    text: Number.isNaN(solved)
      ? progress
      : `${progress} The solver gets ${percent(solved)} of its practice attempts right.`,
  };
}

/** A clause on one of the usual four phases. A recipe speaks for any other. */
export function narratePhase({ phase, groups }: Scene, settings: Settings): string | undefined {
  const attempts = groups.flatMap((group) => group.attempts);
  const attempted = groups.filter((group) => group.attempts.length > 0);
  switch (phase) {
    case 'propose': {
      const valid = groups.filter(({ problem }) => problem !== null).length;
      const edited = groups.filter(({ parent }) => parent !== undefined).length;
      if (edited > 0)
        return `${edited} of the ${counted(groups.length, 'problem')} are edits of earlier ones, and the rest are ordinary`;
      return groups.some(({ proposal }) => proposal)
        ? `the challenger wrote ${counted(groups.length, 'problem')}, of which ${valid} are well formed`
        : `${counted(groups.length, 'problem')} came from ${'data' in settings ? 'your file' : "the task's generator"}`;
    }
    case 'solve': {
      const isKnown = attempts.some(({ correct }) => correct !== undefined);
      const right = isKnown ? `, and ${total(groups.map(rightCount))} were right` : '';
      return `the solver made ${counted(attempts.length, 'attempt')} at ${counted(attempted.length, 'problem')}${right}`;
    }
    case 'score': {
      const mixed = attempted.filter((group) => new Set(group.attempts.map(rewardIn)).size > 1).length;
      return `on ${mixed} of the ${counted(attempted.length, 'problem')} some attempts earned more than others, and those are the ones that can teach`;
    }
    case 'update':
      return 'each player that is learning moved a little towards what earned it more than usual';
    default:
      return undefined;
  }
}
