import { hasJudge } from '../../recipes/families.ts';
import { lazyPanel } from '../components/lazy-panel.tsx';
import { hasUsualStep } from '../evolving/views.ts';
import { recipeOf, taskOf, usePage } from '../state/store.ts';

const FromElsewhere = lazyPanel('article', async () => (await import('../evolving/articles.tsx')).Article);

function FromAttempts() {
  return (
    <article>
      <h2>Learning from its own attempts</h2>
      <p>
        Nobody shows the <b className="solver">solver</b> a worked answer. It tries each problem several
        times, at random, and each attempt earns a <em>reward</em>. How far an attempt beats the others at the
        same problem is its <em>advantage</em>. The update makes attempts with a positive advantage likelier,
        and the rest less likely. That rule is called GRPO, and most methods here are variations on it.
      </p>
      <p>
        So a problem teaches only if its attempts differ. One that is always solved, or never, gives no
        signal. Some methods therefore add a <b className="challenger">challenger</b>, which learns to find
        problems at the edge of what the solver can do. As the solver improves, the edge moves.
      </p>
      <p>
        Each player is a small adapter (LoRA) on one frozen base model. Rewards can rise while the model gets
        no better, so the number to trust is held-out accuracy: it is measured against the truth, on problems
        that no player ever trains on.
      </p>
    </article>
  );
}

function FromJudges() {
  return (
    <article>
      <h2>Learning from a judge</h2>
      <p>
        No program can mark most writing, so here a model does. The <b className="solver">solver</b> writes
        several replies to each problem, and a <em>judge</em> scores them, compares them, or checks them
        against a <em>rubric</em>. The update makes the replies that the judge liked likelier, and the rest
        less likely.
      </p>
      <p>
        The judge is the same small model, given another prompt. That can work because checking is easier than
        writing: a model that forgets the dragon can still see that it is missing.
      </p>
      <p>
        The solver learns to please the judge, faults and all. So the built-in tasks keep a{' '}
        <em>true score</em> that no judge or solver sees. While the two lines rise together, the judge can be
        trusted. When they part, read the replies.
      </p>
    </article>
  );
}

function FromGames() {
  return (
    <article>
      <h2>Learning from who wins</h2>
      <p>
        Nobody shows the <b className="solver">solver</b> a good move. It plays many games, at random at
        first, and each seat's <em>reward</em> is its result. How far that beats what the seat usually gets is
        its <em>advantage</em>. The update makes every move from a seat with a positive advantage likelier,
        and the rest less likely.
      </p>
      <p>
        The opponent decides what there is to learn. A fixed one teaches only how to beat that one, and lets
        any other bad habit stand. When the solver plays itself, a habit that can be punished soon is.
      </p>
      <p>
        Against itself it wins as much as it loses however well it plays, so the number to trust is{' '}
        <em>exploitability</em>: what an opponent would win who knew its chance of every move, though not its
        card. These games are small enough to work that out exactly. At 0 the strategy is a Nash equilibrium.
      </p>
    </article>
  );
}

export function Explainer() {
  const [task, recipe] = [usePage(taskOf), usePage(recipeOf)];
  const OnProblems = hasJudge(recipe) ? FromJudges : hasUsualStep(recipe) ? FromAttempts : FromElsewhere;
  return (
    <div className="explainer">
      {task.kind === 'game' ? <FromGames /> : <OnProblems />}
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
