/** A broken program beside the robot's path, with one patch and what the tests make of it. */
import { at, range } from '../../../graph/arrays.ts';
import {
  edited,
  editsBetween,
  editsIn,
  linesOf,
  missOf,
  PARTS,
  type Program,
  passes,
  type Vector,
  vectorOf,
} from '../../../tasks/agents/repair/program.ts';
import { type Repo, repoOf } from '../../../tasks/agents/repair/repair.ts';
import { INK, MUTED, SOLVER_COLOUR } from '../../components/colours.ts';
import { Figure } from '../../components/figure.tsx';
import { signed } from '../../components/format.ts';
import type { Key } from '../../components/legend.tsx';
import type { Look, PictureProps } from '../picture.ts';
import { repliesIn, replyTable, scoreOf, WRONG } from '../replies.ts';

const [WIDTH, PART, LINE, BOARD] = [340, 160, 23, 146];

const BROKEN: Key = { ...WRONG, label: 'broken' };
const PATCHED: Key = { label: 'patched', colour: SOLVER_COLOUR, mark: 'line' };

function pathOf(program: Program, part: number): Vector[] {
  return linesOf(part).reduce<Vector[]>(
    (path, line) => {
      const [[x, y], [right, up]] = [at(path, -1), vectorOf(at(program, line - 1))];
      return [...path, [x + right, y + up]];
    },
    [[0, 0]],
  );
}

interface PartProps extends Repo {
  readonly part: number;
  readonly patched: Program;
}

const isChanged = (a: Program, b: Program, part: number): boolean =>
  linesOf(part).some((line) => a[line - 1] !== b[line - 1]);

function Board({ working, broken, patched, part }: PartProps) {
  const [before, after, goal] = [pathOf(broken, part), pathOf(patched, part), at(pathOf(working, part), -1)];
  const points = [...before, ...after, goal];
  const spanOf = (axis: 0 | 1): Vector => [
    Math.min(...points.map((point) => point[axis])),
    Math.max(...points.map((point) => point[axis])),
  ];
  const [[left, right], [bottom, top]] = [spanOf(0), spanOf(1)];
  const cells = Math.max(5, right - left, top - bottom) + 1;
  const unit = BOARD / cells;
  const [firstX, lastY] = [
    left - Math.floor((cells - 1 - right + left) / 2),
    top + Math.floor((cells - 1 - top + bottom) / 2),
  ];
  const place = ([x, y]: Vector): Vector => [(x - firstX + 0.5) * unit, (lastY - y + 0.5) * unit];
  const circleAt = (point: Vector) => ({ cx: place(point)[0], cy: place(point)[1] });
  const trail = (path: readonly Vector[], { colour, dash }: Key, width: number) => (
    <>
      <polyline
        points={path.map(place).join(' ')}
        fill="none"
        stroke={colour}
        strokeWidth={width}
        strokeDasharray={dash}
        strokeLinejoin="round"
      />
      <circle {...circleAt(at(path, -1))} r={3.5} fill={colour} />
    </>
  );
  const isBroken = !passes(working, broken, part);
  return (
    <g transform={`translate(${WIDTH - BOARD - 1} 4)`}>
      <rect width={BOARD} height={BOARD} rx={6} className="cell" fill="var(--blank)" />
      <path
        d={range(cells)
          .map((index) => `M${(index + 0.5) * unit} 0V${BOARD}M0 ${(index + 0.5) * unit}H${BOARD}`)
          .join('')}
        stroke="var(--rule)"
        strokeWidth={0.75}
      />
      {isChanged(broken, patched, part) && trail(after, PATCHED, 3.5)}
      {trail(before, isBroken ? BROKEN : { ...PATCHED, colour: MUTED }, 1.75)}
      <circle {...circleAt(goal)} r={7.5} fill="none" stroke={INK} strokeWidth={1.75} />
      <rect x={place([0, 0])[0] - 3.5} y={place([0, 0])[1] - 3.5} width={7} height={7} fill={INK} />
    </g>
  );
}

function Test({
  working,
  program,
  part,
}: {
  readonly working: Program;
  readonly program: Program;
  readonly part: number;
}) {
  if (passes(working, program, part)) return <tspan fill="var(--right)">✓ passes</tspan>;
  return (
    <tspan fill={WRONG.colour}>
      ✗ off by{' '}
      {missOf(working, program, part)
        .map((miss) => signed(miss, 0))
        .join(', ')}
    </tspan>
  );
}

function Listing({ working, broken, patched, part }: PartProps) {
  return (
    <>
      <text y={13} fill={INK}>
        <tspan fontWeight={650}>{PARTS[part]} </tspan>
        <Test working={working} program={broken} part={part} />
      </text>
      {linesOf(part).map((line, row) => {
        const [meant, found, mended] = [working, broken, patched].map((program) => program[line - 1]);
        return (
          <g key={line} transform={`translate(0 ${39 + row * LINE})`} fontSize={14}>
            {meant !== found && (
              <rect y={-10.5} width={182} height={21} rx={4} fill="var(--challenger-wash)" />
            )}
            <text x={5} fill={MUTED} fontSize={11}>
              {line}
            </text>
            <text x={22} fill={INK}>
              {found}
            </text>
            {mended !== found && (
              <text x={50} fill={SOLVER_COLOUR} fontWeight={700}>
                → {mended}
              </text>
            )}
            {meant !== found && (
              <text x={177} fill="var(--challenger)" fontSize={11.5} textAnchor="end">
                bug; was {meant}
              </text>
            )}
          </g>
        );
      })}
      {isChanged(broken, patched, part) && (
        <text y={43 + 4 * LINE} fill={MUTED}>
          patched <Test working={working} program={patched} part={part} />
        </text>
      )}
    </>
  );
}

function RepairPaths({ task, group }: PictureProps) {
  const repo = repoOf(group?.problem ?? task.example);
  const replies = repliesIn(
    group?.attempts.map((each) => ({ ...each, completion: each.answer ?? 'malformed' })),
  );
  const wellFormed = replies.filter(({ text }) => editsIn(text));
  const reply = wellFormed.find(({ correct }) => correct) ?? wellFormed[0];
  const patched = edited(repo.broken, editsIn(reply?.text ?? '') ?? []);
  const which = reply ? ` The patch is the commonest${reply.correct ? ' right one' : ''}.` : '';
  return (
    <Figure
      title="Bug and patch"
      headline={scoreOf(group)}
      caption={`Each part must take the robot from the square to the ring. The solver is not told which line is wrong.${which}`}
      keys={[BROKEN, PATCHED, { ...PATCHED, label: 'sound', colour: MUTED }]}
      table={() => replyTable(replies)}
    >
      <svg
        className="picture"
        viewBox={`0 0 ${WIDTH} ${PART * PARTS.length}`}
        dominantBaseline="central"
        aria-label="The program, and the robot's paths"
      >
        {PARTS.map((name, part) => (
          <g key={name} transform={`translate(0 ${part * PART})`}>
            <Listing {...repo} patched={patched} part={part} />
            <Board {...repo} patched={patched} part={part} />
          </g>
        ))}
      </svg>
    </Figure>
  );
}

/** Its bugs alone, since eight moves do not fit a list. */
function brief(problem: string): string {
  const { working, broken } = repoOf(problem);
  return editsBetween(working, broken)
    .map(([line, move]) => `${line}:${working[line - 1]}→${move}`)
    .join(' ');
}

export const REPAIR_LOOK: Look = {
  Picture: RepairPaths,
  brief,
  replyIsAnswer: true,
  replyGuide:
    'A problem is eight moves, such as U2 for two up, and then the bugs planted in them. A patch names a line and its new move.',
};
