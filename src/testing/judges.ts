/** Scripts for recipes that have a judge, and what came of them. */
import { at } from '../graph/arrays.ts';
import { earned } from '../recipes/shared/rewards.ts';
import type { Played, Script } from './recipes.ts';

export const GOOD = 'Mia met a dragon in the cave. She felt proud.';
export const BAD = 'Mia went to the park with a dog. She smiled.';
export const line = (text: string) => ` ${text}\n`;

/** The solver writes the good story and the bad one in turn. Any other prompt gets the first answer whose pattern it matches. */
export const scripted =
  (...answers: [RegExp, string | Script][]): Script =>
  (prompt, index, adapter) => {
    const answer = answers.find(([pattern]) => pattern.test(prompt))?.[1];
    if (answer !== undefined) return typeof answer === 'string' ? answer : answer(prompt, index, adapter);
    return /^ Write [^.]*\.$/.test(prompt) ? line(index % 2 === 0 ? GOOD : BAD) : undefined;
  };
export const rewards = ({ groups }: Played) => at(groups, 0).attempts.map(earned);
/** The texts that an update raised, and those that it lowered. */
export const pulled = ({ trained }: Played) =>
  [1, -1].map((sign) =>
    at(trained, 0).texts.filter((_, index) => sign * Number(trained[0]?.inputs[index]?.weight) > 0),
  );
