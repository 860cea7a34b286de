import { useMemo } from 'react';
import { ownRuns, type Taught } from '../../labs/classroom.ts';
import type { Chart } from '../../labs/lab-schema.ts';
import type { Work } from '../../labs/work.ts';
import { median } from '../../learn/statistics.ts';
import { valueText } from '../charts/plot.tsx';
import type { Point } from '../charts/series.ts';
import { amountScale, stepTicks, ticksOf } from '../charts/ticks.ts';
import { INK, MUTED } from '../components/colours.ts';
import { Figure } from '../components/figure.tsx';
import { amount, percent } from '../components/format.ts';
import { useSize } from '../components/use-size.ts';
import { drawnOf, type Line, pointsOf } from '../labs/lines.ts';

const MARGIN = { top: 8, right: 14, bottom: 22, left: 48 };

/** One of a chart's lines, for everyone. */
interface Bundle extends Line {
  readonly curves: readonly {
    readonly name: string;
    readonly work: Work;
    readonly points: readonly Point[];
  }[];
  /** The median at each step, with the lowest and highest. */
  readonly middle: readonly Required<Omit<Point, 'tokens'>>[];
}

function bundleOf(line: Line, members: Taught['members']): Bundle {
  const curves = members
    .map(({ student: { name }, work }) => {
      return { name, work, points: pointsOf(line.metric, ownRuns(work)[line.run]?.curves[line.metric]) };
    })
    .filter(({ points }) => points.length > 0);
  const byStep = new Map<number, number[]>();
  for (const { step, value } of curves.flatMap(({ points }) => points))
    byStep.set(step, [...(byStep.get(step) ?? []), value]);
  const middle = [...byStep]
    .sort(([a], [b]) => a - b)
    .map(([step, values]) => ({
      step,
      value: median(values),
      range: [Math.min(...values), Math.max(...values)] as const,
    }));
  return { ...line, curves, middle };
}

interface DrawingProps {
  readonly title: string;
  readonly share: boolean;
  readonly bundles: readonly Bundle[];
  readonly chosen: Work | undefined;
}

/** Plain SVG, since recharts is slow with a few hundred lines. */
function Drawing({ title, share, bundles, chosen }: DrawingProps) {
  const [box, { width, height }] = useSize();
  const middles = bundles.flatMap(({ middle }) => middle);
  const ends = middles.flatMap(({ range }) => range);
  const ticks = share ? [0, 0.25, 0.5, 0.75, 1] : ticksOf(amountScale(ends));
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  const lastStep = Math.max(1, ...middles.map(({ step }) => step));
  const x = (step: number): number => MARGIN.left + (step / lastStep) * (width - MARGIN.left - MARGIN.right);
  const y = (value: number): number =>
    MARGIN.top + ((high - value) / (high - low)) * (height - MARGIN.top - MARGIN.bottom);
  // A lone point is doubled, so that its round cap shows as a dot.
  const path = (points: readonly Point[]): string =>
    [...points, ...points.slice(-1)]
      .map(({ step, value }) => `${x(step).toFixed(1)},${y(value).toFixed(1)}`)
      .join(' ');
  return (
    <div ref={box} className="plot">
      {/* oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- An img cannot hold a drawing. */}
      <svg width={width} height={height} role="img" aria-label={`${title} by step, for each student`}>
        {ticks.map((tick) => (
          <g key={tick}>
            <path d={`M${x(0)} ${y(tick)}H${x(lastStep)}`} stroke="var(--rule)" />
            <text x={MARGIN.left - 8} y={y(tick) + 4} textAnchor="end" fill={MUTED}>
              {share ? percent(tick) : amount(tick)}
            </text>
          </g>
        ))}
        {stepTicks(lastStep).map((step) => (
          <text key={step} x={x(step)} y={height - 4} textAnchor="middle" fill={MUTED}>
            {step}
          </text>
        ))}
        <g fill="none" strokeLinejoin="round" strokeLinecap="round">
          {bundles.flatMap(({ label, colour, curves }) =>
            curves.map(({ name, points }, index) => (
              <polyline
                key={`${label} ${index}`}
                className="student"
                points={path(points)}
                stroke={colour}
                strokeOpacity={0.25}
              >
                <title>{`${name}: ${label}`}</title>
              </polyline>
            )),
          )}
          {bundles.map(({ label, colour, dash, middle, curves }) => (
            <g key={label} strokeDasharray={dash} strokeLinecap={dash ? 'butt' : 'round'}>
              <polyline points={path(middle)} stroke={colour} strokeWidth={3} />
              <polyline
                points={path(curves.find(({ work }) => work === chosen)?.points ?? [])}
                stroke={INK}
                strokeWidth={2}
              />
            </g>
          ))}
        </g>
      </svg>
    </div>
  );
}

interface Props {
  readonly taught: Taught;
  readonly chart: Chart;
  readonly chosen: Taught['members'][number] | undefined;
}

export function ClassChart({ taught: { lab, members }, chart, chosen }: Props) {
  const { title, share, lines } = useMemo(() => drawnOf(lab, chart), [lab, chart]);
  const bundles = useMemo(() => lines.map((line) => bundleOf(line, members)), [lines, members]);
  const keys = [
    ...bundles.map(({ label, colour, dash, curves }) => ({
      label: `${label} (${curves.length})`,
      colour,
      dash,
    })),
    ...(chosen ? [{ label: chosen.student.name, colour: INK }] : []),
  ];
  const table = () => ({
    columns: ['Line', 'Step', 'Median', 'Lowest', 'Highest'],
    rows: bundles.flatMap(({ label, middle }) =>
      middle.map(({ step, value, range }) => [
        label,
        step,
        ...[value, ...range].map((each) => valueText(each, share)),
      ]),
    ),
  });
  return (
    <Figure
      title={title}
      caption="By step: a thin line for each student, and a thick one for their median."
      keys={keys.map((key) => ({ ...key, mark: 'line' }))}
      table={table}
    >
      {bundles.some(({ curves }) => curves.length > 0) ? (
        <Drawing title={title} share={share} bundles={bundles} chosen={chosen?.work} />
      ) : (
        <p className="empty">Nobody has made this run.</p>
      )}
    </Figure>
  );
}
