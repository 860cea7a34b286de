import { recipeOf, taskOf, usePage } from '../state/store.ts';

export function Explainer() {
  const [task, recipe] = [usePage(taskOf), usePage(recipeOf)];
  return (
    <div className="explainer">
      <article>
        <h2>Learning from its own attempts</h2>
        <p>
          Nobody shows the <b className="solver">solver</b> a worked answer. It tries each problem several
          times, at random, and each attempt earns a <em>reward</em>. How far an attempt beats the others at
          the same problem is its <em>advantage</em>. The update makes attempts with a positive advantage
          likelier, and the rest less likely. That rule is called GRPO, and most methods here are variations
          on it.
        </p>
        <p>
          So a problem teaches only if its attempts differ. One that is always solved, or never, gives no
          signal. That is the <b className="challenger">challenger</b>'s job: it is paid for finding problems
          at the edge of what the solver can do, and as the solver improves, the edge moves.
        </p>
        <p>
          Both players are small adapters (LoRA) on one frozen base model. Rewards can rise while the model
          gets no better, so the number to trust is held-out accuracy: it is measured against the truth, on
          problems that neither player ever trains on.
        </p>
      </article>
      <div className="margin-notes">
        <h2>The task: {task.title}</h2>
        <p>{task.summary}</p>
        <h2>The method: {recipe.title}</h2>
        <p>{recipe.summary}</p>
        <p>
          After{' '}
          <a href={recipe.paper.url} target="_blank" rel="noreferrer">
            {recipe.paper.title}
          </a>
          {recipe.departures.length > 0 ? ', with these departures:' : '.'}
        </p>
        <ul>
          {recipe.departures.map((departure) => (
            <li key={departure}>{departure}</li>
          ))}
        </ul>
      </div>
    </div>
  );
}
