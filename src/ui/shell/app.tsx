import { Activity, lazy, Suspense } from 'react';
import { hasJudge } from '../../recipes/families.ts';
import { loadAllRecipes } from '../../recipes/index.ts';
import { Arena } from '../arena/arena.tsx';
import { MainCharts } from '../charts/main-charts.tsx';
import { usePlaceKept } from '../compare/use-place-kept.ts';
import { OwnGate } from '../custom/own-gate.tsx';
import { Lead } from '../evolving/lead.tsx';
import { leadOf } from '../evolving/views.ts';
import { ModelGate } from '../models/model-gate.tsx';
import { Ask } from '../panels/ask.tsx';
import { Compare } from '../panels/compare.tsx';
import { More } from '../panels/more.tsx';
import { Race } from '../race/race.tsx';
import { useComparisons } from '../state/comparisons.ts';
import { recipeOf, usePage } from '../state/store.ts';
import type { Panel } from '../state/view.ts';
import { Contained } from './contained.tsx';
import { DropZone } from './drop-zone.tsx';
import { FullPageLink, Masthead } from './masthead.tsx';
import { Notices } from './notices.tsx';
import { Presenter } from './presenter.tsx';
import { StatusLine } from './status-line.tsx';
import { Toolbar } from './toolbar.tsx';

/** A lab or a hand-in may use any recipe. */
const withRecipes =
  <Module,>(load: () => Promise<Module>) =>
  () =>
    loadAllRecipes().then(load);
const Lab = lazy(withRecipes(() => import('../labs/lab-page.tsx')));
const ComparisonPage = lazy(() => import('../compare/comparison-page.tsx'));
const JudgingPanel = lazy(() => import('../judging/judging-panel.tsx'));
const PAGES = {
  labs: lazy(withRecipes(() => import('../labs/shelf.tsx'))),
  classroom: lazy(withRecipes(() => import('../classroom/classroom.tsx'))),
};

/** All that lies under the toolbar. */
function Stage() {
  const { embed, panels } = usePage((state) => state.view);
  const taskId = usePage(({ experiment }) => experiment.settings.task);
  const races = usePage((state) => recipeOf(state).races === true);
  const isJudged = usePage((state) => hasJudge(recipeOf(state)));
  const lead = usePage(leadOf);
  const shows = (panel: Panel): boolean => panels.includes(panel);
  return (
    <>
      <StatusLine />
      <OwnGate />
      <ModelGate />
      {races && (
        <Contained name="race">
          <Race />
        </Contained>
      )}
      {lead && (
        <Contained name="chart">
          <Lead />
        </Contained>
      )}
      <Contained name="arena">{shows('arena') && <Arena />}</Contained>
      <Contained name="charts">
        <MainCharts {...((races || lead) && { places: ['rewards', 'frontier'] })} />
      </Contained>
      {isJudged && shows('arena') && (
        <Contained name="judge">
          <Suspense>
            <JudgingPanel />
          </Suspense>
        </Contained>
      )}
      <div className="side-by-side">
        {shows('ask') && !races && lead !== 'ask' && <Ask key={taskId} />}
        {shows('compare') && <Compare />}
      </div>
      <Contained name="panel">{shows('more') && <More />}</Contained>
      {embed && <FullPageLink />}
    </>
  );
}

function Place() {
  const { lab, page } = usePage((state) => state.view);
  if (!lab && !page) {
    return (
      <>
        <Toolbar />
        <Stage />
      </>
    );
  }
  const Page = page && PAGES[page];
  return (
    <Contained key={page ?? lab} name="page">
      <Suspense fallback={<progress aria-label="Loading" />}>
        {Page ? <Page /> : <Lab named={lab ?? ''} toolbar={<Toolbar />} stage={<Stage />} />}
      </Suspense>
    </Contained>
  );
}

export function App() {
  const { embed, present } = usePage(({ view }) => view);
  const shown = useComparisons((state) => state.shown);
  usePlaceKept();
  if (present && !shown) return <Presenter />;
  return (
    <div className={embed ? 'page embedded' : 'page'}>
      <Masthead />
      <main>
        <Activity mode={shown ? 'hidden' : 'visible'}>
          <Place />
        </Activity>
        {shown && (
          <Contained key={shown.blank.link} name="comparison">
            <Suspense fallback={<progress aria-label="Loading" />}>
              <ComparisonPage {...shown} />
            </Suspense>
          </Contained>
        )}
        <Notices />
      </main>
      <DropZone />
    </div>
  );
}
