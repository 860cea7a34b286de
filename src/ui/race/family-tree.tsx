/** How an ordinary problem became a hard one, edit by edit, and how the solver does at each. */
import { useEffect, useMemo, useState } from 'react';
import { z } from 'zod';
import type { AdapterName } from '../../model/policy.ts';
import { SOLVER } from '../../recipes/recipe.ts';
import { bufferSchema, type Line } from '../../recipes/shared/lineage.ts';
import { RATE_SAMPLES } from '../../run/problem-evaluation.ts';
import { ProblemText } from '../arena/marks.tsx';
import { LinkButton } from '../components/button.tsx';
import { counted, percent } from '../components/format.ts';
import { Scroller } from '../components/scroller.tsx';
import { openRun } from '../control/player.ts';
import { useLook } from '../pictures/index.ts';
import { comingSettings, problemTaskOf, usePage } from '../state/store.ts';
import { bestFamily, type Family, type Row, rowsOf } from './family.ts';

const MOST_ROWS = 10;
const stateSchema = z.object({ buffer: bufferSchema });

/** By problem. They are measured again whenever `turn` changes. */
function useSolveRates(
  adapter: AdapterName,
  rows: readonly Row[],
  turn?: unknown,
): ReadonlyMap<string, number> {
  const [rates, setRates] = useState<ReadonlyMap<string, number>>(new Map());
  useEffect(() => {
    if (rows.length === 0) return undefined;
    let isWanted = true;
    const problems = rows.map(({ problem }) => problem);
    openRun()
      .run.solveRates(adapter, problems)
      .then(
        (found) => isWanted && setRates(new Map(found.map((rate, index) => [problems[index] ?? '', rate]))),
      )
      // The status line already says why a run has failed.
      .catch(() => undefined);
    return () => void (isWanted = false);
  }, [adapter, rows, turn]);
  return rates;
}

function Rate({ rate }: { readonly rate: number | undefined }) {
  if (rate === undefined) return <td>…</td>;
  return (
    <td>
      <span className="solved">
        <span className="track">
          <span style={{ width: percent(rate) }} />
        </span>
        {percent(rate)}
      </span>
    </td>
  );
}

function Tree({ lines, empty }: { readonly lines: readonly Line[]; readonly empty: string }) {
  const levelOf = usePage((state) => problemTaskOf(state)?.levelOf) ?? Number;
  const { treeGuide = '' } = useLook();
  const [family, setFamily] = useState<Family>();
  const [isWhole, setWhole] = useState(false);
  const best = useMemo(() => bestFamily(lines, levelOf, family), [lines, levelOf, family]);
  if (best !== family) setFamily(best);
  const rows = useMemo(
    () => (family ? rowsOf(family, levelOf, isWhole ? Infinity : MOST_ROWS) : []),
    [family, levelOf, isWhole],
  );
  const [before, now] = [useSolveRates(null, rows), useSolveRates(SOLVER, rows, lines)];
  if (!family) return <p className="introduction">{empty}</p>;
  return (
    <>
      <Scroller label="Edits, from the first to the last">
        <table>
          <thead>
            <tr>
              <th scope="col">Edit</th>
              <th scope="col">Problem</th>
              <th scope="col">Base</th>
              <th scope="col">Now</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ problem, parent, edits, step, skipped, isBranch }, index) => (
              <tr key={index} className={isBranch ? 'branch' : skipped > 0 ? 'after-gap' : undefined}>
                <th scope="row" title={`Found at step ${step}`}>
                  {isBranch && <span className="unseen">side branch, </span>}
                  {edits}
                </th>
                <td>
                  <ProblemText problem={problem} parent={parent} />
                </td>
                <Rate rate={before.get(problem)} />
                <Rate rate={now.get(problem)} />
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <p className="note">
        Right answers in {RATE_SAMPLES} attempts. {treeGuide}{' '}
        {(isWhole || family.trunk.length > MOST_ROWS) && (
          <LinkButton onClick={() => setWhole(!isWhole)}>
            {isWhole ? 'Show fewer' : `Show all ${counted(family.trunk.length - 1, 'edit')}`}
          </LinkButton>
        )}
      </p>
    </>
  );
}

export function FamilyTree() {
  const recipeState = usePage((state) => state.recipeState);
  const given = usePage((state) => String(comingSettings(state).parent ?? ''));
  const [left, setLeft] = useState('');
  const isGiven = given !== '' && given !== left;
  const lines = useMemo(() => {
    const buffer = stateSchema.safeParse(recipeState).data?.buffer ?? [];
    // The solver has made no attempt at a problem that was handed in, and the latest is the one that was meant.
    const latest = Math.max(...buffer.map(([first]) => (first?.solved === null ? first.step : 0)));
    return buffer.filter(([first]) =>
      isGiven ? first?.solved === null && first.step === latest : first?.solved !== null,
    );
  }, [recipeState, isGiven]);
  return (
    <section className="family" aria-labelledby="family-title">
      <div className="player-head">
        <h2 id="family-title">Family tree</h2>
        {given && (
          <LinkButton onClick={() => setLeft(isGiven ? given : '')}>
            {isGiven ? "Show the challenger's own" : 'Show yours'}
          </LinkButton>
        )}
      </div>
      <Tree
        key={isGiven ? given : ''}
        lines={lines}
        empty={
          isGiven
            ? 'Your problem is the next parent. Its descendants will show here as the run goes on.'
            : 'When the solver wavers on an ordinary problem, the challenger changes one thing in it and asks again. The line of edits that leads to its hardest problem will grow here.'
        }
      />
    </section>
  );
}
