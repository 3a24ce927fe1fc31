import { PackageError } from '../types.js';

/** No client could install the package. */
export const theirFault = (message: string) => new PackageError('not_installable', message, 'theirs');

/** Our registry, network or disk failed, or may have. */
export const ourFault = (message: string) => new PackageError('not_installable', message, 'ours');

/** One of our own limits or rules stopped it. */
export const refused = (message: string) => new PackageError('not_installable', message);
