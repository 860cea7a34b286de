/** A tiny language over lists of three digits. Every step can be undone, so a program runs in both directions. */
import { need, range } from '../../graph/arrays.ts';

export type List = readonly [number, number, number];

interface Step {
  readonly meaning: string;
  run(this: void, list: List): List;
  undo(this: void, list: List): List;
}

const wrap = (value: number): number => (value + 100) % 10;
const onFirst =
  (change: (digit: number) => number) =>
  ([a, b, c]: List): List => [wrap(change(a)), b, c];
const shift =
  (by: number) =>
  ([a, b, c]: List): List => [wrap(a + by), wrap(b + by), wrap(c + by)];
const times = (factor: number) => onFirst((digit) => factor * digit);
const plus = (term: number) => onFirst((digit) => digit + term);
const fromNine = onFirst((digit) => 9 - digit);
const reverse = ([a, b, c]: List): List => [c, b, a];
const left = ([a, b, c]: List): List => [b, c, a];
const right = ([a, b, c]: List): List => [c, a, b];
const swap = ([a, b, c]: List): List => [b, a, c];
const flip = ([a, b, c]: List): List => [a, c, b];

export const STEPS: Readonly<Record<string, Step>> = {
  rev: { meaning: 'reverse the list', run: reverse, undo: reverse },
  left: { meaning: 'move the first digit to the end', run: left, undo: right },
  swap: { meaning: 'swap the first two digits', run: swap, undo: swap },
  flip: { meaning: 'swap the last two digits', run: flip, undo: flip },
  inc: { meaning: 'add 1 to the first digit', run: plus(1), undo: plus(-1) },
  dec: { meaning: 'take 1 from the first digit', run: plus(-1), undo: plus(1) },
  up: { meaning: 'add 1 to every digit', run: shift(1), undo: shift(-1) },
  down: { meaning: 'take 1 from every digit', run: shift(-1), undo: shift(1) },
  neg: { meaning: 'take the first digit from 10', run: times(-1), undo: times(-1) },
  // 3 × 7 ends in 1.
  triple: { meaning: 'multiply the first digit by 3', run: times(3), undo: times(7) },
  five: { meaning: 'add 5 to the first digit', run: plus(5), undo: plus(-5) },
  nine: { meaning: 'take the first digit from 9', run: fromNine, undo: fromNine },
};

export const STEP_NAMES: readonly string[] = Object.keys(STEPS);

export function run(program: readonly string[], input: List): List {
  return program.reduce((list, name) => need(STEPS, name).run(list), input);
}

export function undo(program: readonly string[], output: List): List {
  return program.reduceRight((list, name) => need(STEPS, name).undo(list), output);
}

export const written = (list: List): string => list.join('');

export function listOf(digits: string): List {
  return [Number(digits[0]), Number(digits[1]), Number(digits[2])];
}

/** Every program of this length that turns the input into the output. */
export function programsBetween(input: List, output: List, length: number): string[][] {
  return range(length)
    .reduce<string[][]>((some) => some.flatMap((start) => STEP_NAMES.map((name) => [...start, name])), [[]])
    .filter((program) => written(run(program, input)) === written(output));
}
