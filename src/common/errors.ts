/** Bad usage or input. The message is one line that names the cause; the command exits with 2. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** A server or registry could not be observed. The command exits with 3. */
export class UnobservableError extends Error {
  override readonly name: string = 'UnobservableError';
}

export function messageOf(error: unknown): string {
  // A refusal on every address of a name arrives as an AggregateError with no message of its own.
  if (error instanceof AggregateError && error.message === '') return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or library error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const hasCode = typeof error === 'object' && error !== null && 'code' in error;
  return hasCode && typeof error.code === 'string' ? error.code : undefined;
}
