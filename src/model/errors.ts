/** Something the user gave us is wrong. The message is one line that names the field or the file. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** The numbers overflowed or became NaN. Whatever produced them was not applied. */
export class NonFiniteError extends Error {
  override readonly name = 'NonFiniteError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A user's text inside a message: on one line, and short. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}...` : text);
}
