/** Pretraining from several kinds of text, each with its share. */
import { at } from '../../graph/arrays.ts';
import type { Random } from '../../graph/random.ts';
import type { Passage, Pretraining } from '../base.ts';
import { percent } from '../percent.ts';
import type { Call } from './world.ts';

export interface Lesson {
  readonly share: number;
  /** For the model card. It follows the share. */
  readonly taught: string;
  draw(this: void, random: Random): readonly Passage[];
}

export const asked = (prompt: string, reply: string): Passage[] => [
  { by: 'environment', text: prompt },
  { by: 'model', text: reply },
];

/** An episode. One that was cut short has no ending. */
export function acted(prompt: string, calls: readonly Call[], ending: string): Passage[] {
  const passages: Passage[] = [
    { by: 'environment', text: prompt },
    ...calls.flatMap(({ request, response }): Passage[] => [
      { by: 'model', text: request },
      { by: 'environment', text: response },
    ]),
  ];
  return ending === '' ? passages.slice(0, -1) : [...passages, { by: 'model', text: ending }];
}

export function fromLessons(
  lessons: readonly Lesson[],
  plan: Pick<Pretraining, 'symbols' | 'steps' | 'notTaught' | 'skills' | 'shape'>,
): Pretraining {
  const shares = lessons.map(({ share }) => share);
  return {
    ...plan,
    // These bases look things up by what they are and not by where, which slow rotations leave room for.
    shape: { rope_theta: 1000, ...plan.shape },
    skipsPrompts: true,
    sample: (random) => at(lessons, random.weighted(shares)).draw(random),
    taught: () => [
      ...lessons.map(({ share, taught }) => `${percent(share)} ${taught}.`),
      'Prompts and responses are only read. No problem of the held-out split appears.',
    ],
  };
}
