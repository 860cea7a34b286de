import { InputError } from '../model/errors.ts';

/** The one-line message with which `work` refuses its input. Any other outcome throws. */
export function refusalOf(work: () => unknown): string {
  try {
    work();
  } catch (error) {
    if (error instanceof InputError && !error.message.includes('\n')) return error.message;
    throw error;
  }
  throw new Error('The input was accepted');
}
