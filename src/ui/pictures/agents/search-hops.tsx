/** The facts that a question leads through, how each attempt followed them, and where the solver has learnt to look. */
import { at, chunks } from '../../../graph/arrays.ts';
import { total } from '../../../learn/statistics.ts';
import { RELATIONS } from '../../../tasks/agents/people.ts';
import { pathOf, type Question, questionOf, SHELVING, SOURCES } from '../../../tasks/agents/search/search.ts';
import { callsIn, wordsOf } from '../../../tasks/agents/world.ts';
import { CHALLENGER_COLOUR, INK, MUTED, masteryColour } from '../../components/colours.ts';
import { Figure } from '../../components/figure.tsx';
import { percent } from '../../components/format.ts';
import type { Look, PictureProps } from '../picture.ts';
import { fittedReplies, type Reply, repliesIn, scoreOf, WRONG } from '../replies.ts';

const [WIDTH, HEIGHT, NAME] = [340, 320, 18];
const [CHAIN_Y, REPLIES_Y, REPLY, MOST_REPLIES] = [28, 56, 21, 4];
const [SHELVES_Y, SHELF, CELL, LABEL] = [186, 22, 26, 62];
const RECENT_STEPS = 3;

/** For each relation that a completion searched for, those searches in order. */
function searchesIn(completion: string): Map<string, { source: string; worked: boolean }[]> {
  const searches = new Map<string, { source: string; worked: boolean }[]>();
  for (const { request, worked } of callsIn(completion)) {
    const [, relation = '', source = ''] = wordsOf(request);
    searches.set(relation, [...(searches.get(relation) ?? []), { source, worked }]);
  }
  return searches;
}

/** Where the person at a place in the chain is drawn. A hop lies half way between two. */
const xOf = ({ hops }: Question, place: number): number =>
  NAME + 1 + (place * (WIDTH - 2 * NAME - 2)) / hops.length;

function Chain({ question }: { readonly question: Question }) {
  return (
    <g transform={`translate(0 ${CHAIN_Y})`}>
      {question.hops.map((hop, place) => (
        <g key={hop}>
          <path
            d={`M${xOf(question, place) + NAME} 0H${xOf(question, place + 1) - NAME - 2}m-5 -4l5 4l-5 4`}
            fill="none"
            stroke={CHALLENGER_COLOUR}
            strokeWidth={1.5}
          />
          <text x={xOf(question, place + 0.5)} y={-19} fill="var(--challenger)" fontWeight={600}>
            {hop}
          </text>
        </g>
      ))}
      {pathOf(question).map((person, place) => (
        <g key={place} transform={`translate(${xOf(question, place)} 0)`}>
          <rect x={-NAME} y={-11} width={2 * NAME} height={22} rx={11} fill="var(--blank)" stroke={INK} />
          <text fill={INK}>{person}</text>
        </g>
      ))}
    </g>
  );
}

function Followed({
  question,
  reply,
  y,
}: {
  readonly question: Question;
  readonly reply: Reply;
  readonly y: number;
}) {
  const searches = searchesIn(reply.text);
  return (
    <g transform={`translate(0 ${y})`}>
      <text x={2} fill={MUTED} textAnchor="start">
        {reply.times}×
      </text>
      {question.hops.map((hop, place) => {
        const made = searches.get(hop) ?? [];
        const [found, misses] = [
          made.find(({ worked }) => worked),
          made.filter(({ worked }) => !worked).length,
        ];
        return (
          <g key={hop} transform={`translate(${xOf(question, place + 0.5)} 0)`}>
            {made.length > 0 && (
              <rect
                x={-34}
                y={-9}
                width={68}
                height={18}
                rx={4}
                className="cell"
                style={{ fill: masteryColour(found ? 0.55 : 0) }}
              />
            )}
            <text fill={INK} fontSize={11.5}>
              <tspan fill={WRONG.colour}>{misses > 3 ? `${misses}✗` : '✗'.repeat(misses)}</tspan>
              {found && ` ${found.source.slice(1)}`}
            </text>
          </g>
        );
      })}
      <text
        x={WIDTH - 4}
        fill={reply.correct ? 'var(--right)' : WRONG.colour}
        fontWeight={700}
        textAnchor="end"
      >
        {reply.correct ? '✓' : '✗'}
      </text>
    </g>
  );
}

interface Shelf {
  readonly relation: string;
  /** For each source, the share of first searches that went there. */
  readonly shares: readonly number[];
}

function shelvesOf(recent: PictureProps['recent']): Shelf[] {
  const attempts = recent
    .slice(-RECENT_STEPS)
    .flatMap(({ groups }) => groups.flatMap((group) => group.attempts));
  const searches = attempts.map(({ completion }) => searchesIn(completion));
  return RELATIONS.map((relation) => {
    const counts = SOURCES.map(
      (source) => searches.filter((each) => each.get(relation)?.[0]?.source === source).length,
    );
    return { relation, shares: counts.map((count) => count / Math.max(1, total(counts))) };
  });
}

function Shelves({
  shelves,
  asked,
}: {
  readonly shelves: readonly Shelf[];
  readonly asked: readonly string[];
}) {
  return chunks(shelves, shelves.length / 2).map((half, side) => (
    <g key={side} transform={`translate(${LABEL + 3 + side * (WIDTH / 2)} ${SHELVES_Y})`} fontSize={11}>
      {SOURCES.map((source, column) => (
        <text key={source} x={(column + 0.5) * CELL} y={-8} fill={MUTED} fontSize={9.5}>
          {source.slice(1)}
        </text>
      ))}
      {half.map(({ relation, shares }, row) => (
        <g key={relation} transform={`translate(0 ${(row + 0.5) * SHELF})`}>
          <text
            x={-4}
            textAnchor="end"
            fill={asked.includes(relation) ? 'var(--challenger)' : MUTED}
            fontWeight={asked.includes(relation) ? 650 : 400}
          >
            {relation}
          </text>
          {SOURCES.map((source, column) => (
            <g key={source} transform={`translate(${(column + 0.5) * CELL} 0)`}>
              <title>{`${relation} ${source}: ${percent(at(shares, column))} of first searches`}</title>
              <rect
                x={1 - CELL / 2}
                y={1 - SHELF / 2}
                width={CELL - 2}
                height={SHELF - 2}
                rx={3}
                className="cell"
                style={{ fill: masteryColour(at(shares, column)) }}
              />
              {SHELVING.get(relation) === source && <circle r={3} fill={INK} />}
            </g>
          ))}
        </g>
      ))}
    </g>
  ));
}

function SearchHops({ task, group, recent }: PictureProps) {
  const question = questionOf(group?.problem ?? task.example);
  const { shown, rest } = fittedReplies(repliesIn(group?.attempts), MOST_REPLIES);
  const shelves = shelvesOf(recent);
  return (
    <Figure
      title="Hop by hop"
      headline={scoreOf(group)}
      caption="The store's facts, and under them each attempt's misses (✗) and the source that had the fact."
      keys={[
        { label: 'searched first', colour: masteryColour(1), mark: 'fill' },
        { label: 'really kept here', colour: INK, mark: 'dot' },
      ]}
      table={() => ({
        columns: ['Relation', 'Kept in', ...SOURCES.map((source) => `First searches in ${source}`)],
        rows: shelves.map(({ relation, shares }) => [
          relation,
          SHELVING.get(relation),
          ...shares.map((share) => percent(share)),
        ]),
      })}
    >
      <svg
        className="picture"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        textAnchor="middle"
        dominantBaseline="central"
        aria-label="The hops of the question, and where each relation is sought"
      >
        <Chain question={question} />
        {shown.map((reply, row) => (
          <Followed key={reply.text} question={question} reply={reply} y={REPLIES_Y + row * REPLY} />
        ))}
        <text x={2} y={REPLIES_Y + (MOST_REPLIES - 1) * REPLY} fill={MUTED} textAnchor="start">
          {rest}
        </text>
        <text y={SHELVES_Y - 30} fill={INK} fontWeight={600} textAnchor="start">
          Where it has looked first, lately
        </text>
        <Shelves shelves={shelves} asked={question.hops} />
      </svg>
    </Figure>
  );
}

export const SEARCH_LOOK: Look = {
  Picture: SearchHops,
  // In a list, the store's number would crowd out the hops.
  brief: (problem) => wordsOf(problem).slice(1).join(' '),
  replyGuide:
    "A question is a store's number, a person and some relations. A search names a person, a relation and a source, and the store writes what follows the arrow.",
};
