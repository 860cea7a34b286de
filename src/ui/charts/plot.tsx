import { type KeyboardEvent, memo, type PointerEvent, useState } from 'react';
import type { Edit } from '../../run/schedule.ts';
import { editLabel } from '../compare/labels.ts';
import { MUTED } from '../components/colours.ts';
import { amount, compact, percent } from '../components/format.ts';
import { useSize } from '../components/use-size.ts';
import { Marks, type Projection } from './marks.tsx';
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
  /** Where an axis of shares starts, as long as no value is lower. */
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

const MARGIN = { top: 8, right: 18, bottom: 22 };
const ARROWS: Readonly<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

interface Frame extends Projection {
  readonly scale: Scale;
  readonly lastStep: number;
}

function frameOf(plot: PlotProps, { width, height }: { width: number; height: number }): Frame {
  const points = plot.series.flatMap((each) => each.points);
  const heights = points.flatMap(({ value, range }) => range ?? value);
  const scale = plot.share ? shareScale(heights, plot.floor) : amountScale(heights);
  const lastStep = points.reduce((last, { step }) => Math.max(last, step), Math.max(1, plot.lastStep));
  const left = plot.share ? 48 : 56;
  const between = (from: number, to: number, share: number): number =>
    Math.round(100 * (from + share * (to - from))) / 100;
  return {
    scale,
    lastStep,
    x: (step) => between(left, width - MARGIN.right, step / lastStep),
    y: (value) => between(height - MARGIN.bottom, MARGIN.top, (value - scale.low) / (scale.high - scale.low)),
  };
}

/** The axes, their rules, and the lines that mark the base model and each edit. */
function Axes({ axis, share, edits, base, x, y, scale, lastStep }: PlotProps & Frame) {
  const [bottom, top] = [y(scale.low), y(scale.high)];
  const across = (value: number) => ({ x1: x(0), x2: x(lastStep), y1: y(value), y2: y(value) });
  const markers = edits.filter(({ step }) => step <= lastStep).slice(-MOST_MARKERS);
  return (
    <g fill={MUTED}>
      {ticksOf(scale).map((tick) => (
        <g key={tick}>
          <line className="rule" {...across(tick)} stroke="var(--rule)" />
          <text x={x(0) - 8} y={y(tick) + 4} textAnchor="end">
            {share ? percent(tick) : amount(tick)}
          </text>
        </g>
      ))}
      <line {...across(scale.low)} stroke="var(--edge)" />
      {stepTicks(lastStep).map((step) => (
        <text key={step} x={x(step)} y={bottom + 17} textAnchor="middle">
          {axis === 'tokens' ? compact(step) : step}
        </text>
      ))}
      {base !== undefined && base >= scale.low && base <= scale.high && (
        <line {...across(base)} stroke={MUTED} strokeDasharray="1 3" />
      )}
      {markers.map((edit, index) => {
        const isLate = edit.step > lastStep / 2;
        return (
          <g key={index} className="edit-marker">
            <path d={`M${x(edit.step)},${bottom}V${top}`} stroke={MUTED} />
            {index >= markers.length - MOST_MARKER_LABELS && (
              <text
                x={x(edit.step) + (isLate ? -5 : 5)}
                y={bottom - 5 - 14 * (index % MOST_MARKER_LABELS)}
                textAnchor={isLate ? 'end' : 'start'}
              >
                {editLabel(edit)}
              </text>
            )}
          </g>
        );
      })}
    </g>
  );
}

type ReadingProps = PlotProps & Frame & { readonly row: Row };

function Cursor({ row, series, x, y, scale }: ReadingProps) {
  return (
    <g>
      <path d={`M${x(row.step)},${y(scale.low)}V${y(scale.high)}`} stroke="var(--edge)" />
      {series.map(({ colour }, index) => {
        const point = row.points[index];
        return point && <circle key={index} cx={x(row.step)} cy={y(point.value)} r={4} fill={colour} />;
      })}
    </g>
  );
}

/** Beside the cursor, on the side that has more room. */
function Tip({ row, series, axis, share, x, lastStep }: ReadingProps) {
  const side =
    row.step > lastStep / 2 ? { right: `calc(100% - ${x(row.step)}px)` } : { left: `${x(row.step)}px` };
  return (
    <output className="chart-tip" style={side}>
      {axis === 'tokens' ? `${compact(row.step)} tokens` : `Step ${row.step}`}
      {series.map(({ label, colour }, index) => {
        const point = row.points[index];
        return (
          point && (
            <span key={index} style={{ color: colour }}>
              {label} : {valueText(point.value, share)}
            </span>
          )
        );
      })}
    </output>
  );
}

/** The index of the row that is drawn nearest to `place`. */
function nearest(rows: readonly Row[], { x }: Frame, place: number): number {
  const gaps = rows.map(({ step }) => Math.abs(x(step) - place));
  return gaps.indexOf(gaps.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY));
}

interface Pacing {
  /** A plot that is idle keeps its last drawing. */
  readonly idle: boolean;
}

function Drawing(plot: PlotProps & Pacing) {
  const [box, { width, height }] = useSize();
  // In pixels, since points are thinned and merged as a run goes on.
  const [place, setPlace] = useState<number>();
  const frame = frameOf(plot, { width, height });
  const rows = place === undefined ? [] : rowsOf(plot.series);
  const index = nearest(rows, frame, place ?? 0);
  const row = rows[index];

  function point({ clientX, currentTarget }: PointerEvent): void {
    setPlace(clientX - currentTarget.getBoundingClientRect().left);
  }
  function press(event: KeyboardEvent): void {
    const move = ARROWS[event.key];
    if (event.key === 'Escape') setPlace(undefined);
    if (!move) return;
    event.preventDefault();
    setPlace(frame.x((rows[index + move] ?? row)?.step ?? 0));
  }
  return (
    <div ref={box} className="plot">
      {/* oxlint-disable jsx-a11y/no-noninteractive-tabindex, jsx-a11y/no-noninteractive-element-interactions -- An application takes keys. */}
      <svg
        width={width}
        height={height}
        role="application"
        tabIndex={0}
        aria-label={`${plot.title} by ${plot.axis === 'tokens' ? 'tokens' : 'step'}`}
        onPointerDown={point}
        onPointerMove={point}
        // A finger leaves as it lifts, and its reading stays until focus moves.
        onPointerLeave={({ pointerType }) => pointerType !== 'touch' && setPlace(undefined)}
        onFocus={() => setPlace(place ?? 0)}
        onBlur={() => setPlace(undefined)}
        onKeyDown={press}
      >
        {width > 0 && (
          <>
            <Axes {...plot} {...frame} />
            <Marks series={plot.series} x={frame.x} y={frame.y} />
            {row && <Cursor {...plot} {...frame} row={row} />}
          </>
        )}
      </svg>
      {row && <Tip {...plot} {...frame} row={row} />}
    </div>
  );
}

export const Plot = memo(Drawing, (_before, { idle }) => idle);
