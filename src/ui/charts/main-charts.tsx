import { memo } from 'react';
import { CHALLENGER_COLOUR, INK, MUTED, SOLVER_COLOUR } from '../kit/colours.ts';
import { percent } from '../kit/format.ts';
import { usePaced } from '../kit/use-paced.ts';
import { averagingNote, type Charted, chartedOf, chartSpan } from './charted.ts';
import { Frontier } from './frontier.tsx';
import { LineFigure } from './line-figure.tsx';
import { overlays } from './overlays.ts';
import { measured, type Series, sampled, thinned, wilson } from './series.ts';

const MOST_ERROR_BARS = 40;
const REDRAW_MS = 400;

const OTHER_SCORES = { 'eval/sampled': 'sampled', 'eval/majority': 'majority vote', 'eval/pass@8': 'pass@8' };

/** Such as "sampled 38% → 52%", from the base to the latest measurement. */
function otherScores({ history }: Charted): string {
  const scores = Object.entries(OTHER_SCORES).flatMap(([metric, name]) => {
    const points = measured(history, metric);
    const ends = points.filter((_, index) => index === 0 || index === points.length - 1);
    return ends.length > 0 ? `${name} ${ends.map(({ value }) => percent(value)).join(' → ')}` : [];
  });
  return scores.length > 0 ? ` Also: ${scores.join(', ')}.` : '';
}

const Accuracy = memo((page: Charted) => {
  const count = page.facts?.heldOutProblems;
  const points = sampled(measured(page.history, 'eval/greedy'), MOST_ERROR_BARS).map((point) =>
    count ? { ...point, range: wilson(point.value, count) } : point,
  );
  const latest = points.at(-1)?.value;
  return (
    <LineFigure
      page={page}
      title="Held-out accuracy"
      headline={latest === undefined ? undefined : percent(latest, 1)}
      caption={`The solver's likeliest answers to ${count ?? 'some'} problems that nobody trains on, by step, with 95% intervals.${otherScores(page)}`}
      share
      base={points[0]?.value}
      series={[
        { label: 'this run', colour: SOLVER_COLOUR, points, ranges: 'bars' },
        ...overlays(page, 'eval/greedy'),
      ]}
    />
  );
});

const Rewards = memo((page: Charted) => {
  const { history } = page;
  const line = (metric: string, label: string, colour: string, dash?: string): Series => {
    return { label, colour, dash, points: thinned(history, metric, chartSpan(page)) };
  };
  // With a verifier the solver's reward is its accuracy, and a second line would only hide the first.
  const isRewardTruth = history.every(
    ({ metrics }) => metrics['solver/reward'] === metrics['solver/accuracy'],
  );
  const series = [
    line('solver/reward', 'solver', SOLVER_COLOUR),
    line('challenger/reward', 'challenger', CHALLENGER_COLOUR, '6 2'),
    ...(isRewardTruth ? [] : [line('solver/accuracy', 'true accuracy', INK, '2 2')]),
    line('solver/label_accuracy', 'label accuracy', MUTED, '8 3 2 3'),
  ].filter(({ points }) => points.length > 0);
  const caption =
    isRewardTruth && history.length > 1
      ? "What each player earns. Here the solver's reward is its true accuracy."
      : 'What each player earns, beside how often the attempts and their labels were really right.';
  return (
    <LineFigure
      page={page}
      title="Rewards"
      caption={caption + averagingNote(page)}
      share={false}
      series={series}
    />
  );
});

export function MainCharts() {
  const state = usePaced(REDRAW_MS);
  const page = chartedOf(state);
  const shows = (panel: string): boolean => state.view.panels.includes(panel);
  if (!['accuracy', 'rewards', 'frontier'].some(shows)) return null;
  return (
    <section className="main-charts" aria-labelledby="charts-title">
      <h2 id="charts-title" className="unseen">
        Progress
      </h2>
      {shows('accuracy') && <Accuracy {...page} />}
      {shows('rewards') && <Rewards {...page} />}
      {shows('frontier') && <Frontier experiment={page.experiment} history={page.history} />}
    </section>
  );
}
