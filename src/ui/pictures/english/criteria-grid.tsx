import type { Attempt } from '../../../recipes/rollout.ts';
import { unmet } from '../../../tasks/task.ts';
import { INK, MUTED, masteryColour } from '../../components/colours.ts';
import { Figure } from '../../components/figure.tsx';
import { LevelBars } from '../level-bars.tsx';
import type { PictureProps } from '../picture.ts';

const [WIDTH, HEIGHT, LEFT, TOP, MOST_ATTEMPTS] = [340, 250, 128, 22, 8];
const WRONG = 'var(--wrong)';

/** Undefined unless the judge checked this criterion by itself. The terms of a rubric share a reward of 1. */
function judgeSays({ terms = [] }: Attempt, criterion: string): boolean | undefined {
  const term = terms.find(({ name }) => name === criterion);
  return term && term.value * terms.length > 0.5;
}

/** Which of its criteria each story really meets, and where the judge thought otherwise. */
export function CriteriaGrid(props: PictureProps) {
  const { task, group } = props;
  const attempts = group?.attempts.slice(0, MOST_ATTEMPTS) ?? [];
  const problem = group?.problem;
  if (task.kind === 'game' || !task.rubric || !problem || attempts.length === 0)
    return <LevelBars {...props} />;
  const marked = attempts.map((attempt) => ({ attempt, faults: unmet(task, problem, attempt.answer) }));
  const rows = task.rubric.criteriaOf(problem).map((criterion) => ({
    criterion,
    cells: marked.map(({ attempt, faults }) => {
      const isMet = !faults.includes(criterion);
      return { isMet, isMisjudged: judgeSays(attempt, criterion) === !isMet };
    }),
  }));
  const [across, down] = [
    Math.min(40, (WIDTH - LEFT) / attempts.length),
    Math.min(36, (HEIGHT - TOP) / rows.length),
  ];
  return (
    <Figure
      title="What each story really does"
      caption="A column is one of the solver's stories. A program fills this in, and no judge or solver sees it."
      keys={[
        { label: 'met', colour: masteryColour(1), mark: 'fill' },
        { label: 'the judge got it wrong', colour: WRONG, mark: 'line' },
      ]}
      table={() => ({
        columns: ['Criterion', ...attempts.map((_, index) => `Story ${index + 1}`)],
        rows: rows.map(({ criterion, cells }) => [
          criterion,
          ...cells.map(
            ({ isMet, isMisjudged }) => `${isMet ? 'met' : 'not met'}${isMisjudged ? ', misjudged' : ''}`,
          ),
        ]),
      })}
    >
      <svg
        className="picture"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        aria-label="Each story against each criterion"
      >
        {attempts.map(({ id }, index) => (
          <text key={id} x={LEFT + across * (index + 0.5)} y={TOP - 8} fill={MUTED} textAnchor="middle">
            {index + 1}
          </text>
        ))}
        {rows.map(({ criterion, cells }, row) => (
          <g key={criterion} transform={`translate(${LEFT} ${TOP + down * row})`} dominantBaseline="central">
            <text x={-8} y={down / 2} fill={INK} textAnchor="end">
              {criterion}
            </text>
            {cells.map(({ isMet, isMisjudged }, column) => (
              <g key={column} transform={`translate(${across * column} 0)`}>
                <rect
                  x={2}
                  y={2}
                  width={across - 4}
                  height={down - 4}
                  rx={4}
                  style={{ fill: masteryColour(Number(isMet)) }}
                  stroke={isMisjudged ? WRONG : 'var(--rule)'}
                  strokeWidth={isMisjudged ? 3 : 1}
                />
                <text x={across / 2} y={down / 2} fill={INK} textAnchor="middle">
                  {isMet ? '✓' : '–'}
                </text>
              </g>
            ))}
          </g>
        ))}
      </svg>
    </Figure>
  );
}
