import { openRun } from '../control/player.ts';
import { recipeOf, taskOf, usePage } from '../state/store.ts';

/** What stands in a player's column before the first step. */
export function Introduction({ of }: { readonly of: 'challenger' | 'problems' | 'solver' }) {
  const [task, recipe] = [usePage(taskOf), usePage(recipeOf)];
  const canStep = usePage(({ view, failure }) => view.controls.includes('phase') && !failure);
  if (of === 'solver') {
    return (
      <div className="introduction">
        <p>
          A small language model that answers problems such as <code>{task.example}</code>.
        </p>
        <p>{task.summary}</p>
        <p>Its attempts will appear here, with what each one earned.</p>
      </div>
    );
  }
  return (
    <div className="introduction">
      <p>
        {of === 'challenger'
          ? 'The same model in another role: it invents the problems.'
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
