/**
 * A population of anything that can be written down: programs, instructions, rewards, settings. Each member is its
 * line of descent, so the page draws a family tree for any recipe whose state has one.
 */
import { z } from 'zod';
import { at, range } from '../../graph/arrays.ts';
import type { Random } from '../../graph/random.ts';
import { extended, lastOf } from './lineage.ts';

const individualSchema = z.object({
  text: z.string(),
  /** Its fitness, as last measured. Higher is better. */
  score: z.number(),
  step: z.number(),
  /** Since the first of its line. */
  edits: z.number(),
});

export const populationSchema = z.array(z.array(individualSchema).min(1));
export type Individual = z.infer<typeof individualSchema>;
/** Oldest first. The last is the one that is alive. */
export type Member = Individual[];

export const textOf = (member: Member): string => lastOf(member).text;
export const fitnessOf = (member: Member): number => lastOf(member).score;

/** With no parent, it founds a line. */
export const born = (parent: Member | undefined, text: string, score: number, step: number): Member =>
  extended<Omit<Individual, 'edits'>>(parent, { text, score, step });

export const rescored = (member: Member, score: number): Member =>
  member.with(-1, { ...lastOf(member), score });

/** The best `count`, best first. Of equals, the earlier wins. */
export const fittest = (population: readonly Member[], count: number): Member[] =>
  population.toSorted((a, b) => fitnessOf(b) - fitnessOf(a)).slice(0, count);

export const bestOf = (population: readonly Member[]): Member => at(fittest(population, 1), 0);

/** The best of a few that are drawn at random. */
export const tournament = (population: readonly Member[], entrants: number, random: Random): Member =>
  bestOf(range(entrants).map(() => random.pick(population)));
