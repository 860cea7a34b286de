/** A passage's facts, which way round the copies were taught each, and what that does to held-out answers. */
import type { Attempt } from '../../../recipes/rollout.ts';
import { type Fact, factsOf, passageOf, questionsOn } from '../../../tasks/agents/passages/passages.ts';
import { CHALLENGER_COLOUR, INK, MUTED, masteryColour, SOLVER_COLOUR } from '../../components/colours.ts';
import { Figure } from '../../components/figure.tsx';
import { percent } from '../../components/format.ts';
import type { Look, PictureProps } from '../picture.ts';
import { scoreOf } from '../replies.ts';

const [WIDTH, HEIGHT, ROW, TOP, BARS] = [340, 320, 52, 22, 252];
const [FIRST, SECOND, NAME] = [112, 312, 23];
const WAYS = ['as written', 'reversed'];

/** For each copy that answered, the texts that it was trained on. */
const lessonsOf = (attempts: readonly Attempt[]): string[] =>
  attempts.map(({ annotations }) => annotations?.['trained on']).filter((texts) => typeof texts === 'string');

/** How many copies were taught it as written, and how many reversed. */
function timesTaught([relation, first, second]: Fact, lessons: readonly string[]): number[] {
  return [`${relation} ${first} ${second} `, `${relation} ${second} ${first} `].map(
    (line) => lessons.filter((texts) => texts.includes(line)).length,
  );
}

interface FactProps {
  readonly fact: Fact;
  readonly lessons: readonly string[];
  /** The way round that it is asked, if it is. */
  readonly asked: number | undefined;
}

function FactRow({ fact, lessons, asked }: FactProps) {
  const [relation, ...people] = fact;
  const [left, right] = [FIRST + NAME + 5, SECOND - NAME - 5];
  return (
    <>
      <text x={2} textAnchor="start" fill={asked === undefined ? INK : 'var(--challenger)'} fontWeight={600}>
        {relation}
      </text>
      {timesTaught(fact, lessons).map((times, way) => (
        <g key={way}>
          <path
            d={way === 0 ? `M${left} -5H${right}l-7 -5` : `M${right} 5H${left}l7 5`}
            fill="none"
            stroke={times > 0 ? SOLVER_COLOUR : 'var(--edge)'}
            strokeWidth={1 + (2.5 * times) / Math.max(1, lessons.length)}
            strokeDasharray={times > 0 ? undefined : '3 3'}
            strokeLinejoin="round"
          />
          {lessons.length > 0 && (
            <text x={(left + right) / 2} y={way === 0 ? -14 : 15} fill={MUTED} fontSize={11}>
              {times} of {lessons.length}
            </text>
          )}
        </g>
      ))}
      {people.map((person, side) => {
        const isAnswer = asked === 1 - side;
        return (
          <g key={person} transform={`translate(${side === 0 ? FIRST : SECOND} 0)`}>
            <rect
              x={-NAME}
              y={-12}
              width={2 * NAME}
              height={24}
              rx={12}
              fill={isAnswer ? 'var(--challenger-wash)' : 'var(--blank)'}
              stroke={isAnswer ? CHALLENGER_COLOUR : 'var(--edge)'}
              strokeWidth={isAnswer ? 2 : 1}
            />
            <text fill={INK}>{person}</text>
          </g>
        );
      })}
    </>
  );
}

function PassageFacts({ task, group, evaluated, asOf }: PictureProps) {
  const problem = group?.problem ?? task.example;
  const passage = passageOf(problem);
  const [facts, place] = [factsOf(passage), questionsOn(passage).indexOf(problem)];
  const lessons = lessonsOf(group?.attempts ?? []);
  const taught =
    lessons.length > 0 ? ' An arrow counts the copies that were trained on a fact that way round.' : '';
  return (
    <Figure
      title={`Passage ${passage}`}
      headline={scoreOf(group)}
      caption={`Each fact is written left to right, and asked from either end.${taught}${asOf}`}
      keys={[
        { label: 'the answer', colour: CHALLENGER_COLOUR, mark: 'outline' },
        { label: 'trained on', colour: SOLVER_COLOUR, mark: 'line' },
      ]}
      table={() => ({
        columns: ['Fact', ...WAYS.map((way) => `Copies taught it ${way}`)],
        rows: facts.map((fact) => [fact.join(' '), ...timesTaught(fact, lessons)]),
      })}
    >
      <svg
        className="picture"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        textAnchor="middle"
        dominantBaseline="central"
        aria-label="The passage's facts"
      >
        {facts.map((fact, row) => (
          <g key={row} transform={`translate(0 ${TOP + row * ROW})`}>
            <FactRow
              fact={fact}
              lessons={lessons}
              asked={Math.floor(place / 2) === row ? place % 2 : undefined}
            />
          </g>
        ))}
        {evaluated?.accuracyByLevel && (
          <text x={2} y={BARS - 12} fill={INK} fontWeight={600} textAnchor="start">
            Held-out accuracy, when a fact is asked
          </text>
        )}
        {evaluated?.accuracyByLevel?.map((accuracy, way) => {
          const [from, length] = [FIRST - NAME, accuracy * (WIDTH - FIRST - 20)];
          return (
            <g key={way} transform={`translate(0 ${BARS + 16 + way * 27})`} textAnchor="start">
              <text x={2} fill={MUTED}>
                {WAYS[way]}
              </text>
              <rect x={from} y={-10} width={length} height={20} rx={3} style={{ fill: masteryColour(1) }} />
              <text x={from + length + 6} fill={INK}>
                {percent(accuracy)}
              </text>
            </g>
          );
        })}
      </svg>
    </Figure>
  );
}

export const PASSAGES_LOOK: Look = {
  Picture: PassageFacts,
  replyIsAnswer: true,
  replyGuide:
    "A question gives a passage's number, a relation and a person. The model sees only the last two.",
};
