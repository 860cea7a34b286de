import type { Recipe } from '../../recipes/recipe.ts';
import { type Summary, shownSpread, shownTokens } from '../../run/results.ts';
import { taskNamed } from '../../tasks/index.ts';
import { percent } from '../kit/format.ts';
import { measured } from './measured.ts';

const VERDICTS = { wins: 'Beats', loses: 'Loses to', 'no clear difference': 'No clear difference from' };

function Line({
  name,
  summary,
  base,
}: {
  readonly name: string;
  readonly summary: Summary;
  readonly base: Summary;
}) {
  const { greedy, passAt8, tokens } = summary;
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>
        {shownSpread(greedy)}
        <svg className="range" aria-hidden="true">
          <rect className="track" width="100%" />
          <rect className="reached" width={percent(greedy.mean, 1)} />
          <line x1={percent(base.greedy.mean, 1)} x2={percent(base.greedy.mean, 1)} y2="100%" />
        </svg>
      </td>
      <td>{percent(passAt8.mean)}</td>
      <td>{shownTokens(tokens)}</td>
    </tr>
  );
}

export function MethodResult({ recipe: { id, trial } }: { readonly recipe: Recipe }) {
  const row = measured(id);
  if (!row) return <p className="aside">Not measured yet.</p>;
  return (
    <div className="method-result">
      <p>
        <b data-verdict={row.verdict}>{VERDICTS[row.verdict]}</b> {trial.control.title}
      </p>
      <table>
        <thead>
          <tr>
            <th scope="col">
              <span className="unseen">Run</span>
            </th>
            <th scope="col">Greedy</th>
            <th scope="col">pass@8</th>
            <th scope="col">Tokens</th>
          </tr>
        </thead>
        <tbody>
          <Line name="This" summary={row.method} base={row.base} />
          <Line name="Control" summary={row.control} base={row.base} />
        </tbody>
      </table>
      <p className="aside">
        {taskNamed(trial.task).title}; the mark is the base, at {percent(row.base.greedy.mean)}.
      </p>
    </div>
  );
}
