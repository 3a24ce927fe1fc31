import { InputError } from '../common/errors.js';
import type { DeclaredServer } from './declared-server.js';
import type { RemoteLaunch } from './launch/launch.js';
import type { Pair } from './pairing.js';

/** Credentials from the command line, for a server whose own the lock left out. Paths are absolute. */
export type GivenCredentials = Partial<Pick<RemoteLaunch, 'headers' | 'cert' | 'key' | 'ca' | 'oauth'>>;

/** Refuses credentials that could reach an origin that they were not meant for. */
export function assertOneOrigin(pairs: readonly Pair[]): void {
  const urls = pairs.flatMap(({ declared }) =>
    declared?.launch?.kind === 'http' ? declared.launch.url : [],
  );
  const origins = new Set(urls.map((url) => (URL.canParse(url) ? new URL(url).origin : url)));
  if (origins.size === 0)
    throw new InputError('credentials were given, and no server here has a URL to send them to');
  if (origins.size > 1) {
    throw new InputError(
      'credentials go to one origin alone, and these servers have several: pick one with --only',
    );
  }
}

/** A server, to be reached with the given credentials over its own. */
export function withGiven(declared: DeclaredServer, given: GivenCredentials | undefined): DeclaredServer {
  const { launch } = declared;
  if (!given || launch?.kind !== 'http') return declared;
  return { ...declared, launch: { ...launch, ...given, headers: { ...launch.headers, ...given.headers } } };
}
