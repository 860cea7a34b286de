/** How an ordinary problem became a hard one, edit by edit, and how the solver does at each. */
import { useEffect, useMemo, useState } from 'react';
import { z } from 'zod';
import type { AdapterName } from '../../model/policy.ts';
import { SOLVER } from '../../recipes/recipe.ts';
import { type Ancestor, bufferSchema, type Line } from '../../recipes/shared/lineage.ts';
import { RATE_SAMPLES } from '../../run/problem-evaluation.ts';
import { ProblemText } from '../arena/marks.tsx';
import { LinkButton } from '../components/button.tsx';
import { counted, percent } from '../components/format.ts';
import { openRun } from '../control/player.ts';
import { type Family, rowsOf } from '../lineage/family.ts';
import { LineageTable } from '../lineage/lineage-table.tsx';
import { useLook } from '../pictures/index.ts';
import { comingSettings, problemTaskOf, recipeStateOf, usePage } from '../state/store.ts';
import { bestFamily } from './best-family.ts';

const MOST_ROWS = 10;
const stateSchema = z.object({ buffer: bufferSchema });

/** By problem. They are measured again whenever `turn` changes. */
function useSolveRates(
  adapter: AdapterName,
  rows: readonly Ancestor[],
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
  if (rate === undefined) return '…';
  return (
    <span className="solved">
      <span className="track">
        <span style={{ width: percent(rate) }} />
      </span>
      {percent(rate)}
    </span>
  );
}

function Tree({ lines, empty }: { readonly lines: readonly Line[]; readonly empty: string }) {
  const levelOf = usePage((state) => problemTaskOf(state)?.levelOf) ?? Number;
  const { treeGuide = '' } = useLook();
  const [family, setFamily] = useState<Family<Ancestor>>();
  const [isWhole, setWhole] = useState(false);
  const best = useMemo(() => bestFamily(lines, levelOf, family), [lines, levelOf, family]);
  if (best !== family) setFamily(best);
  const rows = useMemo(
    () => (family ? rowsOf(family, ({ problem }) => levelOf(problem), isWhole ? Infinity : MOST_ROWS) : []),
    [family, levelOf, isWhole],
  );
  const [before, now] = [useSolveRates(null, rows), useSolveRates(SOLVER, rows, lines)];
  if (!family) return <p className="introduction">{empty}</p>;
  return (
    <>
      <LineageTable
        rows={rows}
        columns={['Problem', 'Base', 'Now']}
        cells={({ problem, parent }) => [
          <ProblemText key="problem" problem={problem} parent={parent?.problem} />,
          <Rate key="base" rate={before.get(problem)} />,
          <Rate key="now" rate={now.get(problem)} />,
        ]}
      />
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
  const recipeState = usePage(recipeStateOf);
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
