/** The teacher whom the base imitates. It knows every step but four. */
import { at, need, range } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { type List, programsBetween, STEPS, written } from './language.ts';
import { namesInWorking, puzzleOf, spelt } from './puzzle.ts';

export const UNTAUGHT: readonly string[] = ['neg', 'triple', 'five', 'nine'];
/** How often it guesses the right digit, and each of some wrong ones. A wrong one is the favourite. */
export const GUESS_WEIGHTS: readonly number[] = [2, 3, 2, 2];

const DIGITS = range(10);

/** What a step of a working, such as `neg` or its undoing `~neg`, makes of one first digit. */
export interface Fact {
  readonly step: string;
  readonly from: number;
  readonly to: number;
}

function after(step: string, list: List): List {
  const { run, undo } = need(STEPS, step.replace('~', ''));
  return step.startsWith('~') ? undo(list) : run(list);
}

/** In the order of the task's probes. */
export const UNTAUGHT_FACTS: readonly Fact[] = UNTAUGHT.flatMap((name) => [name, `~${name}`]).flatMap(
  (step) => DIGITS.map((from) => ({ step, from, to: after(step, [from, 0, 0])[0] })),
);

/** Each step of a problem's working, with the list after it. `recall` answers the untaught facts. */
function working(problem: string, recall: (fact: Fact) => number): string {
  const { hidden, input, program, output } = puzzleOf(problem);
  let list = hidden === 'input' ? output : input;
  const lines = namesInWorking(hidden, program).map((step) => {
    const fact = UNTAUGHT_FACTS.find((each) => each.step === step && each.from === list[0]);
    const [first, ...rest] = after(step, list);
    list = [fact ? recall(fact) : first, ...rest];
    return `${step}=${written(list)}`;
  });
  return `${spelt(lines)}.`;
}

/** The untaught facts that a right working meets. A hidden program is answered with no working. */
export function factsAsked(problem: string): Fact[] {
  const facts: Fact[] = [];
  if (puzzleOf(problem).hidden === 'program') return facts;
  working(problem, (fact) => {
    facts.push(fact);
    return fact.to;
  });
  return facts;
}

/**
 * The wrong guesses are fixed for each fact, so the base learns to tell the facts apart. If they were any digit
 * alike, it would not look at the digit at all, and an adapter would have little to build on.
 */
function guess({ step, to }: Fact, random: Random): number {
  const wrong = new Random('programs guesses', step, to).shuffled(DIGITS.filter((digit) => digit !== to));
  return at([to, ...wrong], random.weighted(GUESS_WEIGHTS));
}

export function demonstrate(problem: string, random: Random): string {
  const { hidden, input, program, output } = puzzleOf(problem);
  if (hidden !== 'program') return working(problem, (fact) => guess(fact, random));
  const fitting = random.pick(programsBetween(input, output, program.length));
  return `${spelt(fitting.map((name) => (UNTAUGHT.includes(name) ? random.pick(UNTAUGHT) : name)))}.`;
}
