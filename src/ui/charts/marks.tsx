import { createContext, useContext } from 'react';
import { useXAxisScale, useYAxisScale } from 'recharts';
import type { Point, Series } from './series.ts';

/** Reaches the marks without passing through recharts, which would rebuild all its state for each new point. */
export const DrawnSeries = createContext<readonly Series[]>([]);

/** Half the width of an error bar's ends. */
const WHISKER = 2;

/** The lines of a plot, with their bands and error bars. It goes inside a chart, whose axes it follows. */
export function Marks() {
  const series = useContext(DrawnSeries);
  const [xScale, yScale] = [useXAxisScale(), useYAxisScale()];
  if (!xScale || !yScale) return null;
  const x = (step: number): number => Math.round(100 * (xScale(step) ?? 0)) / 100;
  const y = (value: number): number => Math.round(100 * (yScale(value) ?? 0)) / 100;
  const through = (points: readonly Point[], height: (point: Point) => number): string =>
    points.map((point) => `${x(point.step)},${y(height(point))}`).join(' ');
  const bar = ({ step, range }: Point): string => {
    if (!range) return '';
    const ends = range.map((end) => `M${x(step) - WHISKER},${y(end)}h${2 * WHISKER}`);
    return `M${x(step)},${y(range[0])}V${y(range[1])}${ends.join('')}`;
  };

  const bands = series.map(
    ({ points, colour, ranges }, index) =>
      ranges === 'band' && (
        <polygon
          key={index}
          className="band"
          points={`${through(points, ({ range, value }) => range?.[1] ?? value)} ${through(points.toReversed(), ({ range, value }) => range?.[0] ?? value)}`}
          fill={colour}
          fillOpacity={0.18}
        />
      ),
  );
  const lines = series.map(({ points, colour, dash, ranges }, index) => (
    <g key={index} className="series" stroke={colour} fill="none">
      <polyline
        points={through(points, ({ value }) => value)}
        strokeWidth={dash ? 1.75 : 2.25}
        strokeDasharray={dash}
        strokeLinejoin="round"
      />
      {ranges === 'bars' && <path className="error-bars" d={points.map(bar).join('')} />}
      {points.length === 1 && points[0] && (
        <circle cx={x(points[0].step)} cy={y(points[0].value)} r={4} fill={colour} />
      )}
    </g>
  ));
  return (
    <g>
      {bands}
      {lines}
    </g>
  );
}
