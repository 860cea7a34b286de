import { useEffect, useRef } from 'react';
import type { Group } from '../../recipes/trace.ts';
import type { Scene } from '../../run/driver.ts';
import { onArrowKeys } from '../kit/arrow-keys.ts';
import { fixed } from '../kit/format.ts';
import { usePage } from '../state/store.ts';
import { byReward, rewardIn, rightCount } from './groups.ts';
import { Problem } from './marks.tsx';

/** The inspector reaches the rest. */
const MOST_LISTED = 64;

function Solved({ group }: { readonly group: Group }) {
  const { problem, heldOut, attempts } = group;
  if (problem === null || heldOut) return <span className="aside">{heldOut ? 'held out' : 'malformed'}</span>;
  if (attempts.length === 0) return <span />;
  const right = rightCount(group);
  return (
    <span className="solved">
      <span className="track">
        <span style={{ width: `${(100 * right) / attempts.length}%` }} />
      </span>
      <span className="unseen">solved </span>
      {right}/{attempts.length}
    </span>
  );
}

/** The step's problems. Choosing one holds the arena on it. */
export function ProblemList({ scene, chosen }: { readonly scene: Scene; readonly chosen: number }) {
  const order = byReward(scene.groups).filter((index, rank) => rank < MOST_LISTED || index === chosen);
  const hold = (group: number): void => usePage.setState({ held: { scene, group } });
  const list = useRef<HTMLUListElement>(null);
  const chosenRank = order.indexOf(chosen);
  // By hand, since `scrollIntoView` would also move the page under a reader who is further down.
  useEffect(() => {
    const [box, row] = [list.current, list.current?.children[chosenRank]];
    if (!box || !(row instanceof HTMLElement)) return;
    const least = Math.max(0, row.offsetTop + row.offsetHeight - box.clientHeight);
    if (!usePage.getState().held) box.scrollTop = least;
  }, [chosenRank]);
  return (
    <>
      <div className="problem heading" aria-hidden>
        <span>Problem</span>
        <span>Solved</span>
        <span>Reward</span>
      </div>
      <ul ref={list} className="problems" aria-label={`The problems of step ${scene.step}`}>
        {order.map((index, rank) => {
          const group = scene.groups[index];
          const reward = rewardIn(group?.proposal);
          return (
            group && (
              <li key={rank}>
                <button
                  type="button"
                  className="problem"
                  aria-pressed={index === chosen}
                  tabIndex={index === chosen ? 0 : -1}
                  onClick={() => hold(index)}
                  onKeyDown={onArrowKeys}
                >
                  <Problem group={group} />
                  <Solved group={group} />
                  <span className="earned">
                    {reward !== undefined && <span className="unseen">reward </span>}
                    {reward !== undefined && fixed(reward)}
                  </span>
                </button>
              </li>
            )
          );
        })}
      </ul>
    </>
  );
}
