import { join } from 'node:path';
import { z } from 'zod';
import { isHttpUrl } from '../../common/text/http-url.js';
import { quoted } from '../../common/text/wording.js';
import type { Credentials, Environment } from '../../net/index.js';
import { isAllowedRegistry } from '../fetching/allowed-registries.js';
import { refused } from '../fetching/failures.js';
import type { InstallSettings } from '../types.js';
import { library, type NpmOptions } from './libraries.js';

/** Where one package and its dependencies come from. */
export interface NpmSources {
  /** `registry`, and for a user `@scope:registry`. Each URL ends in a slash, and holds no password. */
  readonly registries: Readonly<Record<string, string>> & { readonly registry: string };
  /** The origins that the operator or user chose, which may be private. */
  readonly trustedOrigins: readonly string[];
  /** With npm's proxy settings. */
  readonly env: Environment;
  /** Users and censuses have separate cache folders, so that a census never sees a private package. */
  readonly cacheFolder: string;
  credentialsFor(url: string): Credentials;
}

const optionalText = z.string().nullish().catch(undefined);
const connectionSchema = z.object({
  registry: z.string(),
  proxy: optionalText,
  httpsProxy: optionalText,
  noProxy: optionalText,
  ca: z.union([z.string(), z.array(z.string()).transform((all) => all.join('\n'))]).nullish(),
});

const definitions = () => library('@npmcli/config/lib/definitions/index.js');

/** Whether a URL is on npm's public registry, which stands for whichever registry is configured. */
export function isOnPublicRegistry(url: string): boolean {
  return URL.parse(url)?.host === new URL(definitions().definitions.registry.default).host;
}

export async function npmSources(
  listedRegistry: string | undefined,
  settings: InstallSettings,
): Promise<NpmSources> {
  const config = await readNpmConfig(settings.env);
  const connection = connectionSchema.parse(config);
  const isUser = settings.askedBy === 'user';
  const scopes = Object.entries(isUser ? config : {}).filter(([key]) => /^@.+:registry$/.test(key));
  const configured = settings.npmRegistry ?? connection.registry;
  const ownUrls = [configured, ...scopes.map(([, url]) => String(url))];
  const secrets = isUser ? { ...config, ...passwordsIn(ownUrls), registry: configured } : undefined;
  return {
    registries: {
      ...Object.fromEntries(scopes.map(([key, url]) => [key, folderUrl(String(url))])),
      registry: folderUrl(chosenRegistry(listedRegistry, configured, settings)),
    },
    trustedOrigins: [...ownUrls, ...(settings.allowedRegistries ?? []).filter(isHttpUrl)],
    env: withProxies(settings.env, connection),
    cacheFolder: join(settings.cacheDir, `npm-${settings.askedBy}`),
    credentialsFor: credentialFinder(secrets, connection.ca ?? undefined),
  };
}

async function readNpmConfig(env: Environment): Promise<NpmOptions> {
  const Config = library('@npmcli/config');
  // The library writes to the variables that it is given. `npmPath` is where npm's built-in file would be.
  const config = new Config({ ...definitions(), npmPath: import.meta.dirname, argv: [], env: { ...env } });
  await config.load();
  return config.flat;
}

function chosenRegistry(listed: string | undefined, configured: string, settings: InstallSettings): string {
  if (!listed || isOnPublicRegistry(listed)) return configured;
  if (isHttpUrl(listed) && folderUrl(listed) === folderUrl(configured)) return configured;
  if (isAllowedRegistry(listed, settings)) return listed;
  throw refused(
    `the listing names the registry ${quoted(listed)}, which is not among the allowed registries`,
  );
}

function folderUrl(url: string): string {
  return Object.assign(new URL(url), { username: '', password: '' }).href.replace(/\/*$/, '/');
}

/** Passwords written into registries' URLs, as the settings that would say the same. */
function passwordsIn(urls: readonly string[]): NpmOptions {
  const withPassword = urls.map((url) => new URL(url)).filter(({ username }) => username !== '');
  return Object.fromEntries(
    withPassword.map(({ href, username, password }) => [
      `${folderUrl(href).replace(/^https?:/, '')}:_auth`,
      Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64'),
    ]),
  );
}

function withProxies(env: Environment, { proxy, httpsProxy, noProxy }: z.infer<typeof connectionSchema>) {
  const chosen = httpsProxy || proxy;
  return {
    ...env,
    ...(chosen && { http_proxy: chosen, https_proxy: chosen }),
    ...(noProxy && { no_proxy: noProxy }),
  };
}

function credentialFinder(secrets: NpmOptions | undefined, ca: string | undefined) {
  // A connection is reused only for the same object.
  const known = new Map<string, Credentials>();
  return (url: string): Credentials => {
    const { token, auth, cert, key } = secrets ? library('npm-registry-fetch/lib/auth.js')(url, secrets) : {};
    const authorization = token ? `Bearer ${token}` : auth && `Basic ${auth}`;
    const credentials = {
      origin: new URL(url).origin,
      ca,
      ...(authorization && { headers: { authorization } }),
      ...(cert && key && { cert, key }),
    };
    const id = JSON.stringify(credentials);
    if (!known.has(id)) known.set(id, credentials);
    return known.get(id) ?? credentials;
  };
}
