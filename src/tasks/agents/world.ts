/** A task in which the solver acts by calls, and may be handed notes that it wrote after earlier episodes. */
import type { Environment, Transition } from '../environment.ts';

/** What an agent takes into an episode, besides its weights. */
export interface Kit {
  readonly notes: readonly string[];
  /** In place of the task's own allowance. */
  readonly calls?: number;
}

export const NO_KIT: Kit = { notes: [] };

export interface Call {
  /** What the model wrote, and what came back. */
  readonly request: string;
  readonly response: string;
  readonly worked: boolean;
}

/** How a note is written, read and found again. */
export interface Notes {
  readonly noun: 'note' | 'tool';
  readonly example: string;
  /** Reads one as a person would type it, or throws an `InputError`. */
  read(this: void, typed: string): string;
  /** Notes on one topic are rivals, and only one of them is retrieved. */
  topicOf(this: void, note: string): string;
  bearsOn(this: void, note: string, problem: string): boolean;
  /** Whether it did what it says in an attempt. Undefined if the attempt did not put it to the test. */
  served(this: void, note: string, calls: readonly Call[]): boolean | undefined;
  /** The prompts that ask what an attempt has taught. There are none if nothing in it worked. */
  promptsFor(this: void, completion: string): string[];
  readonly maxTokens: number;
  /** The well-formed notes in a reply to one of those. */
  writtenIn(this: void, reply: string): string[];
}

export interface World {
  readonly notes: Notes;
  callsFor(this: void, problem: string): number;
  environment(this: void, problem: string, kit: Kit): Environment<unknown>;
  /** Null unless the completion is what that environment would have let the model do. */
  answerOf(this: void, problem: string, completion: string, kit: Kit): string | null;
}

export const FAILED = '→none ';

/** Each response is one word, which starts with an arrow. */
export function callsIn(completion: string): Call[] {
  return [...completion.matchAll(/([^→]*)(→\S+ )/g)].map(([, request = '', response = '']) => ({
    request,
    response,
    worked: response !== FAILED,
  }));
}

export const transcriptOf = (calls: readonly Call[]): string =>
  calls.map(({ request, response }) => request + response).join('');

/** What follows the last response. */
export const endingOf = (completion: string): string =>
  completion.slice(transcriptOf(callsIn(completion)).length);

export const wordsOf = (text: string): string[] => text.split(/\s+/).filter((word) => word !== '');

/** Each word of these languages is one token, with its space. */
export const spaced = (words: readonly string[]): string => words.map((word) => `${word} `).join('');

export interface Rules {
  readonly prompt: string;
  readonly calls: number;
  /** The symbols that end a call. */
  readonly stop: readonly string[];
  readonly maxTokens: number;
  /** Null if the request is no call. */
  respond(this: void, request: string, before: readonly Call[]): string | null;
}

/** The episode ends at anything that is no call, and at a call past the allowance. */
export function environmentOf({
  prompt,
  calls,
  stop,
  maxTokens,
  respond,
}: Rules): Environment<readonly Call[]> {
  const told = (state: readonly Call[], text: string): Transition<readonly Call[]> => ({
    state,
    observation: { text, stop: [...stop, '.'], maxTokens },
  });
  return {
    mostTurns: calls + 1,
    reset: () => told([], prompt),
    step(before, request) {
      const response = before.length < calls ? respond(request, before) : null;
      if (response === null) return { state: before, observation: null };
      return told([...before, { request, response, worked: response !== FAILED }], response);
    },
  };
}

/** Whether every response in a completion is the world's own, and none is past the allowance. */
export function isGenuine({ calls, respond }: Rules, completion: string): boolean {
  const made = callsIn(completion);
  return (
    made.length <= calls &&
    made.every(({ request, response }, index) => respond(request, made.slice(0, index)) === response)
  );
}
