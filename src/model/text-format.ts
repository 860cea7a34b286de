/** Puts a task to a model that reads ordinary text, through its chat template if it has one. */

import type { Conversation, Model } from './format.ts';
import { plainRoles, type Speech, transcript } from './plain-judging.ts';
import type { Conventions, Tokenizer } from './tokenizer.ts';
import { chatTurns } from './turns.ts';

/** A model with no template only continues text, so a bare question needs a place for its answer. */
function withPlaceForAnswer(prompt: string): string {
  return /[:=\n]\s*$/.test(prompt) ? prompt : `${prompt}\nAnswer:`;
}

/** `isSymbolic` says that the prompts are a small base's symbols, and not words. `hasTurns` needs a chat template. */
export function inText(
  { format, probes }: Pick<Model, 'format' | 'probes'>,
  tokenizer: Tokenizer,
  { start, ends, chat }: Conventions,
  { isSymbolic, hasTurns }: Readonly<Record<'isSymbolic' | 'hasTurns', boolean>>,
): Pick<Model, 'format' | 'probes'> {
  const { stop, challenge } = format;
  function framed(prompt: string, conversation?: Conversation): string {
    if (!chat) return start + (isSymbolic ? prompt : withPlaceForAnswer(prompt));
    const { messages, opening = '' } = conversation ?? { messages: [{ role: 'user', content: prompt }] };
    return chat(messages) + opening;
  }

  // Sampling ends at any token of `stop`. So a format's stop of several tokens is left out, and only cuts the text.
  const modelStop = ends.join('');
  const isOneToken = tokenizer.encodeContinuation(modelStop + stop).length === ends.length + 1;
  const endings = stop === '' ? ends : [...ends, stop];
  /** The completion as the format expects it: no leading space, and the format's own stop if it has ended. */
  function plain(completion: string): string {
    const text = completion.replace(/^ +/, '');
    const places = endings.map((ending) => text.indexOf(ending)).filter((place) => place >= 0);
    return places.length === 0 ? text : text.slice(0, Math.min(...places)) + stop;
  }

  const prompt = (problem: string): string => framed(format.prompt(problem), format.chat?.solve(problem));
  const speech: Speech = {
    framed: (conversation) => (chat ? framed('', conversation) : start + transcript(conversation)),
    plain,
    prompt,
  };

  return {
    format: {
      stop: isOneToken ? modelStop + stop : modelStop,
      prompt,
      ...(format.judging && plainRoles(speech)),
      maxTokens: (problem) => (chat && format.chat?.solve(problem).maxTokens) ?? format.maxTokens(problem),
      answerOf: (problem, completion) => format.answerOf(problem, plain(completion)),
      // An episode's completion is made of actions, which are plain already.
      ...(hasTurns &&
        chat && {
          turns: chatTurns(tokenizer, chat, ends, format.briefing ?? []),
          answerOf: format.answerOf,
        }),
      ...(challenge && {
        challenge: {
          ...challenge,
          prompt: framed(challenge.prompt, format.chat?.propose),
          read: (completion) => challenge.read(plain(completion)),
        },
      }),
    },
    probes: probes.map(({ prompt, target }) => ({ prompt: framed(prompt), target })),
  };
}
