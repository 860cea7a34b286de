/** The prompts by which `english-1` takes each role about a story. */
import { type Check, type Judging, type Query, WINNERS, type Winner } from '../../model/judging.ts';
import { CRITERIA, GRAMMAR, instructionOf, isInstruction, MOST, phrasesIn, SENSE } from './instruction.ts';
import { lineIn, PERSONAS, STOP, withArticle } from './words.ts';

export const NO_FAULT = 'nothing';
export const STORY_TOKENS = 28;
/** A phrase is at most three tokens, and a mark follows it. */
const PHRASE_TOKENS = 4;
const INSTRUCTION_TOKENS = 2 + MOST * PHRASE_TOKENS;

/** A query whose completion is one line. */
export function lineQuery<Reading>(
  prompt: string,
  maxTokens: number,
  read: (line: string) => Reading | null | undefined,
): Query<Reading> {
  return {
    prompt,
    maxTokens,
    read(completion) {
      const line = lineIn(completion);
      return line === null ? null : (read(line) ?? null);
    },
  };
}

/** A query that is over in a fixed number of tokens, and so needs no stop. */
export function briefQuery<Reading>(
  prompt: string,
  maxTokens: number,
  pattern: RegExp,
  read: (word: string) => Reading | undefined,
): Query<Reading> {
  return {
    prompt,
    maxTokens,
    read(completion) {
      const word = pattern.exec(completion)?.[1];
      return word === undefined ? null : (read(word) ?? null);
    },
  };
}

const isYes = (word: string): boolean => word === 'yes';
const asWinner = (word: string): Winner | undefined => WINNERS.find((each) => each === word);
const asCriterion = (line: string): string | null => (CRITERIA.includes(line) ? line : null);
const scoreQuery = (prompt: string): Query<number> => briefQuery(prompt, 1, /^ ([1-5])$/, Number);

export const storyText = (story: string): string => ` Story: ${story}${STOP}`;
export const checkText = (criterion: string): string => ` Check: ${criterion}?`;
/** The judge points to a word, and then gives its verdict: ` forest, no`. */
export const checkQuery = (prompt: string): Query<boolean> =>
  briefQuery(prompt, 3, /^ \w+, (yes|no)$/, isYes);

export const answered = (instruction: string, story: string): string => ` ${instruction} ${story}${STOP}`;
export const paired = (instruction: string, first: string, second: string): string =>
  ` ${instruction} First: ${first} Second: ${second}`;
const checked = ({ reply, criterion }: Check): string => storyText(reply) + checkText(criterion);
const criticised = (critique: string): string => ` Fix: ${critique || NO_FAULT}${STOP}`;

export const storyJudging: Judging = {
  general: [GRAMMAR, SENSE],
  listed: phrasesIn,
  constrained: (_, criteria) => ` ${instructionOf(criteria)}`,
  check: (check) => checkQuery(checked(check)),
  draft: (problem) =>
    lineQuery(` ${problem} Rubric:`, (MOST + 2) * PHRASE_TOKENS, (line) => [
      ...new Set(line.split(', ').filter(asCriterion)),
    ]),
  score: (problem, reply, critique) =>
    scoreQuery(`${answered(problem, reply)}${critique === undefined ? '' : criticised(critique)} Score:`),
  // It scores each, and then names the better: ` 3 4, second`.
  compare: (problem, first, second) =>
    briefQuery(`${paired(problem, first, second)} Better:`, 4, /^ (\d \d, \w+)$/, (words) => {
      const [scores = '', named = ''] = words.split(', ');
      const winner = asWinner(named);
      return winner && { winner, scores: scores.split(' ').map(Number) };
    }),
  contrast: (problem, first, second) =>
    lineQuery(`${paired(problem, first, second)} Differ:`, PHRASE_TOKENS, asCriterion),
  critique: (problem, reply) =>
    lineQuery(`${answered(problem, reply)} Fix:`, PHRASE_TOKENS, (line) =>
      line === NO_FAULT ? '' : asCriterion(line),
    ),
  revise: (problem, reply, critique) => `${answered(problem, reply)}${criticised(critique)} Revise:`,
  aimed: (problem, score) => ` ${problem} Aim: ${score}`,
  audit: (check, judgment) => scoreQuery(`${checked(check)}${judgment} Audit:`),
  agree: (check, judgment) => briefQuery(`${checked(check)}${judgment} Agree:`, 1, /^ (yes|no)$/, isYes),
  arbitrate: (check, first, second) =>
    briefQuery(`${checked(check)}${first} or${second} Better:`, 1, /^ (\w+)$/, asWinner),
  personas: PERSONAS,
  ask: (persona) =>
    lineQuery(` Ask:${persona ? ` as ${withArticle(persona)},` : ''}`, INSTRUCTION_TOKENS, (line) =>
      isInstruction(line) ? line : null,
    ),
  harden: (problem) =>
    phrasesIn(problem).length >= MOST
      ? null
      : lineQuery(` ${problem} Add:`, PHRASE_TOKENS, (line) => {
          const harder = instructionOf([...phrasesIn(problem), line]);
          return isInstruction(harder) ? harder : null;
        }),
};
