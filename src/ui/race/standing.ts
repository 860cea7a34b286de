/** How the race stands, in figures and in a sentence. */
import type { StepRecord } from '../../run/record.ts';
import { measured, type Point } from '../charts/series.ts';
import { compact, percent } from '../components/format.ts';
import type { Look } from '../pictures/picture.ts';
import { isFinished, type PageState } from '../state/store.ts';

type Race = Pick<PageState, 'experiment' | 'history' | 'rival'>;

const SOURCES: Readonly<Record<string, string>> = {
  frozen: 'a frozen challenger',
  blind: 'blind edits',
  stratified: 'the expert',
};

export const runnerOf = ({ experiment }: Race): string =>
  SOURCES[String(experiment.settings.source)] ?? 'self-play';

/** Until its first step, plain practice is the same base. */
export const rivalHistory = ({ history, rival }: Race): readonly StepRecord[] => rival ?? history.slice(0, 1);

/**
 * The run's latest evaluation, and the rival's first at as many tokens or more, so that a gap is never owed to
 * spending more. While the rival is catching up, the run's is an earlier one.
 */
export function standingOf(race: Race): { own: Point; rival: Point } | undefined {
  const rivals = measured(rivalHistory(race), 'eval/greedy');
  const isOver = isFinished(race) && isFinished({ ...race, history: rivalHistory(race) });
  for (const own of measured(race.history, 'eval/greedy').toReversed()) {
    const rival = isOver ? rivals.at(-1) : rivals.find(({ tokens = 0 }) => tokens >= (own.tokens ?? 0));
    if (rival) return { own, rival };
  }
  return undefined;
}

export function narrateRace(race: Race, { blindSpot = 'a test of every level' }: Look): string | undefined {
  const standing = standingOf(race);
  if (!standing) return undefined;
  const { own, rival } = standing;
  // The usual sentence tells an imported start from the base, and says what was not measured.
  if (own.step === 0 && ('adapter' in race.experiment.settings || isFinished(race))) return undefined;
  if (own.step === 0) {
    const [ordinary] = measured(race.history, 'eval/ordinary');
    const known = ordinary
      ? `${percent(ordinary.value)} of ordinary problems right, but ${percent(own.value)} on ${blindSpot}`
      : `${percent(own.value)} of the held-out problems right`;
    return `The base model gets ${known}. ${race.history.length > 1 ? 'The race is on.' : `Press Play to race ${runnerOf(race)} against plain practice.`}`;
  }
  const opening = isFinished(race) && own.step === race.history.length - 1 ? 'Finished: after' : 'After';
  return `${opening} ${compact(own.tokens ?? 0)} tokens each, ${runnerOf(race)} is at ${percent(own.value)} and plain practice at ${percent(rival.value)}.`;
}
