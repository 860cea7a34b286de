/** The tree search of the problem in the arena, drawn as it grew. */
import { useEffect, useMemo, useState } from 'react';
import type { Group } from '../../recipes/rollout.ts';
import { mostTelling } from '../arena/groups.ts';
import { Problem } from '../arena/marks.tsx';
import { INK, MUTED } from '../components/colours.ts';
import { Figure } from '../components/figure.tsx';
import { signed } from '../components/format.ts';
import { Picker } from '../components/picker.tsx';
import { usePage } from '../state/store.ts';
import { type Shading, shadeOf, TreeDrawing } from './tree-drawing.tsx';
import { type Tree, treeOf } from './tree-layout.ts';
import { Awaited, ViewFrame } from './view-frame.tsx';

const TITLE = 'Tree search';
/** Shorter than the arena shows a step at full speed. */
const GROWING_MS = 1000;

const SHADINGS = [
  ['value', 'what the search found'],
  ['scorer', "the scorer's guess"],
] as const;

/** The last descent to draw. Each new tree grows by itself, until the user takes over. */
function useGrowth(tree: Tree): [upTo: number, scrub: (descent: number) => void] {
  const [shown, setShown] = useState({ tree, upTo: 1, isScrubbed: false });
  if (shown.tree !== tree) setShown({ tree, upTo: 1, isScrubbed: false });
  const isStill = matchMedia('(prefers-reduced-motion: reduce)').matches;
  useEffect(() => {
    if (isStill || shown.isScrubbed || shown.upTo >= shown.tree.descents) return undefined;
    const timer = setTimeout(
      () => setShown({ ...shown, upTo: shown.upTo + 1 }),
      GROWING_MS / shown.tree.descents,
    );
    return () => clearTimeout(timer);
  }, [shown, isStill]);
  return [
    isStill && !shown.isScrubbed ? tree.descents : shown.upTo,
    (upTo) => setShown({ tree, upTo, isScrubbed: true }),
  ];
}

interface Props {
  readonly group: Group;
  readonly tree: Tree;
  /** Keeps this tree on the page while the run plays on. */
  hold(this: void): void;
}

function Search({ group, tree, hold }: Props) {
  const [upTo, scrub] = useGrowth(tree);
  const [shading, setShading] = useState<Shading>('value');
  return (
    <div className="search">
      <Figure
        title={TITLE}
        headline={<Problem group={group} />}
        caption="Each descent goes on to the end of a reply, trying new steps on its way. Widths and shades are those at the end of the search."
        keys={[
          { label: 'promising', colour: shadeOf(1), mark: 'dot' },
          { label: 'poor', colour: shadeOf(-1), mark: 'fill' },
          { label: 'visits', colour: MUTED, mark: 'line' },
          { label: 'new in this descent', colour: INK, mark: 'outline' },
        ]}
        table={() => ({
          columns: ['Reply so far', 'Descent', 'Visits', 'Scorer', 'Value', 'Verdict'],
          rows: tree.nodes.map(({ reply, descent, visits, scorer, value, correct }) => [
            reply,
            descent,
            visits,
            signed(scorer),
            signed(value),
            correct === undefined ? '' : correct ? 'right' : 'wrong',
          ]),
        })}
      >
        <TreeDrawing tree={tree} upTo={upTo} shading={shading} />
      </Figure>
      <div className="row spread">
        <label className="picker scrubber">
          Descent
          <input
            type="range"
            min={1}
            max={tree.descents}
            value={upTo}
            onChange={({ target }) => {
              hold();
              scrub(Number(target.value));
            }}
          />
          <span aria-hidden>
            {upTo} of {tree.descents}
          </span>
        </label>
        <Picker<Shading> label="Shade by" value={shading} options={SHADINGS} choose={setShading} />
      </div>
    </div>
  );
}

export function TreeView() {
  const scene = usePage((state) => state.held?.scene ?? state.scene);
  const held = usePage((state) => state.held?.group);
  const index = held ?? mostTelling(scene?.groups ?? []);
  const group = scene?.groups[index];
  const tree = useMemo(() => group && treeOf(group), [group]);
  if (scene && group && tree?.nodes.length)
    return (
      <Search group={group} tree={tree} hold={() => usePage.setState({ held: { scene, group: index } })} />
    );
  return (
    <ViewFrame title={TITLE}>
      <Awaited>
        The steps that the solver tries at a problem will branch out here, one descent at a time.
      </Awaited>
    </ViewFrame>
  );
}
