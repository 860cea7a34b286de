import { INK, MUTED, SOLVER_COLOUR } from '../components/colours.ts';
import { counted, signed } from '../components/format.ts';
import { Scroller } from '../components/scroller.tsx';
import { useSize } from '../components/use-size.ts';
import type { Placed, Tree } from './tree-layout.ts';

const [LEAST_ROW, MOST_ROW, CHARACTER, VERDICT, ROOT] = [19, 34, 7, 18, 8];

export type Shading = 'value' | 'scorer';

/** From −1 to 1. */
export const shadeOf = (worth: number): string =>
  `color-mix(in srgb, ${worth < 0 ? 'var(--wrong)' : SOLVER_COLOUR} ${Math.round(40 * Math.min(1, Math.abs(worth)))}%, var(--blank))`;

interface Props {
  readonly tree: Tree;
  /** The last descent that is drawn. */
  readonly upTo: number;
  readonly shading: Shading;
}

export function TreeDrawing({ tree: { nodes, rootRow, rows }, upTo, shading }: Props) {
  const [box, size] = useSize();
  const deepest = Math.max(1, ...nodes.map(({ depth }) => depth));
  const pill = 12 + CHARACTER * Math.max(2, ...nodes.map(({ text }) => text.length));
  // Less a scroll bar.
  const column = Math.max(pill + 14, (size.width - ROOT - VERDICT - 14) / deepest);
  const rowHeight = Math.max(LEAST_ROW, Math.min(MOST_ROW, size.height / rows));
  const rightOf = (depth: number): number => ROOT + depth * column;
  const height = Math.max(size.height, rows * rowHeight);
  const yOf = (row: number): number => height / 2 + (row + 0.5 - rows / 2) * rowHeight;
  const mostVisits = Math.max(1, ...nodes.map(({ visits }) => visits));
  function edgeTo({ parentId, depth, row }: Placed): string {
    const from = yOf(nodes.find(({ id }) => id === parentId)?.row ?? rootRow);
    const [left, right] = [rightOf(depth - 1), rightOf(depth) - pill];
    return `M${left} ${from}C${(left + right) / 2} ${from} ${(left + right) / 2} ${yOf(row)} ${right} ${yOf(row)}`;
  }
  return (
    <div ref={box} className="plot">
      <Scroller label="The search tree">
        <svg
          width={Math.floor(rightOf(deepest) + VERDICT)}
          height={Math.floor(height)}
          textAnchor="middle"
          dominantBaseline="central"
          aria-label="The steps that were tried, from the problem on the left"
        >
          {nodes
            .filter(({ descent }) => descent <= upTo)
            .map((node) => (
              <g key={node.id} className="tree-node" style={{ animationDelay: `${30 * node.depth}ms` }}>
                <title>{`${node.reply}: ${counted(node.visits, 'visit')}, value ${signed(node.value)}, scorer ${signed(node.scorer)}`}</title>
                <path
                  d={edgeTo(node)}
                  fill="none"
                  stroke={node.visits > 0 ? MUTED : 'var(--edge)'}
                  strokeWidth={1 + (4 * node.visits) / mostVisits}
                  strokeDasharray={node.visits > 0 ? undefined : '2 3'}
                />
                <g transform={`translate(${rightOf(node.depth)} ${yOf(node.row)})`}>
                  <rect
                    x={-pill}
                    y={-8.5}
                    width={pill}
                    height={17}
                    rx={node[shading] < 0 ? 2 : 8.5}
                    stroke={node.descent === upTo ? INK : 'var(--edge)'}
                    strokeWidth={node.descent === upTo ? 1.5 : 0.75}
                    style={{ fill: shadeOf(node[shading]) }}
                  />
                  <text x={-pill / 2} fill={INK}>
                    {node.text}
                  </text>
                  {node.correct !== undefined && (
                    <text
                      x={VERDICT / 2}
                      fill={node.correct ? 'var(--right)' : 'var(--wrong)'}
                      fontWeight={700}
                    >
                      {node.correct ? '✓' : '✗'}
                    </text>
                  )}
                </g>
              </g>
            ))}
          <circle cx={ROOT - 2} cy={yOf(rootRow)} r={5} fill={INK} />
        </svg>
      </Scroller>
    </div>
  );
}
