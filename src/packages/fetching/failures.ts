import { codeOf, messageOf } from '../../common/errors.js';
import { PackageError } from '../types.js';

/** No client could install the package. */
export const theirFault = (message: string) => new PackageError('not_installable', message, 'theirs');

/** Our registry, network or disk failed, or may have. */
export const ourFault = (message: string) => new PackageError('not_installable', message, 'ours');

/** Anything unforeseen is our fault. A system error's message is left out, since it names our own paths. */
export function asPackageError(error: unknown): PackageError {
  if (error instanceof PackageError) return error;
  return ourFault(
    'syscall' in Object(error) ? `its files could not be stored: ${codeOf(error)}` : messageOf(error),
  );
}

/** One of our own limits or rules stopped it. */
export const refused = (message: string) => new PackageError('not_installable', message);
