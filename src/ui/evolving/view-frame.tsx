import type { ReactNode } from 'react';
import { recipeOf, usePage } from '../state/store.ts';
import './evolving.css';

interface Props {
  readonly title: string;
  /** Beside the title. */
  readonly aside?: ReactNode;
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

export function ViewFrame({ title, aside, action, children }: Props) {
  return (
    <section className="view-frame" aria-label={title}>
      <div className="player-head">
        <h2>{title}</h2>
        <span className="aside">{aside}</span>
        {action}
      </div>
      {children}
    </section>
  );
}

/** Until there is something to show. The arena, which would introduce the method, is below the first screen. */
export function Awaited({ children }: { readonly children: ReactNode }) {
  const { summary } = usePage(recipeOf);
  return (
    <div className="introduction">
      <p>{summary}</p>
      <p className="awaited">{children}</p>
    </div>
  );
}
