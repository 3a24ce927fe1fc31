// Commands that a reader will paste into a shell, made of a stranger's text. What is not plainly an address or
// a name is left out, and no value is ever taken from a variable that the stranger named.
import type { ListedPackage, ListingInput } from '../../../../scoring/observation/listing.js';
import type { Report } from '../../../../scoring/report.js';
import { versionIn } from '../../../store/queries/package-keys.js';

const PLAIN_URL = /^https?:\/\/[\w.~:/?#[\]@!$&()*+,;=%{}-]{1,500}$/i;
const PLAIN_PACKAGE = /^[@\w][\w@./:=+-]{0,299}$/;
const PLAIN_NAME = /^[A-Za-z_][\w-]{0,99}$/;
const NEEDS_NO_QUOTES = /^[\w@./:=+-]+$/;

/** Checks the report's endpoint, or makes its card, with a blank for each header that it needs. */
export function remoteCheckCommand({ url, status, listing }: Report, verb = 'check'): string | undefined {
  const address = url ?? listing?.remotes[0]?.url;
  if (!address || !PLAIN_URL.test(address)) return undefined;
  const declared = neededNames(listing?.remotes.find((remote) => remote.url === address)?.headers ?? []);
  const names = declared.length === 0 && status === 'auth_required' ? ['Authorization'] : declared;
  const headers = names.flatMap((name) => [
    '--header',
    `${name}: ${/^authorization$/i.test(name) ? 'Bearer TOKEN' : 'VALUE'}`,
  ]);
  return commandOf([address, ...headers], verb);
}

/** Checks a listed package in the sandbox. `undefined` for a kind that `check` does not take. */
export function packageCheckCommand({
  registryType,
  identifier,
  version,
}: Pick<ListedPackage, 'registryType' | 'identifier' | 'version'>): string | undefined {
  if (!['npm', 'pypi', 'oci'].includes(registryType)) return undefined;
  const separator = registryType === 'oci' ? ':' : '@';
  const target = version && !versionIn(identifier) ? identifier + separator + version : identifier;
  return PLAIN_PACKAGE.test(target) ? commandOf([`${registryType}:${target}`]) : undefined;
}

function neededNames(inputs: readonly ListingInput[]): string[] {
  const needed = inputs.filter(
    ({ name, isRequired, isSecret }) => (isRequired || isSecret) && PLAIN_NAME.test(name),
  );
  return [...new Set(needed.map(({ name }) => name))];
}

/** No word holds a quote or a backslash, so single quotes keep any of them whole. */
function commandOf(words: readonly string[], verb = 'check'): string {
  return ['assay', verb, ...words].map((word) => (NEEDS_NO_QUOTES.test(word) ? word : `'${word}'`)).join(' ');
}
