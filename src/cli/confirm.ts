import { createInterface } from 'node:readline';
import { InputError } from '../common/errors.js';
import type { Context } from './context.js';

/** Asks a question on stderr. With nobody there to answer, it says to pass `--yes`. */
export async function confirm(question: string, context: Context): Promise<boolean> {
  const { stdin, stderr } = context.io;
  stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: stdin, terminal: false });
  try {
    for await (const answer of lines) return /^y(es)?$/i.test(answer.trim());
  } finally {
    lines.close();
    if (!stdin.isTTY) stderr.write('\n');
  }
  throw new InputError('nothing was applied: there is nobody to confirm, so pass --yes');
}
