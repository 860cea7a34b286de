/** In what two methods differ: their parts, their phases and their settings. */
import type { Arm } from '../../compare/measured.ts';
import { inSentence } from '../../compare/words.ts';
import { formFields } from '../../experiment/schema.ts';
import { QUESTIONS } from '../../recipes/parts.ts';
import type { Card } from '../../recipes/recipe.ts';
import type { SettingValue } from '../../recipes/settings.ts';
import type { Experiment } from '../../run/schedule.ts';
import { ASKED, answerOf } from './arrangement.ts';

/** One respect in which they may differ. A side is undefined if that method has nothing there. */
export interface Respect {
  readonly key: string;
  readonly title: string;
  readonly a: string | undefined;
  readonly b: string | undefined;
}

export const differs = ({ a, b }: Respect): boolean => a !== b;

export function partsOfBoth(a: Card, b: Card): Respect[] {
  return ASKED.map((key) => ({
    key,
    title: QUESTIONS[key].title,
    a: answerOf(a, key)?.title,
    b: answerOf(b, key)?.title,
  }));
}

/** The phases of either, each in its place among those that they share. One that comes at different times has two rows. */
export function phasesOfBoth(a: Card, b: Card): Respect[] {
  const rows = Object.entries(a.phases).map(
    ([key, caption]): Respect => ({ key, title: key, a: caption, b: undefined }),
  );
  let place = rows.length;
  for (const [title, caption] of Object.entries(b.phases).toReversed()) {
    const index = rows.slice(0, place).findIndex((row) => row.title === title);
    const shared = rows[index];
    if (shared) {
      rows[index] = { ...shared, b: caption };
      place = index;
    } else
      rows.splice(place, 0, {
        key: title in a.phases ? `${title} again` : title,
        title,
        a: undefined,
        b: caption,
      });
  }
  return rows;
}

function shown(value: SettingValue | undefined): string | undefined {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value === 'number') return value.toLocaleString('en', { maximumSignificantDigits: 12 });
  return value === '' ? 'none' : value;
}

/** Every setting of either. A comparison gives both the same length. */
export function settingsOfBoth(a: Experiment, b: Experiment): Respect[] {
  return Object.entries({ ...formFields(a.settings), ...formFields(b.settings) })
    .filter(([key]) => key !== 'steps' && key !== 'tokens')
    .map(([key, { title }]) => ({ key, title, a: shown(a.settings[key]), b: shown(b.settings[key]) }));
}

/** One side's values, for the middle of a sentence. */
export const listed = (respects: readonly Respect[], arm: Arm): string =>
  respects.map((each) => `${inSentence(each.title)} (${each[arm]})`).join(', ');
