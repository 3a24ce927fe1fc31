import type { JudgeOptions } from '../../scoring/index.js';
import type { ListedPackage, Listing, Remote } from '../../scoring/observation/listing.js';
import {
  type Endpoint,
  OBSERVATION_FORMAT,
  type Observation,
  type ProbedEndpoint,
} from '../../scoring/observation/observation.js';
import type { Probes } from '../../scoring/observation/probes.js';
import type { Report } from '../../scoring/report.js';
import { redactSecrets } from '../common/secrets/index.js';
import type { CommandStarter, Target } from '../mcp/index.js';
import { notingTokens, secretsOfTarget } from '../mcp/target-secrets.js';
import { createHttp, isLoopbackHost } from '../net/index.js';
import { barePath } from './documents/document-search.js';
import { SharedDocuments } from './documents/fetch-documents.js';
import { httpTarget } from './http-target.js';
import { asListed, entryFor, namesPackage, packageTarget } from './packages/package-target.js';
import type { GivenInputs, PackageOptions, PackageProberOptions, PackageTarget } from './packages/types.js';
import { createProber, type ProberOptions } from './prober.js';
import { runProbes, withoutVolatile } from './running/run-probes.js';

/** A listing may have hundreds of packages, and each takes a core and some memory. */
const PACKAGES_AT_ONCE = 2;

export interface ObserveListingOptions extends ProberOptions, PackageOptions {
  /** Also install the listing's packages, and start them in the sandbox. */
  readonly packages?: boolean;
}

export interface ObserveOptions extends ObserveListingOptions {
  /** The server's registry entry, to be judged with it. */
  readonly listing?: Listing | null;
  /** Default: the listing's name, or else the target without its secrets. */
  readonly name?: string;
  /** Also list the tools as a client without capabilities, to compare with a list that was read that way. */
  readonly alsoPlainTools?: boolean;
  /** By default a command is started directly on this machine. */
  readonly startCommand?: CommandStarter;
}

/**
 * Probes a URL, a command or a package that the user gave. The URL's origin may be private; any other address
 * that the server names is guarded. The observation holds none of the target's secrets.
 */
export async function observeTarget(
  given: Target | PackageTarget | string,
  options: ObserveOptions = {},
): Promise<Observation> {
  const { listing = null } = options;
  const observedAt = new Date().toISOString();
  const target =
    typeof given !== 'string' ? given : namesPackage(given) ? packageTarget(given) : httpTarget(given);
  const entry = target.kind === 'package' ? entryFor(target, listing) : undefined;
  const others = options.packages ? (listing?.packages ?? []).filter((listed) => listed !== entry) : [];
  const { shown, endpoints } =
    target.kind === 'package'
      ? await observePackage(target, entry, options)
      : await observeServer(target, options);
  const packages = await probePackages(others, options);
  const name = options.name ?? listing?.name ?? shown;
  return {
    format: OBSERVATION_FORMAT,
    name,
    observedAt,
    listing,
    endpoints: [...endpoints, ...packages],
    history: null,
  };
}

async function observePackage(
  target: PackageTarget,
  entry: ListedPackage | undefined,
  options: ObserveOptions,
) {
  const endpoints = await probePackages([asListed(target, entry)], { ...options, askedBy: 'user' }, target);
  return { shown: `${target.type}:${target.identifier}`, endpoints };
}

async function observeServer(typed: Target, options: ObserveOptions) {
  const { listing = null } = options;
  const remote = typed.kind === 'http' ? matchingRemote(typed.url, listing) : undefined;
  const target = typed.kind === 'http' ? { ...typed, transport: typed.transport ?? remote?.type } : typed;
  const { shown, secrets } = secretsOfTarget(target, {
    urlIsPublic: target.kind === 'http' && remote?.url === target.url,
  });

  const tokens: string[] = [];
  const probes = await probeTyped(target.kind === 'http' ? notingTokens(target, tokens) : target, options);
  const endpoint: ProbedEndpoint = {
    probed: true,
    kind: target.kind === 'http' ? 'remote' : 'command',
    url: target.kind === 'http' ? shown : null,
    declaredTransport: remote?.type ?? null,
    sharedOrigin: target.kind === 'http' && (options.isSharedOrigin?.(new URL(target.url).origin) ?? false),
    authenticated: target.kind === 'http' && (target.credentials !== undefined || secrets.length > 0),
    probes: withoutVolatile(redactSecrets(probes, [...secrets, ...tokens])),
  };
  return { shown, endpoints: [endpoint] };
}

/** Probes and scores one server. It needs no store, and calls none of the server's tools. */
export async function checkServer(
  target: Target | PackageTarget | string,
  options: ObserveOptions & JudgeOptions = {},
): Promise<Report> {
  const observation = await observeTarget(target, options);
  // Loaded only now, so that a caller that only probes does not wait for the classifier to load.
  const { judge } = await import('../../scoring/index.js');
  return judge(observation, options);
}

/** Probes each remote of a listing, and with `packages` each package, as a census does. */
export async function observeListing(
  listing: Listing,
  options: ObserveListingOptions = {},
): Promise<Observation> {
  const observedAt = new Date().toISOString();
  const prober = createProber(options);
  try {
    const remotes = await Promise.all(listing.remotes.map((remote) => prober.probeRemote(remote)));
    // Afterwards, so that installing does not slow the replies that are timed.
    const endpoints = [
      ...remotes,
      ...(await probePackages(options.packages ? listing.packages : [], options)),
    ];
    return { format: OBSERVATION_FORMAT, name: listing.name, observedAt, listing, endpoints, history: null };
  } finally {
    await prober.close();
  }
}

async function probePackages(
  packages: readonly ListedPackage[],
  options: PackageProberOptions,
  given?: GivenInputs,
): Promise<Endpoint[]> {
  if (packages.length === 0) return [];
  // Loaded only now, so that checking a URL does not wait for them.
  const [{ createPackageProber }, { default: PQueue }] = await Promise.all([
    import('./packages/package-prober.js'),
    import('p-queue'),
  ]);
  const prober = createPackageProber(options);
  try {
    if (options.advisories !== undefined) await prober.prepare();
    const queue = new PQueue({ concurrency: PACKAGES_AT_ONCE });
    return await queue.addAll(packages.map((listed) => () => prober.probePackage(listed, undefined, given)));
  } finally {
    await prober.close();
  }
}

async function probeTyped(target: Target, options: ObserveOptions): Promise<Probes> {
  const typed = target.kind === 'http' ? target : undefined;
  const onThisMachine = typed !== undefined && isLoopbackHost(new URL(typed.url).hostname);
  const http = createHttp({
    ...options,
    hostRate: options.hostRate ?? (onThisMachine ? 0 : undefined),
    allowedOrigins: typed ? [typed.url] : [],
    credentials: typed?.credentials ? [typed.credentials] : [],
  });
  try {
    return await runProbes(target, { ...options, http, sharedDocuments: new SharedDocuments(http) });
  } finally {
    await http.close();
  }
}

/** The remote that a URL stands for: the one at that address, or else at that path, as on a test copy. */
function matchingRemote(url: string, listing: Listing | null): Remote | undefined {
  const remotes = listing?.remotes ?? [];
  const typed = new URL(url);
  const atPath = remotes.filter(
    (remote) => URL.canParse(remote.url) && barePath(new URL(remote.url)) === barePath(typed),
  );
  const exact = atPath.find((remote) => new URL(remote.url).origin === typed.origin);
  return exact ?? atPath[0];
}
