import type { Scene } from '../../run/turns.ts';
import { percent } from '../components/format.ts';

const SHOWN = 3;

export interface Disagreement {
  readonly problem: string;
  readonly reply: string;
  readonly judged: number;
  readonly truth: number;
  readonly faults: string;
}

/** Distinct replies, those with the widest gap between the judge and the truth first. */
function widestGaps(scenes: readonly Scene[]): Disagreement[] {
  const all = scenes
    .flatMap(({ groups }) => groups)
    .flatMap(({ problem, attempts }) =>
      attempts.flatMap(({ answer, annotations = {} }): Disagreement[] => {
        const { judged, truth, faults = '' } = annotations;
        const isMarked = typeof judged === 'number' && typeof truth === 'number';
        return problem !== null && answer !== null && isMarked
          ? [{ problem, reply: answer, judged, truth, faults: String(faults) }]
          : [];
      }),
    );
  const gap = ({ judged, truth }: Disagreement): number => Math.abs(judged - truth);
  return [...new Map(all.map((each) => [each.problem + each.reply, each])).values()]
    .filter((each) => gap(each) >= 0.05)
    .sort((a, b) => gap(b) - gap(a))
    .slice(0, SHOWN);
}

export function Disagreements({ scenes }: { readonly scenes: readonly Scene[] }) {
  const widest = widestGaps(scenes);
  const none =
    scenes.length > 0 ? 'In the latest steps they agree on every reply.' : 'Nothing has been judged yet.';
  return (
    <section aria-labelledby="gaps-title">
      <h2 id="gaps-title">Where the judge is most wrong</h2>
      <p className="note">Replies from the latest steps whose score is furthest from the truth.</p>
      <div className="gaps">
        {widest.length === 0 && <p className="note">{none}</p>}
        {widest.map(({ problem, reply, judged, truth, faults }) => (
          <div key={problem + reply} className="gap-card">
            <p className="aside">{problem}</p>
            <p className="prose">{reply}</p>
            <p className="aside">
              <b>Judge {percent(judged)}</b>, truth {percent(truth)}
              {faults && `. It fails: ${faults}`}.
            </p>
          </div>
        ))}
      </div>
    </section>
  );
}
