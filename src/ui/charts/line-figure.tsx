import { type ReactNode, useMemo } from 'react';
import { tokensAt } from '../../run/schedule.ts';
import { MUTED } from '../components/colours.ts';
import type { Table } from '../components/data-table.tsx';
import { Figure } from '../components/figure.tsx';
import type { Key } from '../components/legend.tsx';
import { useOnScreen } from '../components/use-on-screen.ts';
import { stepToName } from './as-of.ts';
import { axisOf, type Charted, chartSpan, tokenSpan } from './charted.ts';
import { Plot, type PlotProps, rowsOf, valueText } from './plot.tsx';
import type { Point, Series } from './series.ts';

interface Props extends Pick<PlotProps, 'title' | 'series' | 'share' | 'floor' | 'base'> {
  readonly page: Charted;
  readonly caption: string;
  readonly headline?: ReactNode;
  /** The step that the headline is from, if not that of the first series' last point. */
  readonly headlineStep?: number | undefined;
}

function tableOf({ series, share, axis }: Pick<PlotProps, 'series' | 'share' | 'axis'>): Table {
  const cell = (point: Point | undefined, hasRange: boolean): string => {
    if (!point) return '';
    const range = hasRange && point.range?.map((end) => valueText(end, share)).join(' to ');
    return valueText(point.value, share) + (range ? ` (${range})` : '');
  };
  return {
    columns: [axis === 'tokens' ? 'Tokens' : 'Step', ...series.map(({ label }) => label)],
    rows: rowsOf(series).map(({ step, points }) => [
      step,
      ...series.map(({ ranges }, index) => cell(points[index], ranges !== undefined)),
    ]),
  };
}

export function LineFigure({ page, caption, headline, headlineStep, ...given }: Props) {
  const axis = axisOf(page);
  const { history, experiment } = page;
  const inTokens = (each: Series): Series => ({
    ...each,
    points: each.points.map((point) => ({ ...point, step: Math.round(point.tokens ?? 0) })),
  });
  const plot = { ...given, axis, series: axis === 'tokens' ? given.series.map(inTokens) : given.series };
  // An edit's place is known once the step before it is done. The list keeps its identity between those times.
  const places = experiment.edits
    .map(({ step }) =>
      axis === 'steps' ? step : history[step - 1] ? tokensAt(history[step - 1]) : Number.NaN,
    )
    .join();
  const edits = useMemo(
    () => experiment.edits.map((edit, index) => ({ ...edit, step: Number(places.split(',')[index]) })),
    [experiment.edits, places],
  );
  const [box, isOnScreen] = useOnScreen();
  const keys: Key[] = plot.series.map(({ label, colour, dash }) => ({ label, colour, dash, mark: 'line' }));
  if (plot.base !== undefined) keys.push({ label: 'base model', colour: MUTED, dash: '1 3', mark: 'line' });
  const isEmpty = plot.series.every(({ points }) => points.length === 0);
  return (
    <div ref={box}>
      <Figure
        title={plot.title}
        caption={caption}
        headline={headline}
        headlineStep={stepToName(headlineStep ?? given.series[0]?.points.at(-1)?.step, page)}
        keys={keys}
        table={() => tableOf(plot)}
      >
        {isEmpty ? (
          <p className="empty">Nothing has been measured yet.</p>
        ) : (
          <Plot
            {...plot}
            lastStep={axis === 'tokens' ? tokenSpan(page) : chartSpan(page)}
            edits={edits}
            playing={page.playing}
            idle={page.playing && !isOnScreen}
          />
        )}
      </Figure>
    </div>
  );
}
