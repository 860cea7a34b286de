import { type ComponentType, lazy, Suspense } from 'react';
import { Contained } from '../shell/contained.tsx';

/** A view whose code is fetched when it is first drawn. `name` is what an error calls it. */
export function lazyPanel(name: string, load: () => Promise<ComponentType>): ComponentType {
  const Panel = lazy(async () => ({ default: await load() }));
  return function LazyPanel() {
    return (
      <Contained name={name}>
        <Suspense fallback={<progress aria-label="Loading" />}>
          <Panel />
        </Suspense>
      </Contained>
    );
  };
}
