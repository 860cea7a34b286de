/** What stands in the players' columns before the first step. */
import { openRun } from '../control/player.ts';
import { useAnswers } from '../control/use-answers.ts';
import { hasUsualStep } from '../evolving/views.ts';
import type { GameLook } from '../pictures/games/board.ts';
import { useLook } from '../pictures/index.ts';
import { recipeOf, taskOf, usePage } from '../state/store.ts';
import { Reply } from './marks.tsx';
import type { Source } from './phase-strip.tsx';

const SOURCES: Readonly<Record<Source, string>> = {
  generator: "The problems come from the task's own generator.",
  challenger: 'The player that invents the problems.',
  play: 'Nobody writes problems here. The opponent is the curriculum.',
};

/** The first phase takes the link away, so the keyboard goes to the button that gives the next. */
function walkThrough(): void {
  document.querySelector<HTMLElement>('.button.phase')?.focus({ preventScroll: true });
  void openRun().advance('phase');
}

export function ProblemsIntroduction({ source }: { readonly source: Source }) {
  const hasFile = usePage(({ experiment }) => 'data' in experiment.settings);
  const recipe = usePage(recipeOf);
  const findsItsOwn =
    source === 'generator' && !hasUsualStep(recipe) && recipe.parts?.problems !== 'generator';
  const canStep = usePage(({ view, failure }) => view.controls.includes('phase') && !failure);
  return (
    <div className="introduction">
      {!findsItsOwn && (
        <p>{source === 'generator' && hasFile ? 'The problems come from your file.' : SOURCES[source]}</p>
      )}
      <p>{recipe.summary}</p>
      {canStep && (
        <button type="button" className="link-button" onClick={walkThrough}>
          Walk through a step, one phase at a time
        </button>
      )}
    </div>
  );
}

export function SolverIntroduction() {
  const task = usePage(taskOf);
  const { replyGuide } = useLook();
  const base = useAnswers(task.example).answers?.[0];
  return (
    <div className="introduction">
      <p>The player that answers them. {task.summary}</p>
      {base && <Reply by="Before any training" judged={base} />}
      {base && <p className="note">{replyGuide}</p>}
    </div>
  );
}

export function GameIntroduction({ look }: { readonly look: GameLook }) {
  const { summary } = usePage(taskOf);
  return (
    <div className="introduction">
      <p>The player that learns. {summary}</p>
      <p>{look.viewGuide} It replies with one token, and anything but a legal move loses the game.</p>
    </div>
  );
}
