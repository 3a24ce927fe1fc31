// Commands that a reader will paste into a shell, made of a stranger's text. What is not plainly an address or
// a name is left out, and no value is ever taken from a variable that the stranger named.
import type { ListedPackage, ListingInput } from '../../../../scoring/observation/listing.js';
import type { Report } from '../../../../scoring/report.js';

const PLAIN_URL = /^https?:\/\/[\w.~:/?#[\]@!$&()*+,;=%{}-]{1,500}$/i;
const PLAIN_PACKAGE = /^[@\w][\w@./:=+-]{0,299}$/;
const PLAIN_NAME = /^[A-Za-z_][\w-]{0,99}$/;
const NEEDS_NO_QUOTES = /^[\w@./:=+-]+$/;

/** Checks the report's endpoint, with a blank for each header that it needs. */
export function remoteCheckCommand({ url, status, listing }: Report): string | undefined {
  const address = url ?? listing?.remotes[0]?.url;
  if (!address || !PLAIN_URL.test(address)) return undefined;
  const declared = neededNames(listing?.remotes.find((remote) => remote.url === address)?.headers ?? []);
  const names = declared.length === 0 && status === 'auth_required' ? ['Authorization'] : declared;
  const headers = names.flatMap((name) => [
    '--header',
    `${name}: ${/^authorization$/i.test(name) ? 'Bearer TOKEN' : 'VALUE'}`,
  ]);
  return commandOf([address, ...headers]);
}

/** Starts a listed package and checks it. `undefined` if we do not know how it is started. */
export function packageCheckCommand(listed: ListedPackage): string | undefined {
  const variables = neededNames(listed.environmentVariables);
  const launch = listed.transport === 'stdio' ? launchOf(listed, variables) : undefined;
  if (!launch || !PLAIN_PACKAGE.test(launch.at(-1) ?? '')) return undefined;
  return commandOf([...variables.flatMap((name) => ['--env', `${name}=VALUE`]), '--', ...launch]);
}

function launchOf(
  { registryType, identifier, version }: ListedPackage,
  variables: string[],
): string[] | undefined {
  const pinned = (separator: string) => (version ? identifier + separator + version : identifier);
  if (registryType === 'npm') return ['npx', '-y', pinned('@')];
  if (registryType === 'pypi') return ['uvx', pinned('@')];
  if (registryType !== 'oci') return undefined;
  const image = /[:@][^/]*$/.test(identifier) ? identifier : pinned(':');
  return ['docker', 'run', '-i', '--rm', ...variables.flatMap((name) => ['-e', name]), image];
}

function neededNames(inputs: readonly ListingInput[]): string[] {
  const needed = inputs.filter(
    ({ name, isRequired, isSecret }) => (isRequired || isSecret) && PLAIN_NAME.test(name),
  );
  return [...new Set(needed.map(({ name }) => name))];
}

/** No word holds a quote or a backslash, so single quotes keep any of them whole. */
function commandOf(words: readonly string[]): string {
  return ['assay', 'check', ...words]
    .map((word) => (NEEDS_NO_QUOTES.test(word) ? word : `'${word}'`))
    .join(' ');
}
