import { useMemo } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Scene } from '../../run/turns.ts';
import type { Game } from '../../tasks/games/game.ts';
import { stepToName } from '../charts/as-of.ts';
import { hasNoAccuracy, NO_ACCURACY } from '../charts/charted.ts';
import type { GameLook } from '../pictures/games/board.ts';
import { GameDetail, GameList, tellingGame } from '../pictures/games/game-arena.tsx';
import { useLook, useRuleLook } from '../pictures/index.ts';
import { comingSettings, gameOf, type PageState, recipeOf, taskOf, usePage } from '../state/store.ts';
import { AttemptList } from './attempt-list.tsx';
import { mostTelling } from './groups.ts';
import { InspectButton } from './inspector.tsx';
import { GameIntroduction, ProblemsIntroduction, SolverIntroduction } from './introduction.tsx';
import { PhaseStrip } from './phase-strip.tsx';
import { Player } from './player.tsx';
import { ProblemList } from './problem-list.tsx';

function Picture({ scene, chosen }: { readonly scene: Scene | undefined; readonly chosen: number }) {
  const task = usePage(taskOf);
  const isUnmeasured = usePage(hasNoAccuracy);
  const evaluated = usePage(({ history, held }) =>
    history.findLast(({ step, probes }) => probes && (!held || step <= held.scene.step)),
  );
  const measuredAt = usePage((state) => stepToName(evaluated?.step, state));
  const asOf = measuredAt === undefined ? '' : ` Last evaluated at step ${measuredAt}.`;
  const recent = useMemo(() => {
    if (!scene) return [];
    const earlier = usePage.getState().scenes.filter(({ step }) => step < scene.step);
    return [...earlier, scene];
  }, [scene]);
  const Drawing = useRuleLook().Picture;
  if (isUnmeasured) return <p className="note">{NO_ACCURACY}</p>;
  return (
    <Drawing task={task} evaluated={evaluated} asOf={asOf} recent={recent} group={scene?.groups[chosen]} />
  );
}

/** Before the first step there are no groups to tell from, only the settings. */
function hasChallenger(state: PageState): boolean {
  const { source } = comingSettings(state);
  const isAsked = source === 'challenger' || source === 'frozen';
  // One that edits has nothing to write until the solver has failed.
  if (!state.scene || recipeOf(state).races) return isAsked;
  return state.scene.groups.some(({ proposal }) => proposal);
}

/** Beneath the list of a step's groups. */
function Links({ scene, chosen }: { readonly scene: Scene; readonly chosen: number }) {
  const isHeld = usePage(({ held }) => held !== undefined);
  return (
    <div className="row">
      <InspectButton scene={scene} group={chosen} />
      {isHeld && (
        <button type="button" className="link-button" onClick={() => usePage.setState({ held: undefined })}>
          Follow the run again
        </button>
      )}
    </div>
  );
}

interface Props {
  readonly scene: Scene | undefined;
  /** The group that the user chose, if any. */
  readonly held: number | undefined;
}

function Problems({ scene, held }: Props) {
  const source = usePage(hasChallenger) ? 'challenger' : 'generator';
  const chosen = held ?? mostTelling(scene?.groups ?? []);
  const group = scene?.groups[chosen];
  return (
    <section className="arena" aria-label="The arena">
      <PhaseStrip source={source} />
      <Player
        id="challenger"
        title={source === 'challenger' ? 'Challenger' : 'Problems'}
        part={scene && `step ${scene.step}`}
      >
        {scene ? <ProblemList scene={scene} chosen={chosen} /> : <ProblemsIntroduction source={source} />}
        {scene && <Links scene={scene} chosen={chosen} />}
      </Player>
      <Picture scene={scene} chosen={chosen} />
      <Player id="solver" title="Solver">
        {group ? <AttemptList group={group} /> : <SolverIntroduction />}
      </Player>
    </section>
  );
}

function Games({ scene, held, game, look }: Props & { readonly game: Game; readonly look: GameLook }) {
  const chosen = held ?? tellingGame(game, scene?.groups ?? []);
  const group = scene?.groups[chosen];
  return (
    <section className="arena games" aria-label="The arena">
      <PhaseStrip source="play" />
      <Player id="challenger" title="Games" part={scene && `some from step ${scene.step}`}>
        {scene ? (
          <GameList game={game} scene={scene} chosen={chosen} />
        ) : (
          <ProblemsIntroduction source="play" />
        )}
        {scene && <Links scene={scene} chosen={chosen} />}
      </Player>
      <Picture scene={scene} chosen={chosen} />
      <Player id="solver" title="Solver">
        {group ? <GameDetail game={game} look={look} group={group} /> : <GameIntroduction look={look} />}
      </Player>
    </section>
  );
}

export function Arena() {
  const shown = usePage(
    useShallow(({ scene, held }) => ({ scene: held?.scene ?? scene, held: held?.group })),
  );
  const [game, look] = [usePage(gameOf), useLook().game];
  if (!game) return <Problems {...shown} />;
  return look && <Games {...shown} game={game} look={look} />;
}
