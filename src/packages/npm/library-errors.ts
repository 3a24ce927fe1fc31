import { codeOf, messageOf } from '../../common/errors.js';
import { asPackageError, refused, theirFault } from '../fetching/failures.js';
import { PackageError } from '../types.js';

/** An error met while resolving, with its fault placed. `context` says who wanted the package. */
export function explained(error: unknown, context: string | undefined): PackageError {
  const { outcome, message, fault } = placed(error);
  return new PackageError(outcome, context ? `${message}; ${context}` : message, fault);
}

function placed(error: unknown): PackageError {
  const { name, wanted, pkgid } = Object(error);
  switch (codeOf(error)) {
    case 'ETARGET':
      return theirFault(`the registry has no ${name}@${wanted}`);
    case 'ENOVERSIONS':
      return theirFault(`the registry has no versions of ${name}`);
    case 'EALLOWGIT':
    case 'EALLOWREMOTE':
      return refused('a git or URL dependency must be an archive on an allowed host');
    case 'EALLOWFILE':
    case 'EALLOWDIRECTORY':
      return refused('a dependency on a local file or folder is never installed');
    case 'EBADPLATFORM':
      return new PackageError(
        'unsupported',
        `${pkgid} is not made for ${process.platform} on ${process.arch}`,
      );
    case 'ERESOLVE':
      return theirFault('its dependencies need conflicting versions of a peer dependency');
    case 'EINVALIDPACKAGENAME':
    case 'EINVALIDTAGNAME':
    case 'EUNSUPPORTEDPROTOCOL':
      return theirFault(`npm cannot read one of its dependencies: ${messageOf(error)}`);
    default:
      return asPackageError(error);
  }
}
