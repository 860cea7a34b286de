import { memo } from 'react';
import type { MetricInfo } from '../../recipes/recipe.ts';
import { metricsOf } from '../../run/metrics.ts';
import { CHALLENGER_COLOUR, INK, SOLVER_COLOUR } from '../components/colours.ts';
import { usePaced } from '../components/use-paced.ts';
import { gameOf, recipeOf } from '../state/store.ts';
import { baseValue } from './as-of.ts';
import { AxisPicker } from './axis-picker.tsx';
import { averagingNote, type Charted, chartedOf, chartSpan } from './charted.ts';
import { LineFigure } from './line-figure.tsx';
import { overlays } from './overlays.ts';
import { valueText } from './plot.tsx';
import { thinned } from './series.ts';

const REDRAW_MS = 1500;
const LOGGED = 'custom/';

/** By the first part of a metric's name. The last takes the rest. */
const SECTIONS = [
  { prefix: LOGGED, title: 'Your method', colour: INK },
  { prefix: 'eval/', title: 'On held-out problems', colour: SOLVER_COLOUR },
  { prefix: 'solver/', title: 'The solver in training', colour: SOLVER_COLOUR },
  { prefix: 'challenger/', title: 'The challenger', colour: CHALLENGER_COLOUR },
  { prefix: 'judge/', title: 'The judge', colour: INK },
  { prefix: '', title: 'The run', colour: INK },
];

interface Props extends Charted, MetricInfo {
  readonly metric: string;
  readonly colour: string;
}

const MetricChart = memo(({ metric, colour, title, description, share, ...page }: Props) => {
  const points = thinned(page.history, metric, chartSpan(page));
  const latest = points.at(-1)?.value;
  return (
    <LineFigure
      page={page}
      title={title}
      headline={latest === undefined ? undefined : valueText(latest, share ?? false)}
      caption={description}
      share={share ?? false}
      base={metric.startsWith('eval/') ? baseValue(page, metric) : undefined}
      series={[{ label: metric, colour, points }, ...overlays(page, metric)]}
    />
  );
});

/** A chart of every metric that the run has given. */
export function MoreCharts() {
  const page = chartedOf(usePaced(REDRAW_MS));
  const game = gameOf(page);
  const logged = page.history.flatMap(({ metrics }) =>
    Object.keys(metrics).filter((name) => name.startsWith(LOGGED)),
  );
  const own = logged.map((name): [string, MetricInfo] => [
    name,
    { title: name.slice(LOGGED.length), description: 'The mean of what your method logged under this name.' },
  ]);
  const given = Object.entries({ ...Object.fromEntries(own), ...metricsOf(recipeOf(page)) }).filter(
    ([metric]) => page.history.some(({ metrics }) => metric in metrics),
  );
  return (
    <>
      <p className="note">
        Every metric of this run.{averagingNote(page, 'point of a training metric')} There is no chart of the
        loss: the advantages add up to about zero, so it stays near zero even while the model learns.
      </p>
      <AxisPicker />
      {SECTIONS.map((section) => {
        const title = game && section.prefix === 'eval/' ? 'Over the whole game tree' : section.title;
        const charted = given.filter(
          ([metric]) => SECTIONS.find(({ prefix }) => metric.startsWith(prefix)) === section,
        );
        return (
          charted.length > 0 && (
            <section key={title} aria-label={title}>
              <h2 className="section-title">{title}</h2>
              <div className="chart-grid">
                {charted.map(([metric, info]) => (
                  <MetricChart key={metric} metric={metric} colour={section.colour} {...info} {...page} />
                ))}
              </div>
            </section>
          )
        );
      })}
    </>
  );
}
