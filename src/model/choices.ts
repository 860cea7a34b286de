/** A person's choices between pairs of replies, as the setting `choices` holds them. */
import { z } from 'zod';
import { InputError } from './errors.ts';

export const MOST_CHOICE_CHARACTERS = 16_000;

const text = z.string().min(1);
const choicesSchema = z.array(z.tuple([text, text, text]));
export type Choice = readonly [problem: string, chosen: string, rejected: string];

export function readChoices(setting: string): Choice[] {
  try {
    return setting.trim() === '' ? [] : choicesSchema.parse(JSON.parse(setting));
  } catch (cause) {
    throw new InputError(
      'choices: must be a JSON list of [problem, chosen reply, rejected reply], each a text',
      { cause },
    );
  }
}

export const writeChoices = (choices: readonly Choice[]): string =>
  choices.length > 0 ? JSON.stringify(choices) : '';
