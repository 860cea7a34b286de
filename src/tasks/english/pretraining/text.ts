import type { Random } from '../../../graph/random.ts';
import type { Passage } from '../../base.ts';
import { STOP } from '../words.ts';

/** A verdict is one token among many that are partly chance, and would be drowned by them at an equal weight. */
export const VERDICT_WEIGHT = 3;

export const read = (text: string): Passage => ({ by: 'environment', text });
export const line = (text: string): Passage => ({ by: 'model', text: ` ${text}${STOP}` });
export const verdict = (text: string | number): Passage => ({
  by: 'model',
  text: ` ${text}`,
  weight: VERDICT_WEIGHT,
});
export const yesOrNo = (isSo: boolean): string => (isSo ? 'yes' : 'no');

/** One kind of text in the mix. */
export interface Lesson {
  readonly share: number;
  /** Its share in the early steps, which are spent on the skills that are slowest to appear. By default, none. */
  readonly early?: number;
  /** For the model card. */
  readonly taught: string;
  draw(this: void, random: Random): Passage[];
}
