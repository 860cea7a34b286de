import { Tabs } from 'radix-ui';
import { MoreCharts } from '../charts/more-charts.tsx';
import { lazyPanel } from '../components/lazy-panel.tsx';
import { Explainer } from './explainer.tsx';
import { Runs } from './runs.tsx';
import { SettingsForm } from './settings.tsx';
import { useTab } from './tabs.ts';
import './more.css';

const AdapterPanel = lazyPanel('panel', async () => (await import('../adapter/what-changed.tsx')).default);
const GalleryPanel = lazyPanel('gallery', async () => (await import('../gallery/gallery.tsx')).default);
const OwnPanel = lazyPanel('panel', async () => (await import('../custom/own-panel.tsx')).OwnPanel);
const ModelsPanel = lazyPanel('panel', async () => (await import('../models/models-panel.tsx')).ModelsPanel);

const TABS = [
  { id: 'how', title: 'How it works', Content: Explainer },
  { id: 'charts', title: 'More charts', Content: MoreCharts },
  { id: 'adapter', title: 'What LoRA changed', Content: AdapterPanel },
  { id: 'settings', title: 'Settings', Content: SettingsForm },
  { id: 'methods', title: 'Methods', Content: GalleryPanel },
  { id: 'own', title: 'Your own', Content: OwnPanel },
  { id: 'models', title: 'Models', Content: ModelsPanel },
  { id: 'runs', title: 'Runs', Content: Runs },
];

/** Depth, one click down. Only the open tab is drawn. */
export function More() {
  const open = useTab(({ id }) => id);
  return (
    <Tabs.Root className="more" value={open} onValueChange={(id) => useTab.setState({ id })}>
      <Tabs.List aria-label="More">
        {TABS.map(({ id, title }) => (
          <Tabs.Trigger key={id} value={id}>
            {title}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {TABS.map(({ id, Content }) => (
        <Tabs.Content key={id} value={id}>
          <Content />
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
