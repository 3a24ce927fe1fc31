import { z } from 'zod';
import { InputError } from '../common/errors.js';
import { REDACTED } from '../common/secrets/index.js';
import type { Launch } from './launch/launch.js';

export const givenCredentialsSchema = z.strictObject({
  headers: z.record(z.string(), z.string()).optional(),
  cert: z.string().optional(),
  key: z.string().optional(),
  ca: z.string().optional(),
  oauth: z
    .strictObject({
      clientId: z.string(),
      clientSecret: z.string(),
      scope: z.string().optional(),
      issuer: z.string().optional(),
    })
    .optional(),
});

/** What the command line gave for one server, with its variable references not yet expanded. */
export type GivenCredentials = z.infer<typeof givenCredentialsSchema>;

/** Refuses credentials that could reach an origin that they were not meant for. */
export function assertOneOrigin(launches: readonly (Launch | null | undefined)[]): void {
  const origins = new Set(launches.map(originOf).filter(Boolean));
  if (origins.size === 0)
    throw new InputError('credentials were given, and no server here has a URL to send them to');
  if (origins.size > 1) {
    throw new InputError(
      'credentials go to one origin alone, and these servers have several: pick one with --only',
    );
  }
}

/** If the host is a variable, the origin is unknown, so the whole URL is used in its place. */
export function originOf(launch: Launch | null | undefined): string | undefined {
  if (launch?.kind !== 'http') return undefined;
  const { url } = launch;
  return URL.canParse(url) && !new URL(url).host.includes('$') ? new URL(url).origin : url;
}

/** Merges credentials; `upper` wins unless it is redacted. OAuth and an Authorization header replace each other. */
export function mergeCredentials(
  lower: GivenCredentials = {},
  upper: GivenCredentials = {},
): GivenCredentials {
  const headers = new Map(Object.entries(lower.headers ?? {}));
  if (upper.oauth) headers.delete('authorization');
  for (const [name, value] of Object.entries(upper.headers ?? {})) {
    if (!value.includes(REDACTED) || !headers.has(name)) headers.set(name, value);
  }
  const { cert, key } = upper.cert === undefined ? lower : upper;
  const oauth = upper.oauth ?? (upper.headers?.authorization === undefined ? lower.oauth : undefined);
  return {
    headers: Object.fromEntries(headers),
    cert,
    key: upper.key ?? key,
    ca: upper.ca ?? lower.ca,
    oauth,
  };
}

export function withPaths(credentials: GivenCredentials, change: (path: string) => string): GivenCredentials {
  const { cert, key, ca } = credentials;
  return { ...credentials, cert: cert && change(cert), key: key && change(key), ca: ca && change(ca) };
}
