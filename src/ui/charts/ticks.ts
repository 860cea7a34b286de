/** Round numbers for the axes. */
import { range } from '../../graph/arrays.ts';

/** An axis from `low` to `high`, with a tick at every `gap`. */
export interface Scale {
  readonly low: number;
  readonly high: number;
  readonly gap: number;
}

const MOST_GAPS = 5;

/** Takes off what binary fractions add to a round number. */
const tidy = (value: number): number => Number(value.toPrecision(12)) + 0;

/** The least of 1, 2 or 5 times a power of ten that divides `span` into few enough parts. */
function roundGap(span: number): number {
  const power = 10 ** Math.floor(Math.log10(span / MOST_GAPS));
  return tidy(
    [1, 2, 5].map((factor) => factor * power).find((gap) => tidy(span / gap) <= MOST_GAPS) ?? 10 * power,
  );
}

export function ticksOf({ low, high, gap }: Scale): number[] {
  return range(Math.floor(tidy((high - low) / gap)) + 1).map((index) =>
    tidy(gap * (Math.round(low / gap) + index)),
  );
}

/** About five whole numbers from 0 to `last`. */
export function stepTicks(last: number): number[] {
  return ticksOf({ low: 0, high: last, gap: roundGap(Math.max(MOST_GAPS, last)) });
}

/** Holds `floor` and all the values. Its ends are round, so it seldom changes as a run goes on. */
export function amountScale(values: readonly number[], floor = 0): Scale {
  const finite = values.filter(Number.isFinite);
  const least = finite.reduce((a, b) => Math.min(a, b), floor);
  const most = finite.reduce((a, b) => Math.max(a, b), 0) || (least < 0 ? 0 : 1);
  const gap = roundGap(most - least);
  return {
    low: tidy(gap * Math.floor(tidy(least / gap))),
    high: tidy(gap * Math.ceil(tidy(most / gap))),
    gap,
  };
}

/** From `floor`, or else from 0, to 100%, unless a value lies outside that. */
export function shareScale(values: readonly number[], floor = 0): Scale {
  if (floor > 0 && values.every((value) => value >= floor && tidy(value) <= 1))
    return { low: floor, high: 1, gap: roundGap(1 - floor) };
  return values.every((value) => tidy(value) >= 0 && tidy(value) <= 1)
    ? { low: 0, high: 1, gap: 0.25 }
    : amountScale([...values, 1]);
}
