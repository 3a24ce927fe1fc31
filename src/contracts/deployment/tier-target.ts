import { resolve } from 'node:path';
import { credentialsFor, fixedCredentials } from '../../credentials/index.js';
import type { Target } from '../../mcp/index.js';
import type { Environment } from '../../net/index.js';
import { httpTarget } from '../../probes/http-target.js';
import { type ContractServer, NO_TIER, type Tier } from '../file/schema.js';

/** A server, and the credentials of each kind of caller. */
export interface DeploymentConfig {
  readonly server: ContractServer;
  readonly tiers: Readonly<Record<string, Tier>>;
  /** What paths are relative to. */
  readonly folder: string;
}

/** Where the server is, with no more credentials than its address holds. */
export function addressOf({ server, folder }: DeploymentConfig): Target {
  if (server.url !== undefined) return { ...httpTarget(server.url), transport: server.transport };
  const { command = '', args = [], cwd = '.' } = server;
  return { kind: 'stdio', command, args, cwd: resolve(folder, cwd) };
}

/**
 * The server as one tier reaches it. A call without a tier has the server's own credentials, and a tier's go
 * over those. `none` has only what the file gives it, since an inherited secret would authenticate it.
 */
export async function targetFor(
  config: DeploymentConfig,
  name: string | undefined,
  env: Environment,
  allowPrivate?: boolean,
): Promise<Target> {
  const { server, tiers, folder } = config;
  const tier = (name !== undefined && Object.hasOwn(tiers, name) && tiers[name]) || {};
  const address = addressOf(config);
  if (address.kind === 'stdio') {
    const ofTiers = new Set(Object.values(tiers).flatMap((each) => Object.keys(each.env ?? {})));
    const inherited = Object.entries(server.env ?? {}).filter(
      ([key]) => name !== NO_TIER || !ofTiers.has(key),
    );
    return { ...address, env: { ...Object.fromEntries(inherited), ...tier.env } };
  }
  const base: Tier =
    name === NO_TIER
      ? { ca: server.ca }
      : { ...server, headers: { ...address.credentials?.headers, ...server.headers } };
  const { headers, oauth, cert, key, ca } = overlay(base, tier);
  const inFolder = (path?: string) => path && resolve(folder, path);
  const spec = { headers, oauth, cert: inFolder(cert), key: inFolder(key), ca: inFolder(ca) };
  const credentials =
    name === undefined || oauth || tier.login
      ? await credentialsFor(address.url, spec, env, { allowPrivate })
      : await fixedCredentials(address.url, spec, env);
  return { ...address, credentials };
}

function overlay(base: Tier, tier: Tier): Tier {
  const lowered = ({ headers = {} }: Tier) =>
    Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  const { authorization, ...others } = lowered(base);
  const own = lowered(tier);
  const hasOwnToken = Boolean(tier.oauth ?? tier.login ?? own.authorization);
  const { cert, key } = tier.cert === undefined ? base : tier;
  return {
    headers: { ...others, ...(!hasOwnToken && authorization !== undefined && { authorization }), ...own },
    oauth: hasOwnToken ? tier.oauth : base.oauth,
    cert,
    key,
    ca: tier.ca ?? base.ca,
  };
}
