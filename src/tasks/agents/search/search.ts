/**
 * Questions of several hops over a store of facts. "Ada's twin's rival" in store 7 is asked as `? ada twin rival `,
 * and solved as `ada twin @blog →none ada twin @wiki →bob bob rival @news →cy cy .`
 */
import { at } from '../../../graph/arrays.ts';
import { Random } from '../../../graph/random.ts';
import { InputError, quoted } from '../../../model/errors.ts';
import type { Format } from '../../../model/format.ts';
import { defineTask, type EpisodeTask } from '../../task.ts';
import { PEOPLE, RELATIONS } from '../people.ts';
import {
  callsIn,
  endingOf,
  environmentOf,
  FAILED,
  isGenuine,
  type Kit,
  NO_KIT,
  type Notes,
  type Rules,
  spaced,
  transcriptOf,
  type World,
  wordsOf,
} from '../world.ts';

export const SOURCES = ['@wiki', '@news', '@blog', '@mail'];
export const MOST_HOPS = 4;
/** Searches beyond one for each hop. */
export const SPARE = 2;
const STORES = 100_000;

/** For each relation, the one source that records it. */
export type Shelving = ReadonlyMap<string, string>;

/** The same in every store. The base never met it, so it is what there is to learn. */
export const SHELVING: Shelving = new Map(
  new Random('shelving')
    .shuffled(RELATIONS)
    .map((relation, index) => [relation, at(SOURCES, index % SOURCES.length)]),
);

export interface Question {
  readonly store: number;
  readonly person: string;
  /** In the order in which they are followed. */
  readonly hops: readonly string[];
}

export const problemOf = ({ store, person, hops }: Question): string =>
  `${store}: ${person} ${hops.join(' ')}`;

export function questionOf(problem: string): Question {
  const [store = '', person = '', ...hops] = wordsOf(problem);
  return { store: Number.parseInt(store, 10), person, hops };
}

/** Each store pairs everybody off anew, for each relation. */
export function related(store: number, person: string, relation: string): string {
  const paired = new Random('store', store, relation).shuffled(PEOPLE);
  return at(paired, paired.indexOf(person) ^ 1);
}

/** The question's person, and each one that a hop leads to. */
export const pathOf = ({ store, person, hops }: Question): string[] =>
  hops.reduce((path, hop) => [...path, related(store, at(path, -1), hop)], [person]);

export function faultIn({ person, hops }: Question): string | null {
  if (!PEOPLE.includes(person)) return `${quoted(person)} is not one of ${PEOPLE.join(', ')}`;
  if (hops.length < 1 || hops.length > MOST_HOPS) return `it must have 1 to ${MOST_HOPS} relations`;
  const unknown = hops.find((hop) => !RELATIONS.includes(hop));
  if (unknown !== undefined) return `${quoted(unknown)} is not one of ${RELATIONS.join(', ')}`;
  return new Set(hops).size < hops.length ? 'no relation may come twice' : null;
}

function readProblem(typed: string): string {
  const text = typed
    .normalize('NFKC')
    .toLowerCase()
    .replace(/['’]s\b|[?,]/g, ' ');
  const [, store, rest = ''] = /^\s*(\d{1,5})\s*:(.*)$/s.exec(text) ?? [];
  const question = questionOf(`${store}: ${rest}`);
  const fault =
    store === undefined ? "it must start with a store's number, up to 99999, and a colon" : faultIn(question);
  if (fault !== null)
    throw new InputError(`${quoted(typed)} is not a question like 7: ada twin rival: ${fault}`);
  return problemOf(question);
}

/** `twin @wiki` says where to look, and `twin not @blog` where not to. A prompt has each as one token. */
export const noteSymbol = (note: string): string => note.replace(' not @', '≠').replace(' @', '@');
const NOTE = new RegExp(`^(${RELATIONS.join('|')}) (not )?(${SOURCES.join('|')})$`);
const relationOf = (note: string): string => at(wordsOf(note), 0);

export const [WORKED, AVOID] = ['worked: ', 'avoid: '];

export function notesIn(reply: string): string[] {
  const lines = reply.endsWith('.') ? (reply.match(/\w+ (not )?@\w+/g) ?? []) : [];
  return [...new Set(lines.filter((line) => NOTE.test(line)))];
}

const notes: Notes = {
  noun: 'note',
  example: 'twin @wiki',
  read(typed) {
    const note = wordsOf(typed.normalize('NFKC').toLowerCase().replace('@', ' @')).join(' ');
    if (NOTE.test(note)) return note;
    throw new InputError(
      `${quoted(typed)} is not a note like "twin @wiki" or "twin not @blog": it needs one of ${RELATIONS.join(', ')}, and one of ${SOURCES.join(', ')}`,
    );
  },
  topicOf: (note) => (note.includes(' not ') ? note : relationOf(note)),
  bearsOn: (note, problem) => questionOf(problem).hops.includes(relationOf(note)),
  served(note, calls) {
    const tried = calls.find(({ request }) => request.endsWith(` ${note.replace(' not ', ' ')} `));
    return tried && tried.worked !== note.includes(' not ');
  },
  promptsFor(completion) {
    const calls = callsIn(completion);
    return calls.some(({ worked }) => worked) ? [transcriptOf(calls) + WORKED] : [];
  },
  maxTokens: 3 * MOST_HOPS + 1,
  writtenIn: notesIn,
};

export function promptFor({ person, hops }: Question, kit: Kit): string {
  return spaced([...kit.notes.map(noteSymbol), '?', person, ...hops]);
}

/** The part of the rules that searching has, whoever searches. `holds` says if a source has a person's fact. */
export function searching(
  store: number,
  holds: (person: string, relation: string, source: string) => boolean,
): Pick<Rules, 'stop' | 'respond'> {
  return {
    stop: SOURCES.map((source) => `${source} `),
    respond(request) {
      const [person = '', relation = '', source = '', ...rest] = wordsOf(request);
      const isCall = PEOPLE.includes(person) && RELATIONS.includes(relation) && SOURCES.includes(source);
      if (!isCall || rest.length > 0) return null;
      return holds(person, relation, source) ? `→${related(store, person, relation)} ` : FAILED;
    },
  };
}

export const shelvedBy =
  (shelving: Shelving) =>
  (_person: string, relation: string, source: string): boolean =>
    shelving.get(relation) === source;

const callsFor = (problem: string): number => questionOf(problem).hops.length + SPARE;

export function rulesFor(problem: string, kit: Kit, holds = shelvedBy(SHELVING)): Rules {
  const question = questionOf(problem);
  const calls = kit.calls ?? callsFor(problem);
  return { prompt: promptFor(question, kit), calls, maxTokens: 3, ...searching(question.store, holds) };
}

/** The name with which a completion ends, if it is the last that a search found. A guess is no answer. */
export function answerUnder(rules: Rules, completion: string): string | null {
  const name = /^(\w+) \.$/.exec(endingOf(completion))?.[1];
  const isFound = callsIn(completion).at(-1)?.response === `→${name} `;
  return name !== undefined && isFound && isGenuine(rules, completion) ? name : null;
}

const world: World = {
  notes,
  callsFor,
  environment: (problem, kit) => environmentOf(rulesFor(problem, kit)),
  answerOf: (problem, completion, kit) => answerUnder(rulesFor(problem, kit), completion),
};

export const search: EpisodeTask = defineTask({
  kind: 'episode',
  id: 'search',
  title: 'Search',
  summary: `Find Ada's twin's rival, in a store of facts that is new each time. Each relation is kept in one of ${SOURCES.length} sources, and the base does not know which. Only ${SPARE} searches may miss.`,
  levels: [1, 2, 3, 4],
  levelUnit: 'hops',
  levelOf: (problem) => questionOf(problem).hops.length,
  generate: (level, random) =>
    problemOf({
      store: random.below(STORES),
      person: random.pick(PEOPLE),
      hops: random.shuffled(RELATIONS).slice(0, level),
    }),
  // Whole stores are held out.
  canonical: (problem) => `store ${questionOf(problem).store}`,
  singleAnswer: true,
  readProblem,
  example: '7: ada twin rival',
  environment: (problem) => world.environment(problem, NO_KIT),
  world,
  isCorrect: (problem, answer) => answer === at(pathOf(questionOf(problem)), -1),
});

export const searchFormat: Format = {
  stop: '.',
  prompt: (problem) => promptFor(questionOf(problem), NO_KIT),
  maxTokens: (problem) => 4 * callsFor(problem) + 2,
  answerOf: (problem, completion) => world.answerOf(problem, completion, NO_KIT),
  asAnswer: (_, typed) => PEOPLE.find((person) => person === typed.toLowerCase()) ?? null,
};
