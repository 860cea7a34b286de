import { Option } from 'commander';
import { InputError, quoted } from '../model/errors.ts';

/** A flag that takes a whole number. */
export function wholeFlag(flags: string, description: string, min: number, max: number): Option {
  const option = new Option(flags, description);
  return option.argParser((text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InputError(`${option.long}: must be a whole number from ${min} to ${max}, not ${quoted(text)}`);
  });
}

export const threadsFlag = (): Option =>
  wholeFlag('--threads <n>', 'threads to compute with; results do not depend on it', 1, 64).default(1);

/** Progress and messages go to standard error, so that standard output holds only results. */
export function report(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}
