import { at } from '../src/graph/arrays.ts';
import { median, total } from '../src/learn/statistics.ts';
import type { Measurement } from '../workers/benchmark/measure.ts';
import { STAGES, type Stage } from '../workers/benchmark/workload.ts';

/** "median (least–most)" */
export function spread(values: readonly number[], digits = 1): string {
  const sorted = values.toSorted((a, b) => a - b);
  return `${median(values).toFixed(digits)} (${at(sorted, 0).toFixed(digits)}–${at(sorted, -1).toFixed(digits)})`;
}

export function seconds({ milliseconds }: Measurement, stages: readonly Stage[] = STAGES): number {
  return total(milliseconds.flatMap((step) => stages.map((stage) => step[stage]))) / 1000;
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20)} MB`;
}

export function progress(line: string): void {
  process.stderr.write(`${line}\n`);
}
