/** The first screen of an agent: the chart, and beside it whatever is evolving. */
import type { ComponentType } from 'react';
import { useShallow } from 'zustand/shallow';
import { MainCharts } from '../charts/main-charts.tsx';
import { lazyPanel } from '../components/lazy-panel.tsx';
import { Ask } from '../panels/ask.tsx';
import { useLook } from '../pictures/index.ts';
import { usePage } from '../state/store.ts';
import { type ViewName, viewsOf } from './views.ts';

const VIEWS: Readonly<Record<ViewName, ComponentType>> = {
  memory: lazyPanel('memory', async () => (await import('./memory-view.tsx')).MemoryView),
  population: lazyPanel('population', async () => (await import('./population-view.tsx')).PopulationView),
  trials: lazyPanel('list of inner runs', async () => (await import('./trials-view.tsx')).TrialsView),
  tree: lazyPanel('search tree', async () => (await import('./tree-view.tsx')).TreeView),
};

export function Lead() {
  const names = usePage(useShallow(viewsOf));
  const canAsk = usePage(({ view }) => view.panels.includes('ask'));
  const taskId = usePage(({ experiment }) => experiment.settings.task);
  const { replyGuide } = useLook();
  return (
    <div className="race lead">
      <MainCharts places={['accuracy']} />
      {names.map((name) => {
        const View = VIEWS[name];
        return (
          <div key={name} className={`evolving ${name}`}>
            <View key={taskId} />
          </div>
        );
      })}
      {names.length === 0 && canAsk && (
        <div className="asking-first">
          <Ask key={taskId} />
          <p className="note">{replyGuide}</p>
        </div>
      )}
    </div>
  );
}
