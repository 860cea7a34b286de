import { useMemo } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Scene } from '../../run/driver.ts';
import { lookOf } from '../pictures/index.ts';
import { comingSettings, type PageState, taskOf, usePage } from '../state/store.ts';
import { AttemptList } from './attempt-list.tsx';
import { mostTelling } from './groups.ts';
import { InspectButton } from './inspector.tsx';
import { ProblemsIntroduction, SolverIntroduction } from './introduction.tsx';
import { PhaseStrip } from './phase-strip.tsx';
import { Player } from './player.tsx';
import { ProblemList } from './problem-list.tsx';

function Picture({ scene, chosen }: { readonly scene: Scene | undefined; readonly chosen: number }) {
  const task = usePage(taskOf);
  const evaluated = usePage(({ history, held }) =>
    history.findLast(({ step, accuracyByLevel }) => accuracyByLevel && (!held || step <= held.scene.step)),
  );
  const recent = useMemo(() => {
    if (!scene) return [];
    const earlier = usePage.getState().scenes.filter(({ step }) => step < scene.step);
    return [...earlier, scene].flatMap(({ groups }) => groups);
  }, [scene]);
  const Drawing = lookOf(task.id).Picture;
  return <Drawing task={task} evaluated={evaluated} recent={recent} group={scene?.groups[chosen]} />;
}

/** Before the first step there are no groups to tell from, only the settings. */
function hasChallenger(state: PageState): boolean {
  if (state.scene) return state.scene.groups.some(({ proposal }) => proposal);
  const { source } = comingSettings(state);
  return source !== undefined && source !== 'uniform';
}

export function Arena() {
  const { scene, held } = usePage(useShallow(({ scene, held }) => ({ scene: held?.scene ?? scene, held })));
  const isChallenged = usePage(hasChallenger);
  const chosen = held?.group ?? mostTelling(scene?.groups ?? []);
  const group = scene?.groups[chosen];
  return (
    <section className="arena" aria-label="The arena">
      <PhaseStrip hasChallenger={isChallenged} />
      <Player
        id="challenger"
        title={isChallenged ? 'Challenger' : 'Problems'}
        part={scene && `step ${scene.step}`}
      >
        {scene ? (
          <ProblemList scene={scene} chosen={chosen} />
        ) : (
          <ProblemsIntroduction hasChallenger={isChallenged} />
        )}
        {scene && (
          <div className="row">
            <InspectButton scene={scene} group={chosen} />
            {held && (
              <button
                type="button"
                className="link-button"
                onClick={() => usePage.setState({ held: undefined })}
              >
                Follow the run again
              </button>
            )}
          </div>
        )}
      </Player>
      <Picture scene={scene} chosen={chosen} />
      <Player id="solver" title="Solver">
        {group ? <AttemptList group={group} /> : <SolverIntroduction />}
      </Player>
    </section>
  );
}
