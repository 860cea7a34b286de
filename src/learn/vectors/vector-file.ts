/** Reading a file of reference vectors, and comparing results with it. */
import { z } from 'zod';

const fields = z.record(z.string(), z.unknown());

/** Only the sets that we implement are held to `setSchema`, so a file may bring others of any shape. */
export const fileSchema = z.object({ sets: fields });

export const setSchema = z.object({
  tolerance: z.number().min(0),
  cases: z.array(z.object({ name: z.string().optional(), input: fields, expected: fields })).min(1),
});

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** One line for each place where `got` differs. Numbers may be off by tolerance · max(1, |expected|). */
export function mismatches(got: unknown, expected: unknown, tolerance: number, path: string): string[] {
  if (isObject(expected) && isObject(got) && Array.isArray(expected) === Array.isArray(got)) {
    return [...new Set([...Object.keys(expected), ...Object.keys(got)])].flatMap((key) =>
      mismatches(got[key], expected[key], tolerance, `${path}.${key}`),
    );
  }
  const agrees =
    typeof expected === 'number' && typeof got === 'number'
      ? Math.abs(got - expected) <= tolerance * Math.max(1, Math.abs(expected))
      : got === expected;
  const shown = (value: unknown): string => (isObject(value) ? JSON.stringify(value) : String(value));
  return agrees ? [] : [`${path}: got ${shown(got)}, expected ${shown(expected)}`];
}
