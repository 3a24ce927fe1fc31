import PQueue from 'p-queue';
import { packageOf } from '../../scoring/observation/endpoint-key.js';
import { OBSERVATION_FORMAT, type Observation } from '../../scoring/observation/observation.js';
import type { LabelOverride } from '../../scoring/report.js';
import { InputError, UnobservableError } from '../common/errors.js';
import { REDACTED, redactSecrets } from '../common/secrets/index.js';
import { observeTarget } from '../probes/index.js';
import type { PackageOptions, PackageProber } from '../probes/packages/types.js';
import { behindProxy } from './launch/behind-proxy.js';
import { describeLaunch, type Launch, type LocalLaunch } from './launch/launch.js';
import { redactLaunch } from './launch/redact-launch.js';
import { type ResolvedLaunch, type ResolveOptions, resolveLaunch } from './launch/resolve-launch.js';
import { wrapCommand } from './launch/wrap-command.js';
import { entryPackageOf, whyNoPackage } from './sandboxed/entry-package.js';

/** How many servers are read at once. */
const CONCURRENCY = 6;

export interface ReadServerOptions extends ResolveOptions, Omit<PackageOptions, 'sandbox'> {
  /** Whether commands that come from files may be started. */
  readonly runCommands?: boolean;
  /** Starts the package that a command names in the sandbox, and no command at all. It overrides `runCommands`. */
  readonly sandbox?: boolean | PackageOptions['sandbox'];
  /** The words to put before each command. */
  readonly wrapper?: readonly string[];
  readonly timeoutMs?: number;
  /** The team's corrections to labels. A server is named as in the lock or config file. */
  readonly overrides?: readonly LabelOverride[];
  /** Also list the tools as a client without capabilities. */
  readonly alsoPlainTools?: boolean;
}

interface ObservedLaunch extends Pick<ResolvedLaunch, 'scopes' | 'withheld'> {
  readonly observation: Observation;
  /** It was given a secret, which is redacted wherever the server repeated it. */
  readonly hadSecrets: boolean;
}

/** Reaches or starts a server, and probes it as `check` does. The caller asks `whyNotStarted` first. */
export type LaunchObserver = (
  launch: Launch,
  folder: string,
  options: ReadServerOptions,
) => Promise<ObservedLaunch>;

/** The only place that decides whether a command may be started. */
export function whyNotStarted(
  launch: Launch,
  { sandbox, runCommands }: ReadServerOptions,
): string | undefined {
  const reached = behindProxy(launch);
  if (reached.kind === 'http') return undefined;
  if (sandbox) return whyNoPackage(reached);
  if (runCommands) return undefined;
  const isPackage = whyNoPackage(reached) === undefined;
  return `its command is started only with --run-commands${isPackage ? ', or its package with --sandbox' : ''}`;
}

/** Does `work` for each server, a few at a time. They share one sandbox, which is opened if one needs it. */
export async function observeEach<Server, Result>(
  servers: readonly Server[],
  options: ReadServerOptions,
  work: (server: Server, observe: LaunchObserver) => Promise<Result>,
): Promise<Result[]> {
  let opening: Promise<PackageProber> | undefined;
  const prober = () => (opening ??= openProber(options));
  const observe: LaunchObserver = async (launch, folder, own) => {
    const reached = behindProxy(launch);
    const name = describeLaunch(redactLaunch(launch));
    const observed =
      own.sandbox && reached.kind === 'stdio'
        ? await observePackage(name, reached, folder, own, await prober())
        : await observeDirectly(name, reached, folder, own);
    if (options.signal?.aborted) throw new UnobservableError('interrupted before every server was observed');
    return observed;
  };
  try {
    // Advisories that cannot be read are bad input, and not the fault of one server.
    if (options.advisories !== undefined) await (await prober()).prepare();
    return await new PQueue({ concurrency: CONCURRENCY }).addAll(
      servers.map((server) => () => work(server, observe)),
    );
  } finally {
    await (await opening)?.close();
  }
}

async function openProber({ sandbox, ...options }: ReadServerOptions): Promise<PackageProber> {
  const { createPackageProber } = await import('../probes/packages/index.js');
  return createPackageProber({
    ...options,
    askedBy: 'user',
    ...(typeof sandbox === 'object' && { sandbox }),
  });
}

async function observePackage(
  name: string,
  launch: LocalLaunch,
  folder: string,
  { env, alsoPlainTools }: ReadServerOptions,
  prober: PackageProber,
): Promise<ObservedLaunch> {
  const observedAt = new Date().toISOString();
  const { listed, bin } = await entryPackageOf(launch, folder, env);
  const endpoint = await prober.probePackage(listed, undefined, { alsoPlainTools });
  const [firstTry] = packageOf(endpoint)?.tries ?? [];
  if (bin !== undefined && firstTry && firstTry.command[0] !== bin)
    throw new InputError(
      `its command starts ${bin}, which is no program of the package ${listed.identifier}`,
    );
  const omitted = Object.keys(launch.env).filter((variable) => launch.env[variable] === REDACTED);
  return {
    observation: {
      format: OBSERVATION_FORMAT,
      name,
      observedAt,
      listing: null,
      endpoints: [endpoint],
      history: null,
    },
    hadSecrets: false,
    scopes: [],
    withheld: omitted.map((variable) => `the variable ${variable}`),
  };
}

async function observeDirectly(
  name: string,
  launch: Launch,
  folder: string,
  options: ReadServerOptions,
): Promise<ObservedLaunch> {
  const { env, wrapper, timeoutMs, allowPrivate, signal, alsoPlainTools } = options;
  const { target, secrets, scopes, withheld } = await resolveLaunch(launch, folder, options);
  const observed = await observeTarget(
    target.kind === 'stdio' && wrapper ? wrapCommand(target, wrapper) : target,
    { env, timeoutMs, allowPrivate, signal, name, alsoPlainTools },
  );
  const endpoints = redactSecrets(observed.endpoints, secrets);
  const hadSecrets =
    secrets.length > 0 || (target.kind === 'http' && target.credentials?.bearer !== undefined);
  return { observation: { ...observed, endpoints }, hadSecrets, scopes, withheld };
}
