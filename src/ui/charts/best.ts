import { fixed } from '../components/format.ts';

/** A recipe that has this metric searches for one best thing, and the page leads with it. */
export const BEST = 'eval/best';

export const bestText = (score: number): string => fixed(score, 3);
