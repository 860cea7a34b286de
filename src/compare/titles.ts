/** What the two sides of a comparison are called. A link holds no names, so none can mislead. */
import { METHOD } from '../custom/method-program.ts';
import { CODE_SETTINGS, settingLabel } from '../custom/settings.ts';
import { chosenSettings } from '../experiment/experiment.ts';
import { writeLink } from '../experiment/link.ts';
import { formFields, LATEST, OWN_FIELDS } from '../experiment/schema.ts';
import { InputError } from '../model/errors.ts';
import { recipeNamed } from '../recipes/index.ts';
import { UNTRAINED } from '../recipes/shared/controls.ts';
import type { Experiment } from '../run/schedule.ts';
import { type Comparison, comparisonFor, isBareBase, isUntrained } from './comparison.ts';
import { LENGTH_KEYS, namedControl } from './control.ts';
import { inSentence } from './words.ts';

/** For the middle of a sentence. */
export type Titles = Readonly<Record<'a' | 'b', string>>;

function methodTitle(arm: Experiment): string {
  if (isBareBase(arm)) return UNTRAINED.title;
  const title = METHOD in arm.settings ? 'your method' : recipeNamed(arm.settings.recipe).title;
  return isUntrained(arm) ? `${title} before its first step` : title;
}

/** Its method, and what was chosen for it and not for the other. */
function described(arm: Experiment, other: Experiment): string {
  const { settings } = arm;
  const fields = { ...formFields(settings), ...OWN_FIELDS };
  const isAlike = methodTitle(arm) === methodTitle(other);
  const chosen = { ...chosenSettings(arm, LATEST), ...(isAlike && chosenSettings(other, LATEST)) };
  const details = Object.keys(chosen).flatMap((key) => {
    const [value, field] = [settings[key], fields[key]];
    if (value === undefined || !field || value === other.settings[key]) return [];
    if (LENGTH_KEYS.includes(key) || (!isAlike && (key === 'recipe' || key === METHOD))) return [];
    const label = settingLabel(key, value).slice(key.length);
    return inSentence(field.title) + (CODE_SETTINGS.includes(key) ? label : label.replace(' =', ''));
  });
  if (arm.edits.length > 0 && JSON.stringify(arm.edits) !== JSON.stringify(other.edits))
    details.push('changed in mid-run');
  return methodTitle(arm) + (details.length > 0 && !isBareBase(arm) ? ` (${details.join(', ')})` : '');
}

async function isAgainstControl({ a, b }: Comparison): Promise<boolean> {
  try {
    return writeLink((await comparisonFor(a)).b) === writeLink(b) && writeLink(a) !== writeLink(b);
  } catch (error) {
    // With these settings the card's control cannot run, so `b` is something else.
    if (error instanceof InputError) return false;
    throw error;
  }
}

export async function titlesOf(comparison: Comparison): Promise<Titles> {
  const { a, b } = comparison;
  if (await isAgainstControl(comparison)) return { a: methodTitle(a), b: namedControl(a).title };
  const titles = { a: described(a, b), b: described(b, a) };
  return titles.a === titles.b ? { ...titles, b: `${titles.b} again` } : titles;
}
