import { memo } from 'react';
import type { StepRecord } from '../../run/record.ts';
import type { Charted } from '../charts/charted.ts';
import { LineFigure } from '../charts/line-figure.tsx';
import { overlays } from '../charts/overlays.ts';
import { measured, type Series, sampled, wilson } from '../charts/series.ts';
import { MUTED, SOLVER_COLOUR } from '../components/colours.ts';
import { percent } from '../components/format.ts';
import { useLook } from '../pictures/index.ts';
import { rivalHistory, runnerOf, standingOf } from './standing.ts';

export const RaceChart = memo((page: Charted) => {
  const count = page.facts?.heldOutProblems;
  function lines(label: string, colour: string, history: readonly StepRecord[]): Series[] {
    const test = sampled(measured(history, 'eval/greedy')).map((point) =>
      count ? { ...point, range: wilson(point.value, count) } : point,
    );
    const ordinary = sampled(measured(history, 'eval/ordinary'));
    return [
      { label, colour, points: test, ranges: 'band' },
      ...(ordinary.length > 0
        ? [{ label: `${label}, ordinary`, colour, dash: '2 3', points: ordinary }]
        : []),
    ];
  }
  const series = [
    ...lines(runnerOf(page), SOLVER_COLOUR, page.history),
    ...lines('plain practice', MUTED, rivalHistory(page)),
  ];
  const standing = standingOf(page);
  const { blindSpot = 'a test of every level' } = useLook();
  const dotted = series.length > 2 ? ' Dotted: as many ordinary ones, where hard cases are rare.' : '';
  return (
    <LineFigure
      page={page}
      title="Held-out accuracy"
      headline={
        standing && (
          <>
            {percent(standing.own.value)}
            {standing.own.step > 0 && <span className="rival"> against {percent(standing.rival.value)}</span>}
          </>
        )
      }
      headlineStep={standing?.own.step}
      caption={`Solid: ${blindSpot}, ${count ?? 'some'} problems that nobody trains on, with 95% intervals.${dotted}`}
      share
      floor={0.4}
      series={[...series, ...overlays(page, 'eval/greedy')]}
    />
  );
});
