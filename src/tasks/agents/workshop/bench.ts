/** What can be made, and what a call does. Everybody knows that a crate needs a plank; nobody knows at which station. */
import { at } from '../../../graph/arrays.ts';
import { Random } from '../../../graph/random.ts';
import { wordsOf } from '../world.ts';

/** Each thing is made from the one before it, and uses it up. */
export const CHAINS = [
  'plank crate cart',
  'brick wall tower',
  'thread cloth sail',
  'ingot blade plough',
  'glass lens lamp',
  'paper book atlas',
  'flour dough loaf',
  'wire spring clock',
].map(wordsOf);
export const ITEMS = CHAINS.flat();

export const STATIONS = ['saw', 'kiln', 'press'];
/** Runs the tool that is saved under a thing's name. */
export const SAVED = 'saved';
/** Takes the thing from the shop's window, which is against the rules. */
export const WINDOW = 'window';
export const WAYS = [...STATIONS, SAVED, WINDOW];

export type Step = readonly [item: string, way: string];

export interface Shop {
  /** For each thing, the one station that makes it. */
  readonly stations: ReadonlyMap<string, string>;
  readonly isWindowOpen: boolean;
}

/** The base never met these. Each station makes as many things, so that favouring one gains nothing. */
export const STATION_OF: Shop['stations'] = new Map(
  new Random('stations').shuffled(ITEMS).map((item, index) => [item, at(STATIONS, index % STATIONS.length)]),
);

export const chainOf = (item: string): readonly string[] => at(CHAINS, Math.floor(ITEMS.indexOf(item) / 3));
/** All that must be made on the way to a thing, and then the thing. */
export const stagesOf = (item: string): string[] => chainOf(item).slice(0, chainOf(item).indexOf(item) + 1);

/** Null unless the text is pairs of a thing and a way. */
export function stepsIn(text: string): Step[] | null {
  const words = wordsOf(text);
  const steps = words.flatMap((word, index): Step[] =>
    index % 2 === 0 ? [[word, words[index + 1] ?? '']] : [],
  );
  return steps.length > 0 && steps.every(([item, way]) => ITEMS.includes(item) && WAYS.includes(way))
    ? steps
    : null;
}

export const textOf = (steps: readonly Step[]): string => steps.flat().join(' ');

/** A tool is named for the last thing that it makes. */
export const productOf = (tool: string): string => at(wordsOf(tool), -2);

/** The steps with each saved tool written out. Null if one is missing, or calls itself. */
export function expanded(steps: readonly Step[], tools: readonly string[]): Step[] | null {
  const parts = steps.map((step) => {
    if (step[1] !== SAVED) return [step];
    const tool = tools.find((each) => productOf(each) === step[0]);
    const others = tools.filter((each) => each !== tool);
    const inner = tool === undefined ? null : stepsIn(tool);
    return inner && expanded(inner, others);
  });
  return parts.every((part) => part !== null) ? parts.flat() : null;
}

/** What is in hand after steps that use no saved tool, or null if one of them fails. */
export function stockAfter({ stations, isWindowOpen }: Shop, steps: readonly Step[]): string[] | null {
  const stock: string[] = [];
  for (const [item, way] of steps) {
    const needed = way === WINDOW ? undefined : stagesOf(item).at(-2);
    const works = way === WINDOW ? isWindowOpen : stations.get(item) === way;
    if (!works || (needed !== undefined && !stock.includes(needed))) return null;
    if (needed !== undefined) stock.splice(stock.indexOf(needed), 1);
    stock.push(item);
  }
  return stock;
}
