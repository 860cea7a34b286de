/** The table of results, as `npm run results` writes it and the docs and the gallery read it. */
import { z } from 'zod';
import { mean } from '../learn/statistics.ts';

/** No default was tuned on these. */
export const SEEDS = [9001, 9002, 9003];
/** Every run stops at the first step that takes it to this many sampled tokens, all its players' included. */
export const BUDGET = 160_000;

/** The end of one run. Its link repeats it. */
export const outcomeSchema = z.object({
  link: z.string(),
  greedy: z.number(),
  passAt8: z.number(),
  tokens: z.number(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export const resultsSchema = z.object({
  /** Each arm's runs, one for each seed, under a fingerprint of all that decides them. */
  arms: z.record(z.string(), z.array(outcomeSchema)),
  /** The arms of each recipe's row. */
  rows: z.record(z.string(), z.object({ method: z.string(), control: z.string(), base: z.string() })),
});
export type Results = z.infer<typeof resultsSchema>;

export interface Spread {
  readonly mean: number;
  readonly least: number;
  readonly most: number;
}

export type Summary = Readonly<Record<'greedy' | 'passAt8' | 'tokens', Spread>>;

export type Verdict = 'wins' | 'loses' | 'no clear difference';

export interface Row extends Readonly<Record<'method' | 'control' | 'base', Summary>> {
  readonly verdict: Verdict;
  readonly seeds: number;
  /** Repeats the method's first run. */
  readonly link: string;
}

function summarise(outcomes: readonly Outcome[]): Summary {
  const spreadOf = (field: keyof Summary): Spread => {
    const values = outcomes.map((outcome) => outcome[field]);
    return { mean: mean(values), least: Math.min(...values), most: Math.max(...values) };
  };
  return { greedy: spreadOf('greedy'), passAt8: spreadOf('passAt8'), tokens: spreadOf('tokens') };
}

const points = (share: number): number => Math.round(100 * share);

/** Three seeds prove little, so every seed of one must beat every seed of the other, in whole points. */
export function verdictOf(method: Spread, control: Spread): Verdict {
  if (points(method.least) > points(control.most)) return 'wins';
  return points(method.most) < points(control.least) ? 'loses' : 'no clear difference';
}

/** Null if the recipe has not been measured. */
export function rowOf({ arms, rows }: Results, recipe: string): Row | null {
  const keys = rows[recipe];
  const [runs, controlRuns, baseRuns] = keys
    ? [keys.method, keys.control, keys.base].map((key) => arms[key])
    : [];
  if (!runs?.[0] || !controlRuns || !baseRuns) return null;
  const [method, control] = [summarise(runs), summarise(controlRuns)];
  const verdict = verdictOf(method.greedy, control.greedy);
  return { method, control, base: summarise(baseRuns), verdict, seeds: runs.length, link: runs[0].link };
}

/** Such as `71% (69–74)`. */
export function shownSpread({ mean: middle, least, most }: Spread): string {
  return least === most ? `${points(middle)}%` : `${points(middle)}% (${points(least)}–${points(most)})`;
}

export const FIGURES = ['Greedy', 'pass@8', 'Tokens'];

export function figuresOf({ greedy, passAt8, tokens }: Summary): string[] {
  return [shownSpread(greedy), shownSpread(passAt8), shownTokens(tokens)];
}

export function shownTokens({ mean: tokens }: Spread): string {
  return tokens === 0 ? '0' : `${(tokens / 1000).toFixed(0)}k`;
}
