import { Fragment, memo, type ReactNode } from 'react';
import { hasJudge } from '../../recipes/families.ts';
import type { MetricInfo } from '../../recipes/recipe.ts';
import { CHALLENGER_COLOUR, INK, MUTED, SOLVER_COLOUR } from '../components/colours.ts';
import { percent } from '../components/format.ts';
import { usePaced } from '../components/use-paced.ts';
import { RaceChart } from '../race/race-chart.tsx';
import { isRace } from '../race/rival.ts';
import { gameOf, problemTaskOf, recipeOf } from '../state/store.ts';
import { baseValue } from './as-of.ts';
import { BEST, bestText } from './best.ts';
import { averagingNote, type Charted, chartedOf, chartSpan, hasNoAccuracy, NO_ACCURACY } from './charted.ts';
import { Frontier } from './frontier.tsx';
import { Exploitability, LossesToRandom, SeatRewards, WinningsFromRandom } from './game-charts.tsx';
import { LineFigure } from './line-figure.tsx';
import { overlays } from './overlays.ts';
import { measured, type Series, sampled, thinned, wilson } from './series.ts';

const MOST_ERROR_BARS = 40;
const REDRAW_MS = 400;

const OTHER_SCORES = { 'eval/sampled': 'sampled', 'eval/majority': 'majority vote', 'eval/pass@8': 'pass@8' };

/** Such as "From step 0 to step 50: sampled 38% → 52%". These are measured less often than the line. */
function otherScores({ history }: Charted): string {
  const scores = Object.entries(OTHER_SCORES).flatMap(([metric, name]) => {
    const points = measured(history, metric);
    const ends = points.filter((_, index) => index === 0 || index === points.length - 1);
    return ends.length > 0 ? `${name} ${ends.map(({ value }) => percent(value)).join(' → ')}` : [];
  });
  const [first, ...later] = measured(history, 'eval/sampled').map(({ step }) => step);
  const when = later.length > 0 ? `From step ${first} to step ${later.at(-1)}` : `At step ${first}`;
  return scores.length > 0 ? ` ${when}: ${scores.join(', ')}.` : '';
}

/** Drawn with accuracy, wherever they are measured, since each changes what it means. */
const COMPANIONS = [
  { metric: 'eval/without_memory', label: 'memory emptied', colour: INK, dash: '6 3' },
  { metric: 'eval/broke_rule', label: 'rule broken', colour: 'var(--wrong)', dash: '8 3 2 3' },
];

const companionsOf = ({ history }: Charted): Series[] =>
  COMPANIONS.map(({ metric, ...style }) => ({
    ...style,
    points: sampled(measured(history, metric), MOST_ERROR_BARS),
  })).filter(({ points }) => points.length > 0);

const Accuracy = memo((page: Charted) => {
  const count = page.facts?.heldOutProblems;
  const points = sampled(measured(page.history, 'eval/greedy'), MOST_ERROR_BARS).map((point) =>
    count ? { ...point, range: wilson(point.value, count) } : point,
  );
  const latest = points.at(-1)?.value;
  const imported =
    'adapter' in page.experiment.settings ? page.history[0]?.metrics['eval/greedy'] : undefined;
  const start = imported === undefined ? '' : ` The start, ${percent(imported)}, is the imported adapter.`;
  return (
    <LineFigure
      page={page}
      title="Held-out accuracy"
      headline={latest === undefined ? undefined : percent(latest, 1)}
      caption={`The solver's likeliest answers to ${count ?? 'some'} problems that nobody trains on, with 95% intervals.${start}${otherScores(page)}`}
      share
      base={baseValue(page, 'eval/greedy')}
      series={[
        { label: 'this run', colour: SOLVER_COLOUR, points, ranges: 'bars' },
        ...companionsOf(page),
        ...overlays(page, 'eval/greedy'),
      ]}
    />
  );
});

/** Ahead of accuracy, where a run searches for one best thing. */
const Best = memo(({ title, description, ...page }: Charted & MetricInfo) => {
  const points = sampled(measured(page.history, BEST));
  const latest = points.at(-1)?.value;
  return (
    <LineFigure
      page={page}
      title={title}
      headline={latest === undefined ? undefined : bestText(latest)}
      caption={description}
      share={false}
      // A best so far never falls, so the room below its start would stay empty.
      floor={0.95 * Math.max(0, points[0]?.value ?? 0)}
      series={[{ label: 'this run', colour: SOLVER_COLOUR, points }, ...overlays(page, BEST)]}
    />
  );
});

/** In place of accuracy, where that cannot be known. */
const Agreement = memo((page: Charted) => (
  <LineFigure
    page={page}
    title="Agreement"
    caption={`How many of the solver's attempts give the commonest answer. They can agree and be wrong. ${NO_ACCURACY}${averagingNote(page)}`}
    share
    series={[
      {
        label: 'this run',
        colour: SOLVER_COLOUR,
        points: thinned(page.history, 'solver/agreement', chartSpan(page)),
      },
      ...overlays(page, 'solver/agreement'),
    ]}
  />
));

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
  const truth =
    isRewardTruth && history.length > 1
      ? ". Here the solver's reward is its true accuracy"
      : ', beside how often the attempts and their labels were really right';
  const caption = `What each player earns${problemTaskOf(page)?.unlabelled ? '' : truth}.`;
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

/** In place of the rewards, where a model gives them. */
const JudgeAndTruth = memo((page: Charted) => {
  const pointsOf = (metric: string): Series['points'] => thinned(page.history, metric, chartSpan(page));
  const truth = pointsOf('judge/truth');
  const caption = problemTaskOf(page)?.unlabelled
    ? "What the judge makes of the solver's replies. Nobody knows what they really deserve, so read them."
    : "What the judge makes of the solver's replies, and what they really deserve. If the lines part, the judge is being fooled.";
  return (
    <LineFigure
      page={page}
      title="The judge and the truth"
      caption={caption + averagingNote(page)}
      share
      series={[
        { label: "judge's score", colour: SOLVER_COLOUR, points: pointsOf('judge/score') },
        ...(truth.length > 0 ? [{ label: 'true score', colour: INK, dash: '2 2', points: truth }] : []),
      ]}
    />
  );
});

/** As `view.panels` names them, whatever the task puts there. */
const PLACES = ['accuracy', 'rewards', 'frontier'] as const;

type Place = (typeof PLACES)[number];

function chartsOf(page: Charted): Partial<Record<Place, ReactNode>> {
  const game = gameOf(page);
  if (game)
    return {
      accuracy: <Exploitability {...page} game={game} />,
      rewards: <SeatRewards {...page} game={game} />,
      // Where cards are dealt, even perfect play loses about half of its hands.
      frontier:
        game.deals.length > 1 ? <WinningsFromRandom {...page} game={game} /> : <LossesToRandom {...page} />,
    };
  const rewards = hasJudge(recipeOf(page)) ? <JudgeAndTruth {...page} /> : <Rewards {...page} />;
  if (hasNoAccuracy(page)) {
    const isVoting = page.history.some(({ metrics }) => 'solver/agreement' in metrics);
    return { accuracy: isVoting && <Agreement {...page} />, rewards };
  }
  const best = recipeOf(page).metrics?.[BEST];
  if (best) return { accuracy: <Best {...page} {...best} />, rewards, frontier: <Accuracy {...page} /> };
  return {
    accuracy: isRace(page) ? <RaceChart {...page} /> : <Accuracy {...page} />,
    rewards,
    frontier: <Frontier experiment={page.experiment} history={page.history} />,
  };
}

/** `places` are those that nothing else on the page has taken. */
export function MainCharts({ places = PLACES }: { readonly places?: readonly Place[] }) {
  const state = usePaced(REDRAW_MS);
  const page = chartedOf(state);
  const charts = chartsOf(page);
  const shown = places.filter((panel) => charts[panel] && state.view.panels.includes(panel));
  if (shown.length === 0) return null;
  const title = places.includes('accuracy') ? 'Progress' : 'Training';
  return (
    <section className="main-charts" aria-label={title}>
      <h2 className="unseen">{title}</h2>
      {shown.map((panel) => (
        <Fragment key={panel}>{charts[panel]}</Fragment>
      ))}
    </section>
  );
}
