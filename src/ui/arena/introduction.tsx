/** What stands in the players' columns before the first step. */
import { openRun } from '../control/player.ts';
import { useAnswers } from '../control/use-answers.ts';
import { lookOf } from '../pictures/index.ts';
import { recipeOf, taskOf, usePage } from '../state/store.ts';
import { Reply } from './marks.tsx';

export function ProblemsIntroduction({ hasChallenger }: { readonly hasChallenger: boolean }) {
  const recipe = usePage(recipeOf);
  const canStep = usePage(({ view, failure }) => view.controls.includes('phase') && !failure);
  return (
    <div className="introduction">
      <p>
        {hasChallenger
          ? 'The player that invents the problems.'
          : "The problems come from the task's own generator."}
      </p>
      <p>{recipe.summary}</p>
      {canStep && (
        <button type="button" className="link-button" onClick={() => void openRun().advance('phase')}>
          Walk through a step, one phase at a time
        </button>
      )}
    </div>
  );
}

export function SolverIntroduction() {
  const task = usePage(taskOf);
  const base = useAnswers(task.example).answers?.[0];
  return (
    <div className="introduction">
      <p>The player that answers them. {task.summary}</p>
      {base && <Reply by="Before any training" judged={base} />}
      {base && <p className="note">{lookOf(task.id).replyGuide}</p>}
    </div>
  );
}
