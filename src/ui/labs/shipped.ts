import { codeOf } from '../../custom/settings.ts';
import { type Lab, readLab } from '../../labs/lab.ts';
import { isPacked, packLab, unpackLab } from '../../labs/lab-link.ts';
import { experimentOf } from '../../labs/plan.ts';
import { InputError, quoted } from '../../model/errors.ts';
import { reconsider } from '../custom/admission.ts';
import { trustShippedCode } from '../custom/trust.ts';

const SOURCES = import.meta.glob<string>('../../labs/lessons/*.yaml', {
  query: '?raw',
  import: 'default',
  eager: true,
});

export const SHIPPED: readonly Lab[] = Object.entries(SOURCES)
  .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
  .map(([file, source]) => readLab(file, source));

for (const lab of SHIPPED) {
  const code = Object.keys(lab.runs).flatMap((name) => codeOf(experimentOf(lab, name, 1, {})));
  for (const { text } of code) trustShippedCode(text);
}
// After a reload, the open run may already be waiting on that code.
reconsider();

/** From 1, or 0 for a lab that is not shipped. */
export const numberOf = ({ key }: Lab): number => SHIPPED.findIndex((each) => each.key === key) + 1;

/** The value of `view.lab` that opens it. */
export const linkName = (lab: Lab): string => (numberOf(lab) > 0 ? lab.id : packLab(lab));

export function labNamed(name: string): Lab {
  const lab = isPacked(name) ? unpackLab(name) : SHIPPED.find(({ id }) => id === name);
  if (lab) return lab;
  throw new InputError(`view.lab: ${quoted(name)} is not one of ${SHIPPED.map(({ id }) => id).join(', ')}`);
}
