import { memo, useState } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { Edit } from '../../run/schedule.ts';
import { editLabel } from '../compare/labels.ts';
import { MUTED } from '../components/colours.ts';
import { amount, compact, percent } from '../components/format.ts';
import { DrawnSeries, Marks } from './marks.tsx';
import type { Point, Series } from './series.ts';
import { amountScale, type Scale, shareScale, stepTicks, ticksOf } from './ticks.ts';

export interface PlotProps {
  readonly title: string;
  readonly series: readonly Series[];
  /** With tokens, every `step` here counts tokens. */
  readonly axis: 'steps' | 'tokens';
  readonly lastStep: number;
  /** Set if the values are shares, shown from 0 to 100%. */
  readonly share: boolean;
  /** Where the axis of values starts, as long as no value is lower. */
  readonly floor?: number | undefined;
  readonly edits: readonly Edit[];
  /** The base model's value. */
  readonly base?: number | undefined;
}

export interface Row {
  readonly step: number;
  /** By series. */
  readonly points: (Point | undefined)[];
}

const MOST_MARKERS = 40;
const MOST_MARKER_LABELS = 4;

/** A list, such as a memory's pinned entries, would run across the plot. */
const markerLabel = (edit: Edit): string => editLabel(edit).replace(/(?<=^.{39}).{2,}/s, '…');

export function rowsOf(series: readonly Series[]): Row[] {
  const rows = new Map<number, Row>();
  for (const [index, { points }] of series.entries()) {
    for (const point of points) {
      const row = rows.get(point.step) ?? { step: point.step, points: [] };
      row.points[index] = point;
      rows.set(point.step, row);
    }
  }
  return [...rows.values()].sort((a, b) => a.step - b.step);
}

export const valueText = (value: number, share: boolean): string =>
  share ? percent(value, 1) : amount(value);

/** recharts rebuilds its state when a prop changes identity, so the accessors are made once. */
const accessors: ((row: Row) => number | null)[] = [];
const accessorOf = (index: number) => (accessors[index] ??= ({ points }) => points[index]?.value ?? null);

const MARGIN = { top: 8, right: 18, bottom: 0, left: 0 };
const AXIS = {
  type: 'number',
  allowDataOverflow: true,
  tickLine: false,
  interval: 0,
  tick: { fill: MUTED },
} as const;
const NO_SERIES: readonly Series[] = [];

interface FrameProps extends Omit<PlotProps, 'series'>, Scale {
  /** Those that the tooltip can read. */
  readonly readable: readonly Series[];
}

/** The axes, the rules and the tooltip. While a run races they stay as they are, and only `Marks` draws again. */
const Frame = memo(({ title, readable, axis, lastStep, share, edits, base, ...scale }: FrameProps) => {
  const markers = edits.filter(({ step }) => step <= lastStep).slice(-MOST_MARKERS);
  return (
    <LineChart
      responsive
      className="plot"
      data={rowsOf(readable)}
      margin={MARGIN}
      aria-label={`${title} by ${axis === 'tokens' ? 'tokens' : 'step'}`}
    >
      <CartesianGrid vertical={false} stroke="var(--rule)" syncWithTicks />
      <XAxis
        {...AXIS}
        dataKey="step"
        domain={[0, lastStep]}
        ticks={stepTicks(lastStep)}
        tickFormatter={axis === 'tokens' ? compact : String}
        height={22}
        stroke="var(--edge)"
      />
      <YAxis
        {...AXIS}
        domain={[scale.low, scale.high]}
        ticks={ticksOf(scale)}
        tickFormatter={(value: number) => (share ? percent(value) : amount(value))}
        axisLine={false}
        width={share ? 48 : 56}
      />
      <Tooltip
        isAnimationActive={false}
        wrapperClassName="chart-tip"
        labelFormatter={(step) => (axis === 'tokens' ? `${compact(Number(step))} tokens` : <>Step {step}</>)}
        formatter={(value) => valueText(Number(value), share)}
      />
      {base !== undefined && <ReferenceLine y={base} stroke={MUTED} strokeDasharray="1 3" />}
      {markers.map((edit, index) => (
        <ReferenceLine
          key={index}
          x={edit.step}
          stroke={MUTED}
          className="edit-marker"
          label={{
            value: index < markers.length - MOST_MARKER_LABELS ? '' : markerLabel(edit),
            position: edit.step > lastStep / 2 ? 'insideBottomRight' : 'insideBottomLeft',
            dy: -14 * (index % MOST_MARKER_LABELS),
            fill: MUTED,
          }}
        />
      ))}
      <Marks />
      {readable.map(({ label, colour }, index) => (
        <Line
          key={index}
          name={label}
          dataKey={accessorOf(index)}
          stroke={colour}
          strokeWidth={0}
          dot={false}
          isAnimationActive={false}
        />
      ))}
    </LineChart>
  );
});

interface Pacing {
  readonly playing: boolean;
  /** A plot that is idle keeps its last drawing. */
  readonly idle: boolean;
}

function Drawing({ title, series, axis, lastStep, share, floor, edits, base, playing }: PlotProps & Pacing) {
  const [isPointedAt, setPointedAt] = useState(false);
  const [hasFocus, setFocus] = useState(false);
  const points = series.flatMap((each) => each.points);
  const heights = points.flatMap(({ value, range }) => range ?? value);
  return (
    <div
      className="plot-area"
      onPointerEnter={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
      onFocus={() => setFocus(true)}
      onBlur={() => setFocus(false)}
    >
      <DrawnSeries value={series}>
        <Frame
          title={title}
          axis={axis}
          readable={!playing || isPointedAt || hasFocus ? series : NO_SERIES}
          lastStep={points.reduce((last, { step }) => Math.max(last, step), Math.max(1, lastStep))}
          share={share}
          edits={edits}
          base={base}
          {...(share ? shareScale(heights, floor) : amountScale(heights, floor))}
        />
      </DrawnSeries>
    </div>
  );
}

export const Plot = memo(Drawing, (_before, { idle }) => idle);
