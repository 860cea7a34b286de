/** An input, a program and its output, with one of the three hidden: `314 > rev neg > ?` or `314 > ? ? > 613`. */
import { at } from '../../graph/arrays.ts';
import { InputError, quoted } from '../../model/errors.ts';
import { type List, listOf, programsBetween, run, STEP_NAMES, undo, written } from './language.ts';

export const MOST_STEPS = 4;
/** Finding a program is a search, which a model of this size cannot take further. */
export const MOST_HIDDEN_STEPS = 2;

export type Hidden = 'output' | 'input' | 'program';

/** A problem with its hidden part filled in. Where that is the program, others may fit as well. */
export interface Puzzle {
  readonly hidden: Hidden;
  readonly input: List;
  readonly program: readonly string[];
  readonly output: List;
}

/** `given` is the output if the input is hidden, and otherwise the input. */
export function puzzleFrom(hidden: Hidden, program: readonly string[], given: List): Puzzle {
  return hidden === 'input'
    ? { hidden, input: undo(program, given), program, output: given }
    : { hidden, input: given, program, output: run(program, given) };
}

export function problemOf({ hidden, input, program, output }: Puzzle): string {
  return [
    hidden === 'input' ? '?' : written(input),
    program.map((name) => (hidden === 'program' ? '?' : name)).join(' '),
    hidden === 'output' ? '?' : written(output),
  ].join(' > ');
}

/** The parts of a problem as it shows them, with "?" for what is hidden. */
export function partsOf(problem: string): { hidden: Hidden; input: string; steps: string[]; output: string } {
  const parts = problem.split(' > ');
  const [input, output] = [at(parts, 0), at(parts, 2)];
  const hidden = input === '?' ? 'input' : output === '?' ? 'output' : 'program';
  return { hidden, input, steps: at(parts, 1).split(' '), output };
}

export function puzzleOf(problem: string): Puzzle {
  const { hidden, input, steps, output } = partsOf(problem);
  if (hidden !== 'program') return puzzleFrom(hidden, steps, listOf(hidden === 'input' ? output : input));
  const fitting = programsBetween(listOf(input), listOf(output), steps.length);
  return puzzleFrom(hidden, at(fitting, 0), listOf(input));
}

/** Words as the model writes them, each after a space. */
export const spelt = (words: readonly string[]): string => words.map((word) => ` ${word}`).join('');

/** The steps that a working must name, in its order. */
export function namesInWorking(hidden: Hidden, steps: readonly string[]): readonly string[] {
  return hidden === 'input' ? steps.toReversed().map((name) => `~${name}`) : steps;
}

function faultIn(input: string, steps: readonly string[], output: string): string | null {
  const list = [input, output].find((part) => !/^(\d{3}|\?)$/.test(part));
  if (list !== undefined) return `${quoted(list)} is neither three digits nor "?"`;
  const unknown = steps.find((name) => name !== '?' && !STEP_NAMES.includes(name));
  if (unknown !== undefined) return `${quoted(unknown)} is not one of ${STEP_NAMES.join(', ')}`;
  if (steps.length === 0 || steps.length > MOST_STEPS)
    return `a program has 1 to ${MOST_STEPS} steps, not ${steps.length}`;
  if ([input === '?', steps.includes('?'), output === '?'].filter(Boolean).length !== 1)
    return 'exactly one of the input, the program and the output must be hidden with "?"';
  if (!steps.includes('?')) return null;
  if (steps.length > MOST_HIDDEN_STEPS || steps.some((name) => name !== '?'))
    return `a hidden program is one "?" for each of its steps, ${MOST_HIDDEN_STEPS} at most`;
  const fitting = programsBetween(listOf(input), listOf(output), steps.length);
  return fitting.length > 0 ? null : `no program of that length turns ${input} into ${output}`;
}

export function readProblem(typed: string): string {
  const refusal = (fault: string): InputError =>
    new InputError(`${quoted(typed)} is not a problem like 314 > rev inc > ?: ${fault}`);
  const parts = typed
    .normalize('NFKC')
    .toLowerCase()
    .split(/[-=]?>|[→|]/);
  if (parts.length !== 3) throw refusal('it needs an input, a program and an output, with ">" between them');
  const list = (index: number): string => at(parts, index).replace(/[\s,[\]]/g, '');
  const steps = at(parts, 1).match(/\?|[^\s,?]+/g) ?? [];
  const fault = faultIn(list(0), steps, list(2));
  if (fault !== null) throw refusal(fault);
  return `${list(0)} > ${steps.join(' ')} > ${list(2)}`;
}
