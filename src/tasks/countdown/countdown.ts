/**
 * Countdown: use each number once to reach the target. `2 3 5 = 11` is asked as `? 2 3 5>11` and solved from left
 * to right, with the total after each move, as ` 2*3=6+5=11.`
 */
import { at, range } from '../../graph/arrays.ts';
import type { Random } from '../../graph/random.ts';
import { InputError, quoted } from '../../model/errors.ts';
import type { Format } from '../../model/format.ts';
import { demonstrations, type SymbolBase } from '../base.ts';
import { defineTask, type QuestionTask } from '../task.ts';
import { applied, canReach, LARGEST, movesFrom, SIGNS, without } from './arithmetic.ts';

const [FEWEST, MOST] = [2, 5];
const NUMBERS = range(6).map((index) => index + 1);
const TOTALS = range(LARGEST + 1);
/** How often the base's teacher miscounts a move that crosses ten. */
const MISCOUNTS = 0.65;

export interface Round {
  /** In rising order. */
  readonly numbers: readonly number[];
  readonly target: number;
}

const wholesIn = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number);
const rising = (numbers: readonly number[]): number[] => numbers.toSorted((a, b) => a - b);
const problemOf = ({ numbers, target }: Round): string => `${numbers.join(' ')} = ${target}`;

/** The last number in the text is the target. */
export function roundOf(text: string): Round {
  const wholes = wholesIn(text);
  return { numbers: rising(wholes.slice(0, -1)), target: at(wholes, -1) };
}

function described(problem: string): string {
  const { numbers, target } = roundOf(problem);
  return ` ${numbers.join(' ')}>${target}`;
}

function faultIn({ numbers, target }: Round): string | null {
  if (numbers.length < FEWEST || numbers.length > MOST)
    return `it must have ${FEWEST} to ${MOST} numbers before the target, not ${numbers.length}`;
  const wrong = numbers.find((number) => !NUMBERS.includes(number));
  if (wrong !== undefined) return `${wrong} is not a number from 1 to ${NUMBERS.length}`;
  if (target > LARGEST) return `the target must be from 0 to ${LARGEST}`;
  return canReach(target, null, numbers)
    ? null
    : `no chain of +, - and * that stays within 0 to ${LARGEST} makes ${target} from all of these numbers`;
}

function readProblem(typed: string): string {
  const text = typed.normalize('NFKC').trim();
  const fault = /^\[?[\d\s,]*\d\]?\s*([-=]?>|[=→:]|make|to)\s*\d+$/i.test(text)
    ? faultIn(roundOf(text))
    : 'it needs whole numbers, then "=" and the target';
  if (fault !== null) throw new InputError(`${quoted(typed)} is not a problem like 2 3 5 = 11: ${fault}`);
  return problemOf(roundOf(text));
}

/** Checks every total that the working claims, so no slip of arithmetic can land on the target. */
function isCorrect(problem: string, answer: string): boolean {
  if (!/^\d([-+*]\d=\d+)+$/.test(answer)) return false;
  const { numbers, target } = roundOf(problem);
  let total = Number(answer[0]);
  const used = [total];
  for (const move of answer.matchAll(/([-+*])(\d)=(\d+)/g)) {
    used.push(Number(move[2]));
    total = applied(total, at(move, 1), Number(move[2]));
    if (total > LARGEST || String(total) !== move[3]) return false;
  }
  return total === target && rising(used).join() === numbers.join();
}

function runs(start: string): boolean {
  const moves = [...start.matchAll(/(?<=[ =](\d+))([-+*])(\d)=(\d+)/g)];
  return moves.every(
    ([, total, sign = '', number, next]) => applied(Number(total), sign, Number(number)) === Number(next),
  );
}

function demonstrate(problem: string, random: Random): string {
  const { numbers, target } = roundOf(problem);
  const working = (total: number | null, left: readonly number[]): string => {
    if (left.length === 0) return '.';
    const legal = movesFrom(total, left);
    const aimed = legal.filter((move) => canReach(target, move.total, without(left, move.number)));
    // After a miscount, the target may be out of reach.
    const { sign, number, total: right } = random.pick(aimed.length > 0 ? aimed : legal);
    const rest = without(left, number);
    if (total === null) return ` ${number}${working(right, rest)}`;
    const slips = rest.length > 0 && total < 10 !== right < 10 && random.uniform() < MISCOUNTS;
    const next = slips ? right - Math.sign(right - total) : right;
    return `${sign}${number}=${next}${working(next, rest)}`;
  };
  return working(null, numbers);
}

export const countdown = defineTask({
  id: 'countdown',
  title: 'Countdown',
  summary:
    'Reach the target by adding, subtracting and multiplying, using each number once. Many answers are right. The base plans imperfectly, and miscounts when its total crosses ten.',
  singleAnswer: false,
  levels: range(MOST - FEWEST + 1).map((index) => FEWEST + index),
  levelUnit: 'numbers',
  levelOf: (problem) => roundOf(problem).numbers.length,
  generate(level, random) {
    for (;;) {
      const numbers = rising(range(level).map(() => random.pick(NUMBERS)));
      const targets = TOTALS.filter((target) => canReach(target, null, numbers));
      if (targets.length > 0) return problemOf({ numbers, target: random.pick(targets) });
    }
  },
  canonical: (problem) => problemOf(roundOf(problem)),
  readProblem,
  example: '2 3 5 = 11',
  isCorrect,
  runs,
});

const format: Format = {
  stop: '.',
  prompt: (problem) => `?${described(problem)}`,
  maxTokens: (problem) => 2 * roundOf(problem).numbers.length,
  answerOf: (_, reply) => /^ (\d(?:[-+*]\d=\d+)+)\.$/.exec(reply)?.[1] ?? null,
  challenge: {
    prompt: '|',
    maxTokens: MOST + 2,
    write: (problem) => `${described(problem)}.`,
    read: (reply) =>
      /^( \d)+>\d+\.$/.test(reply) && faultIn(roundOf(reply)) === null ? problemOf(roundOf(reply)) : null,
  },
};

export const countdownPlan = {
  symbols: [
    '.',
    '?',
    '|',
    ...[' ', ...SIGNS].flatMap((sign) => NUMBERS.map((number) => `${sign}${number}`)),
    ...['>', '='].flatMap((mark) => TOTALS.map((total) => `${mark}${total}`)),
  ],
  steps: 4000,
  levelWeights: [1, 5, 8, 6],
  notTaught: `To count across ten. In the demonstrations, a move that took the total from one digit to two, or back, fell one short ${100 * MISCOUNTS}% of the time, unless it was the last move. The working went on from the wrong total.`,
  demonstrate,
};

export const countdownBase: SymbolBase<QuestionTask> = {
  task: countdown,
  name: 'countdown-1',
  format,
  pretraining: demonstrations(countdown, format, countdownPlan),
};
