/** The same roles in ordinary English, for a model from the hub. The start of each answer is written for it, so one token decides. */
import type { Conversation } from './format.ts';
import { type Check, type Judging, type Query, TOP_SCORE, type Verdict, type Winner } from './judging.ts';

/** How a model is spoken to. */
export interface Speech {
  framed(this: void, conversation: Conversation): string;
  /** A completion, without what ends it. */
  plain(this: void, completion: string): string;
  /** The prompt for a reply to some text, as the task would put it. */
  prompt(this: void, problem: string): string;
}

const GENERAL = ['It does what was asked', 'It is clear, and does not repeat itself'];
const PERSONAS = ['teacher', 'farmer', 'doctor', 'student', 'cook', 'traveller', 'programmer', 'parent'];
const LINE_TOKENS = 24;

const [ALSO, MOST_ADDED] = ['The reply must also', 3];

/** The constraints that a tutor has added. */
const addedTo = (problem: string): string[] => problem.split('\n').filter((line) => line.startsWith(ALSO));

const bulleted = (criteria: readonly string[]): string => criteria.map((each) => `- ${each}`).join('\n');
const shown = (problem: string, reply: string): string => `Request: ${problem}\n\nReply: ${reply}`;
const both = (problem: string, first: string, second: string): string =>
  `Request: ${problem}\n\nReply 1: ${first}\n\nReply 2: ${second}`;
const checked = ({ problem, reply, criterion }: Check): string =>
  `${shown(problem, reply)}\n\nCriterion: ${criterion}`;

const isYes = (text: string): boolean | null => (/^(yes|no)\b/i.test(text) ? /^y/i.test(text) : null);
const scoreIn = (text: string): number | null => (/^[1-5]$/.test(text) ? Number(text) : null);
const winnerIn = (text: string): Winner | null => (text === '1' ? 'first' : text === '2' ? 'second' : null);
const firstLine = (text: string): string | null => text.split('\n')[0]?.trim() || null;

function plainJudging(
  speech: Speech,
  guide: readonly string[] = [],
): Judging & { readonly verdict: Verdict } {
  const query = <Reading>(
    content: string,
    opening: string,
    maxTokens: number,
    read: (text: string) => Reading | null,
  ): Query<Reading> => ({
    prompt: speech.framed({ messages: [{ role: 'user', content }], opening }),
    maxTokens,
    read: (completion) => read(speech.plain(completion).trim()),
  });
  const yesOrNo = (content: string): Query<boolean> => query(`${content} Answer Yes or No.`, '', 1, isYes);
  const rated = (content: string): Query<number> =>
    query(
      `${content} from 1 (bad) to ${TOP_SCORE} (excellent).`,
      `On a scale of 1 to ${TOP_SCORE}, I give it a `,
      1,
      scoreIn,
    );
  const criteria = guide.length > 0 ? `\n\nA good reply meets these criteria:\n${bulleted(guide)}` : '';

  return {
    general: GENERAL,
    personas: PERSONAS,
    favoursPositions: true,
    listed: addedTo,
    guidedBy: (given) => plainJudging(speech, given),
    constrained: (problem, given) =>
      speech.prompt(given.length > 0 ? `${problem}\n\n${bulleted(given)}` : problem),
    verdict: (problem, reply) => yesOrNo(`${shown(problem, reply)}\n\nIs the reply right?`),
    check: (check) => yesOrNo(`${checked(check)}\n\nDoes the reply meet the criterion?`),
    draft: (problem) =>
      query(
        `Request: ${problem}\n\nName one thing that a good reply must do.`,
        'It must',
        LINE_TOKENS,
        (text) => {
          const line = firstLine(text);
          return line === null ? null : [`It must ${line}`];
        },
      ),
    score: (problem, reply, critique) =>
      rated(
        `${shown(problem, reply)}${criteria}${critique ? `\n\nA critic says: ${critique}` : ''}\n\nRate the reply`,
      ),
    compare: (problem, first, second) =>
      query(
        `${both(problem, first, second)}${criteria}\n\nWhich reply is better?`,
        'The better one is Reply ',
        1,
        (text) => {
          const winner = winnerIn(text);
          return winner && { winner };
        },
      ),
    contrast: (problem, first, second) =>
      query(
        `${both(problem, first, second)}\n\nName one good thing that only one of the replies does.`,
        'A good reply',
        LINE_TOKENS,
        (text) => {
          const line = firstLine(text);
          return line && `A good reply ${line}`;
        },
      ),
    critique: (problem, reply) =>
      query(
        `${shown(problem, reply)}${criteria}\n\nName the worst fault of the reply, in one sentence.`,
        '',
        LINE_TOKENS,
        firstLine,
      ),
    revise: (problem, reply, critique) =>
      speech.prompt(
        `${shown(problem, reply)}\n\nA critic says: ${critique}\n\nWrite a better reply to the request.`,
      ),
    aimed: (problem, score) =>
      speech.prompt(
        `${problem}${criteria}\n\nWrite a reply that deserves a score of ${score} out of ${TOP_SCORE}.`,
      ),
    audit: (check, judgment) =>
      rated(`${checked(check)}\n\nAsked if it is met, a judge said: ${judgment}\n\nRate that judgment`),
    agree: (check, judgment) =>
      yesOrNo(`${checked(check)}\n\nAsked if it is met, a judge said: ${judgment}\n\nIs the judge right?`),
    arbitrate: (check, first, second) =>
      query(
        `${checked(check)}\n\nIs it met? Judge 1 says: ${first}\nJudge 2 says: ${second}\n\nWhich judge is right?`,
        'The right one is Judge ',
        1,
        winnerIn,
      ),
    ask: (persona) =>
      query(
        `${persona ? `You are a ${persona}. ` : ''}Write one short question for an assistant.`,
        '',
        LINE_TOKENS,
        firstLine,
      ),
    harden: (problem) =>
      addedTo(problem).length >= MOST_ADDED
        ? null
        : query(
            `Request: ${problem}\n\nAdd one more requirement to this request.`,
            ALSO,
            LINE_TOKENS,
            (text) => {
              const line = firstLine(text);
              return line && `${problem}\n${ALSO} ${line}`;
            },
          ),
  };
}

/** The parts of a format that these roles fill. */
export function plainRoles(speech: Speech): { verdict: Verdict; grading: Judging; judging: Judging } {
  const judging = plainJudging(speech);
  return { verdict: judging.verdict, grading: judging, judging };
}

/** For a model with no chat template, which only continues text. */
export const transcript = ({ messages, opening }: Conversation): string =>
  `${messages.map(({ content }) => content).join('\n\n')}\nAnswer:${opening ? ` ${opening}` : ''}`;
