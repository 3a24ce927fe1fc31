import type { Observation } from '../../scoring/observation/observation.js';
import { UnobservableError } from '../common/errors.js';
import { redactSecrets } from '../common/secrets/index.js';
import { observeTarget } from '../probes/index.js';
import { behindProxy } from './launch/behind-proxy.js';
import { describeLaunch, type Launch } from './launch/launch.js';
import { redactLaunch } from './launch/redact-launch.js';
import { type ResolvedLaunch, type ResolveOptions, resolveLaunch } from './launch/resolve-launch.js';
import { wrapCommand } from './launch/wrap-command.js';

/** How many servers are read at once. */
export const CONCURRENCY = 6;
export const NOT_STARTED = 'its command is started only with --run-commands';

export interface ReadServerOptions extends ResolveOptions {
  /** Whether commands that come from files may be started. */
  readonly runCommands?: boolean;
  /** The words to put before each command. */
  readonly wrapper?: readonly string[];
  readonly timeoutMs?: number;
}

interface ObservedLaunch extends Pick<ResolvedLaunch, 'scopes' | 'withheld'> {
  readonly observation: Observation;
  /** It was given a secret, which is redacted wherever the server repeated it. */
  readonly hadSecrets: boolean;
}

/** Reaches or starts a server, and probes it as `check` does. The caller checks that starting it is allowed. */
export async function observeLaunch(
  launch: Launch,
  folder: string,
  options: ReadServerOptions,
): Promise<ObservedLaunch> {
  const { env, wrapper, timeoutMs, allowPrivate, signal } = options;
  const { target, secrets, scopes, withheld } = await resolveLaunch(behindProxy(launch), folder, options);
  const name = describeLaunch(redactLaunch(launch));
  const observed = await observeTarget(
    target.kind === 'stdio' && wrapper ? wrapCommand(target, wrapper) : target,
    { env, timeoutMs, allowPrivate, signal, name },
  );
  if (signal?.aborted) throw new UnobservableError('interrupted before every server was observed');
  const endpoints = redactSecrets(observed.endpoints, secrets);
  const hadSecrets =
    secrets.length > 0 || (target.kind === 'http' && target.credentials?.bearer !== undefined);
  return { observation: { ...observed, endpoints }, hadSecrets, scopes, withheld };
}
