import { packageName } from '../../../scoring/observation/endpoint-key.js';
import type { ListedPackage, Listing } from '../../../scoring/observation/listing.js';
import { InputError } from '../../common/errors.js';
import type { GivenInputs, PackageTarget } from './types.js';

const FORMS = {
  npm: {
    pattern: /^((?:@\w[\w.~-]*\/)?\w[\w.~-]*)(?:@([^@/:]+))?$/,
    example: 'npm:NAME or npm:NAME@VERSION',
  },
  pypi: {
    pattern: /^(\w[\w.-]*(?:\[[\w,.-]+\])?)(?:(?:@|==)(\w[\w.!+-]*))?$/,
    example: 'pypi:NAME or pypi:NAME@VERSION',
  },
  oci: { pattern: /^(\w[\w./:-]*(?:@sha256:[\da-f]{64})?)$/, example: 'oci:IMAGE or oci:IMAGE:TAG' },
};
const PREFIX = /^(npm|pypi|oci):/i;

export function namesPackage(text: string): boolean {
  return PREFIX.test(text.trim());
}

/** `npm:NAME[@VERSION]`, `pypi:NAME[@VERSION]` or `oci:IMAGE`, as a target. */
export function packageTarget(text: string, given: GivenInputs = {}): PackageTarget {
  const [, prefix, rest = ''] = text.trim().split(PREFIX);
  if (prefix === undefined) throw new InputError('expected a package, as npm:NAME, pypi:NAME or oci:IMAGE');
  const type = prefix.toLowerCase() as PackageTarget['type'];
  const [, identifier, version] = FORMS[type].pattern.exec(rest) ?? [];
  // It is not quoted, since a URL given by mistake may hold a token.
  if (identifier === undefined || rest.includes('://'))
    throw new InputError(`what follows ${type}: is not a package; expected ${FORMS[type].example}`);
  return { kind: 'package', type, identifier, ...(version !== undefined && { version }), ...given };
}

/** The listing's entry for the same package, whatever the version. */
export function entryFor(target: PackageTarget, listing: Listing | null): ListedPackage | undefined {
  return listing?.packages.find(
    ({ registryType, identifier }) => packageName({ type: registryType, identifier }) === packageName(target),
  );
}

/** A typed package in a listing's terms. It is started as `entry` says, when there is one. */
export function asListed({ type, identifier, version }: PackageTarget, entry?: ListedPackage): ListedPackage {
  const { registryBaseUrl: _listingsChoice, ...inputs } = entry ?? {};
  return {
    transport: 'stdio',
    environmentVariables: [],
    ...inputs,
    registryType: type,
    identifier,
    ...(version !== undefined && { version }),
  };
}
