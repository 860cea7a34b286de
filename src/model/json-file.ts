import type { z } from 'zod';
import { InputError } from './errors.ts';

export function jsonBytes(value: unknown): Uint8Array {
  return new TextEncoder().encode(`${JSON.stringify(value, null, 2)}\n`);
}

/** Checks a value against its schema, naming the file and the field at fault. */
export function checked<T>(file: string, value: unknown, schema: z.ZodType<T>): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue?.path.length ? ` ${issue.path.join('.').slice(0, 80)}:` : '';
  throw new InputError(`${file}:${field} ${issue?.message}`);
}

export function parseJson<T>(file: string, content: Uint8Array | string, schema: z.ZodType<T>): T {
  const text = typeof content === 'string' ? content : new TextDecoder().decode(content);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new InputError(`${file} ${/^\s*</.test(text) ? 'is a web page, not JSON' : 'is not valid JSON'}`);
  }
  return checked(file, value, schema);
}
