/** A packing before and after its best diff, beside what each diff gained. */
import type { Group } from '../../../recipes/rollout.ts';
import { CIRCLES, patched, SIDE, scoreOf } from '../../../tasks/agents/packing/packing.ts';
import { INK, MUTED, SOLVER_COLOUR } from '../../components/colours.ts';
import { Figure } from '../../components/figure.tsx';
import { fixed, signed } from '../../components/format.ts';
import { Verdict } from '../../components/verdict.tsx';
import type { AnswersProps, EditedProps, Look, PictureProps } from '../picture.ts';
import { WRONG } from '../replies.ts';
import { BEFORE, Circles, GREW, Portrait, SHRANK, shiftsBetween } from './circles.tsx';
import './packing.css';

const [WIDTH, HEIGHT, SQUARE, AXIS] = [340, 320, 262, 298];
/** By the signs of a shift: up to down, and then left to right. */
const HEADINGS = ['↖↑↗', '← →', '↙↓↘'];

const scoreText = (program: string): string => fixed(scoreOf(program), 3);
const brief = (program: string): string => `radii ${scoreText(program)}`;

interface Child {
  readonly diff: string;
  readonly program: string;
  readonly gain: number;
}

function childOf(parent: string, diff: string | null): Child | undefined {
  const program = diff === null ? null : patched(parent, diff);
  return diff === null || program === null
    ? undefined
    : { diff, program, gain: scoreOf(program) - scoreOf(parent) };
}

/** The best first. */
const childrenIn = (parent: string, group: Group | undefined): Child[] =>
  (group?.attempts ?? [])
    .flatMap(({ answer }) => childOf(parent, answer) ?? [])
    .sort((a, b) => b.gain - a.gain);

function Gains({ gains }: { readonly gains: readonly number[] }) {
  const reach = Math.max(0.001, ...gains.map(Math.abs));
  const xOf = (gain: number): number => ((gain / reach) * (SQUARE - 12)) / 2;
  return (
    <g
      transform={`translate(${WIDTH / 2} ${AXIS - 12})`}
      fontSize={11}
      fill={MUTED}
      dominantBaseline="central"
    >
      <path d={`M${-SQUARE / 2} 0h${SQUARE}M0 -7v14`} stroke="var(--edge)" />
      {gains.map((gain, index) => (
        <circle
          key={index}
          cx={xOf(gain)}
          r={4.5}
          fill={gain > 0 ? SOLVER_COLOUR : WRONG.colour}
          stroke={index === 0 ? INK : 'var(--blank)'}
        />
      ))}
      <text x={-SQUARE / 2} y={19}>
        {signed(-reach, 4)}
      </text>
      <text y={19} textAnchor="middle">
        what each diff gained
      </text>
      <text x={SQUARE / 2} y={19} textAnchor="end">
        {signed(reach, 4)}
      </text>
    </g>
  );
}

function PackingDiff({ task, group }: PictureProps) {
  const parent = group?.problem ?? task.example;
  const children = childrenIn(parent, group);
  const [best] = children;
  return (
    <Figure
      title="Sum of radii"
      headline={`${scoreText(parent)}${best ? ` → ${scoreText(best.program)}` : ''}`}
      caption={
        best
          ? 'The packing after its best diff. Arrows show which way a centre moved, much enlarged.'
          : 'Each circle grows until it meets a wall, or is half way to a neighbour.'
      }
      keys={best ? [GREW, SHRANK, BEFORE] : []}
      table={() => ({
        columns: ['Diff', 'Sum of radii', 'Gain'],
        rows: [
          ['none', scoreText(parent), ''],
          ...children.map(({ diff, program, gain }) => [diff, scoreText(program), signed(gain, 4)]),
        ],
      })}
    >
      <svg className="picture" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-label="Twelve circles in a square">
        <g transform={`translate(${(WIDTH - SQUARE) / 2} 4) scale(${SQUARE / SIDE})`}>
          <Circles problem={best?.program ?? parent} parent={parent} hasArrows />
        </g>
        {best && <Gains gains={children.map(({ gain }) => gain)} />}
      </svg>
    </Figure>
  );
}

/** The circles that moved since its parent. */
function Moves({ problem, parent }: EditedProps) {
  if (parent === undefined) return brief(problem);
  return shiftsBetween(parent, problem)
    .flatMap(([right, up], index) =>
      right || up ? `${CIRCLES[index]}${HEADINGS[1 - Math.sign(up)]?.[1 + Math.sign(right)]}` : [],
    )
    .join(' ');
}

function PackedAnswers({ answers, step, Tokens }: AnswersProps) {
  return answers.map((answer, index) => {
    const child = childOf(answer.problem, answer.answer);
    return (
      <div key={index} className="reply packed">
        <p className="aside">
          <b>{index === 0 ? 'Base model' : `Solver at step ${step}`}</b>, from {scoreText(answer.problem)}
        </p>
        <Portrait problem={child?.program ?? answer.problem} parent={answer.problem} hasArrows />
        <Tokens rollout={answer} />
        <Verdict correct={answer.correct}>
          <b>{child ? signed(child.gain, 4) : 'none'}</b>
        </Verdict>
      </div>
    );
  });
}

export const PACKING_LOOK: Look = {
  Picture: PackingDiff,
  Portrait,
  Edited: Moves,
  Answers: PackedAnswers,
  spoken: brief,
  startsPhrase: (token) => CIRCLES.includes(token.trim()),
  replyIsAnswer: true,
  treeGuide: 'The dashed circles are that first one.',
  replyGuide:
    'Each move names a circle, repeats which way it is being pushed, and shifts it by 1 or 4 thousandths.',
};
