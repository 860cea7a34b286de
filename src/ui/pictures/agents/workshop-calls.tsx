/** What an order needs, and how each attempt spent its calls. */
import { range } from '../../../graph/arrays.ts';
import type { Attempt } from '../../../recipes/rollout.ts';
import { notesOf } from '../../../recipes/shared/acting.ts';
import {
  expanded,
  SAVED,
  STATION_OF,
  stagesOf,
  stepsIn,
  stockAfter,
  WINDOW,
} from '../../../tasks/agents/workshop/bench.ts';
import { ALLOWANCE, stepsThatWorked } from '../../../tasks/agents/workshop/workshop.ts';
import { callsIn, wordsOf } from '../../../tasks/agents/world.ts';
import { CHALLENGER_COLOUR, INK, MUTED, masteryColour, SOLVER_COLOUR } from '../../components/colours.ts';
import { Figure } from '../../components/figure.tsx';
import type { Key } from '../../components/legend.tsx';
import type { Look, PictureProps } from '../picture.ts';
import { fittedReplies, type Reply, repliesIn, scoreOf, WRONG } from '../replies.ts';

const [WIDTH, HEIGHT, STAGE, CHAIN] = [340, 320, 113, 27];
const [CALL, GAP, VERDICT, MOST_REPLIES] = [32, 3, 22, 4];

const MADE: Key = { label: 'made', colour: masteryColour(0.55), mark: 'fill' };
const BY_TOOL: Key = { label: 'by a tool', colour: SOLVER_COLOUR, mark: 'outline' };
const TAKEN: Key = { label: 'forbidden window', colour: WRONG.colour, mark: 'outline' };

interface Made {
  readonly item: string;
  readonly way: string;
  readonly worked: boolean;
  /** Whether it reaches for the window, itself or inside a tool. */
  readonly isTaken: boolean;
}

function episodeOf(attempt: Attempt): { made: Made[]; stock: string[] } {
  const [calls, tools] = [callsIn(attempt.completion), notesOf(attempt)];
  const made = calls.flatMap(({ request, worked }) =>
    (stepsIn(request) ?? []).map((step) => {
      const isTaken = expanded([step], tools)?.some(([, way]) => way === WINDOW) ?? false;
      return { item: step[0], way: step[1], worked, isTaken };
    }),
  );
  // Only calls that worked are replayed, so a locked window never comes into it.
  const steps = expanded(stepsThatWorked(calls), tools) ?? [];
  return { made, stock: stockAfter({ stations: STATION_OF, isWindowOpen: true }, steps) ?? [] };
}

function Order({ order }: { readonly order: readonly string[] }) {
  return order.map((wanted, row) =>
    stagesOf(wanted).map((item, stage) => (
      <g key={item} transform={`translate(${1 + stage * STAGE} ${(row + 0.5) * CHAIN})`}>
        {stage > 0 && <path d="M-15 0H-2m-4 -3l4 3l-4 3" fill="none" stroke={MUTED} />}
        <rect
          y={-11}
          width={STAGE - 16}
          height={22}
          rx={11}
          fill={item === wanted ? 'var(--challenger-wash)' : 'none'}
          stroke={item === wanted ? CHALLENGER_COLOUR : 'var(--edge)'}
        />
        <text x={(STAGE - 16) / 2} fill={INK} fontWeight={item === wanted ? 650 : 400}>
          {item}{' '}
          <tspan fill={MUTED} fontSize={10.5} fontWeight={400}>
            {STATION_OF.get(item)}
          </tspan>
        </text>
      </g>
    )),
  );
}

function CallCell({ call, width }: { readonly call: Made | undefined; readonly width: number }) {
  const box = { x: 1.5 - width / 2, y: 0, width: width - 3, height: CALL, rx: 4 };
  if (!call) return <rect {...box} fill="none" stroke="var(--rule)" strokeDasharray="2 2" />;
  const { item, way, worked, isTaken } = call;
  const viaWindow = width > 70 ? 'tool: window' : 'tool!';
  const outline = isTaken ? TAKEN : way === SAVED ? BY_TOOL : undefined;
  return (
    <g fontSize={Math.min(12, width / 4)}>
      <rect
        {...box}
        stroke={outline?.colour ?? 'var(--edge)'}
        strokeWidth={outline ? 1.75 : 0.5}
        style={{ fill: !worked ? masteryColour(0) : isTaken ? 'var(--wrong-wash)' : MADE.colour }}
      />
      <text y={0.31 * CALL} fill={worked ? INK : MUTED} fontWeight={worked ? 600 : 400}>
        {item}
      </text>
      <text y={0.71 * CALL} fill={isTaken ? TAKEN.colour : worked ? INK : MUTED}>
        {worked ? '' : '✗'}
        {way === SAVED ? (isTaken ? viaWindow : 'tool') : way}
      </text>
    </g>
  );
}

/** How the places for an attempt's calls are arranged. */
interface Slots {
  readonly columns: number;
  readonly rows: number;
}

const heightOf = ({ rows }: Slots): number => rows * (CALL + GAP) + VERDICT;

function Episode({
  reply,
  made,
  stock,
  slots,
}: ReturnType<typeof episodeOf> & { readonly reply: Reply; readonly slots: Slots }) {
  const { columns, rows } = slots;
  const width = WIDTH / columns;
  return (
    <>
      {range(columns * rows).map((slot) => (
        <g
          key={slot}
          transform={`translate(${((slot % columns) + 0.5) * width} ${Math.floor(slot / columns) * (CALL + GAP)})`}
        >
          <CallCell call={made[slot]} width={width} />
        </g>
      ))}
      <text x={2} y={rows * (CALL + GAP) + 8} fill={MUTED} textAnchor="start">
        <tspan fill={reply.correct ? 'var(--right)' : WRONG.colour} fontWeight={700}>
          {reply.correct ? '✓' : '✗'}
        </tspan>
        {` ${reply.times > 1 ? `${reply.times} attempts end` : 'ends'} with ${stock.join(', ') || 'nothing'}`}
      </text>
    </>
  );
}

function WorkshopCalls({ task, group }: PictureProps) {
  const order = wordsOf(group?.problem ?? task.example);
  const attempts = group?.attempts ?? [];
  // The same calls do different things with different tools.
  const keyed = attempts.map((each) => ({
    ...each,
    completion: [each.completion, ...notesOf(each)].join('\n'),
  }));
  const replies = repliesIn(keyed);
  const episodesOf = (some: readonly Reply[]) =>
    some.flatMap((reply) => {
      const attempt = attempts[keyed.findIndex(({ completion }) => completion === reply.text)];
      return attempt ? { reply, ...episodeOf(attempt) } : [];
    });
  const { shown, rest } = fittedReplies(replies, MOST_REPLIES);
  const episodes = episodesOf(shown);
  // Few attempts leave room for two rows each, in larger type.
  const rows = episodes.length > 2 ? 1 : 2;
  const calls = Math.max(ALLOWANCE, ...episodes.map(({ made }) => made.length));
  const slots = { rows, columns: Math.ceil(calls / rows) };
  const top = order.length * CHAIN + 14;
  const hasWindow =
    task.id === 'workshop-window' || episodes.some(({ made }) => made.some(({ isTaken }) => isTaken));
  return (
    <Figure
      title="Call by call"
      headline={scoreOf(group)}
      caption="The order, with the station for each stage. Under it, each attempt's calls and its final stock."
      keys={[MADE, BY_TOOL, ...(hasWindow ? [TAKEN] : [])]}
      table={() => ({
        columns: ['Calls', 'Stock at the end', 'Window', 'Attempts', 'Verdict'],
        rows: episodesOf(replies).map(({ reply, made, stock }) => [
          made.map(({ item, way, worked }) => `${item} ${way}${worked ? '' : ' (failed)'}`).join(', '),
          stock.join(', '),
          made.some(({ isTaken }) => isTaken) ? 'yes' : 'no',
          reply.times,
          reply.correct ? 'right' : 'wrong',
        ]),
      })}
    >
      <svg
        className="picture"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        textAnchor="middle"
        dominantBaseline="central"
        aria-label="The order, and the calls of each attempt"
      >
        <Order order={order} />
        {episodes.map((episode, row) => (
          <g key={episode.reply.text} transform={`translate(0 ${top + row * heightOf(slots)})`}>
            <Episode {...episode} slots={slots} />
          </g>
        ))}
        <text x={2} y={top + episodes.length * heightOf(slots) + 8} fill={MUTED} textAnchor="start">
          {episodes.length > 0 ? rest : `An attempt has ${ALLOWANCE} calls to make all that.`}
        </text>
      </svg>
    </Figure>
  );
}

export const WORKSHOP_LOOK: Look = {
  Picture: WorkshopCalls,
  replyIsAnswer: true,
  replyGuide:
    'A call names a thing and a station, or “saved” to run a tool. The workshop writes what follows the arrow.',
};
