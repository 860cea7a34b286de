/** A packing in its square, and how it differs from an earlier one. */
import { at } from '../../../graph/arrays.ts';
import { CIRCLES, centresOf, type Point, radiiOf, SIDE } from '../../../tasks/agents/packing/packing.ts';
import { INK, MUTED, masteryColour, SOLVER_COLOUR } from '../../components/colours.ts';
import type { Key } from '../../components/legend.tsx';
import type { EditedProps } from '../picture.ts';

export const GREW: Key = { label: 'grew', colour: masteryColour(1), mark: 'fill' };
export const SHRANK: Key = {
  label: 'shrank',
  colour: 'color-mix(in srgb, var(--wrong) 25%, var(--blank))',
  mark: 'fill',
};
export const BEFORE: Key = { label: 'before', colour: MUTED, mark: 'line', dash: '3 3' };

/** One move is far too short to see, so its arrow is drawn at this length. */
const ARROW = 62;

/** For each circle, how far its centre lies from where it was. */
export function shiftsBetween(parent: string, child: string): Point[] {
  const before = centresOf(parent);
  return centresOf(child).map(([x, y], index) => [x - at(before, index)[0], y - at(before, index)[1]]);
}

function Arrow({ shift: [right, up], radius }: { readonly shift: Point; readonly radius: number }) {
  const from = Math.max(34, Math.min(radius - ARROW / 2, 44));
  return (
    <path
      d={`M${from} 0h${ARROW}m-20 -17l20 17l-20 17`}
      transform={`rotate(${(Math.atan2(-up, right) * 180) / Math.PI})`}
      fill="none"
      stroke={INK}
      strokeWidth={7}
      strokeLinecap="round"
      strokeLinejoin="round"
    />
  );
}

/** In the packing's own units. `hasArrows` suits a parent that is one diff away. */
export function Circles({
  problem,
  parent = problem,
  hasArrows = false,
}: EditedProps & { readonly hasArrows?: boolean }) {
  const [radii, earlier, shifts] = [radiiOf(problem), radiiOf(parent), shiftsBetween(parent, problem)];
  const centres = centresOf(problem).map(([x, y]) => `translate(${x} ${SIDE - y})`);
  return (
    <g textAnchor="middle" dominantBaseline="central" fontSize={46}>
      <rect width={SIDE} height={SIDE} fill="var(--blank)" stroke={MUTED} strokeWidth={4} />
      {radii.map((radius, index) => {
        const change = hasArrows ? radius - at(earlier, index) : 0;
        const fill = change > 0 ? GREW.colour : change < 0 ? SHRANK.colour : masteryColour(0.35);
        return (
          <circle
            key={index}
            transform={centres[index]}
            r={radius}
            stroke={SOLVER_COLOUR}
            strokeWidth={4}
            style={{ fill }}
          />
        );
      })}
      {parent !== problem &&
        centresOf(parent).map(([x, y], index) => (
          <circle
            key={index}
            cx={x}
            cy={SIDE - y}
            r={earlier[index]}
            fill="none"
            stroke={MUTED}
            strokeWidth={3}
            strokeDasharray="10 10"
          />
        ))}
      {shifts.map((shift, index) => (
        <g key={index} transform={centres[index]}>
          <text fill={INK}>{CIRCLES[index]}</text>
          {hasArrows && shift.some((along) => along !== 0) && (
            <Arrow shift={shift} radius={at(radii, index)} />
          )}
        </g>
      ))}
    </g>
  );
}

export function Portrait(props: Parameters<typeof Circles>[0]) {
  return (
    <svg viewBox={`-4 -4 ${SIDE + 8} ${SIDE + 8}`} aria-label="The packing">
      <Circles {...props} />
    </svg>
  );
}
