import { TriangleAlert } from 'lucide-react';
import type { Progress } from '../../../workers/downloads.ts';
import { settingsAt } from '../../run/schedule.ts';
import { BEST } from '../charts/best.ts';
import { duration } from '../components/format.ts';
import { usePaced } from '../components/use-paced.ts';
import { openRun, reopen, replayTo } from '../control/player.ts';
import { showOwn } from '../custom/bring.ts';
import { hasUsualStep } from '../evolving/views.ts';
import { useLook } from '../pictures/index.ts';
import type { Look } from '../pictures/picture.ts';
import { isRace } from '../race/rival.ts';
import { narrateRace } from '../race/standing.ts';
import {
  comingSettings,
  gameOf,
  isFinished,
  type PageState,
  recipeOf,
  stepOf,
  totalSteps,
  usePage,
} from '../state/store.ts';
import { BackendBadge } from './backend-badge.tsx';
import { narrateGamePhase, narrateGames } from './game-narration.ts';
import { type Narration, narrateBest, narratePhase, narrateRun } from './narration.ts';

const READING_MS = 1000;
const CODE_SECTIONS = ['method', 'reward', 'task'] as const;

function Loading({ label, loaded, total }: Progress) {
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
  return (
    <div className="loading">
      <progress aria-label="Loading" value={total && loaded} max={total} />
      {label}…{loaded !== undefined && ` ${megabytes(loaded)}${total ? ` of ${megabytes(total)}` : ''} MB`}
    </div>
  );
}

function Failure({
  failure,
  step,
}: {
  readonly failure: NonNullable<PageState['failure']>;
  readonly step: number;
}) {
  const hasTabs = usePage(({ view }) => view.panels.includes('more'));
  const section = CODE_SECTIONS.find((each) => failure.message.startsWith(`own.${each}:`));
  return (
    <div className="notice error" role="alert">
      <TriangleAlert />
      {failure.name === 'NonFiniteError' ? (
        <p>
          The numbers overflowed, so the run stopped. {failure.message}. It stands at step {step}, the last
          good one: save it from Share, or lower a learning rate in Settings and press Play.
        </p>
      ) : (
        <>
          <p>{failure.message}.</p>
          {section && hasTabs && (
            <button type="button" className="button small" onClick={() => showOwn(section)}>
              Open the code
            </button>
          )}
          <button type="button" className="button small" onClick={() => void reopen()}>
            Try again
          </button>
        </>
      )}
    </div>
  );
}

function narrate(page: PageState, look: Look): Narration {
  const { experiment, history, scene, byPhase } = page;
  const [game, settings, finished] = [gameOf(page), comingSettings(page), isFinished(page)];
  const recipe = recipeOf(page);
  if (byPhase && scene && !finished) {
    const isDrawn = scene.phase === 'propose' && recipe.parts?.problems === 'generator';
    const isUsual = hasUsualStep(recipe) || isDrawn || scene.phase === 'solve';
    const usual = isUsual
      ? (game ? narrateGamePhase : narratePhase)(scene, settingsAt(experiment, scene.step))
      : undefined;
    // An acronym keeps its capital.
    const caption = recipe.phases[scene.phase]?.replace(/^.(?![A-Z])/, (first) => first.toLowerCase());
    return { text: `Step ${scene.step}, ${scene.phase}: ${scene.note ?? usual ?? caption}.` };
  }
  if (game) return narrateGames(game, history, settings, finished);
  const usual = narrateRun(history, settings, finished, recipe);
  if (usual.goodStep !== undefined) return usual;
  const best = recipe.metrics?.[BEST];
  const text = best ? narrateBest(history, best.title, finished) : isRace(page) && narrateRace(page, look);
  return text ? { text } : usual;
}

function Sentence({ page }: { readonly page: PageState }) {
  const { scene, byPhase, playing, slow, msPerStep } = page;
  const finished = isFinished(page);
  const phases = Object.keys(recipeOf(page).phases);
  const { text, isWarning, goodStep } = narrate(page, useLook());
  const left = playing && msPerStep !== undefined && (totalSteps(page) - stepOf(page)) * msPerStep;
  return (
    <div className={isWarning ? 'sentence warning' : 'sentence'}>
      {isWarning && <TriangleAlert />}
      {/* At full speed it changes faster than a screen reader speaks. */}
      <output aria-label="Status" aria-live={playing && !slow ? 'off' : 'polite'}>
        {text}
      </output>{' '}
      {goodStep !== undefined && (
        <button type="button" className="link-button" onClick={() => replayTo(goodStep)}>
          Go back to step {goodStep}
        </button>
      )}{' '}
      {byPhase && scene && !playing && !finished && (
        <button type="button" className="link-button" onClick={() => void openRun().advance('phase')}>
          Next: {phases[(phases.indexOf(scene.phase) + 1) % phases.length]}
        </button>
      )}
      {left !== false && <span className="aside">About {duration(left)} left.</span>}
    </div>
  );
}

export function StatusLine() {
  const page = usePaced(READING_MS);
  const { failure, hold, loading, view } = page;
  if (failure) return <Failure failure={failure} step={stepOf(page)} />;
  // A run that waits for the user has nothing to say, and its gate says what it needs.
  if (hold) return null;
  if (!view.panels.includes('status')) return loading && <Loading {...loading} />;
  return (
    <div className="status">
      {loading ? <Loading {...loading} /> : <Sentence page={page} />}
      <BackendBadge />
    </div>
  );
}
