import type { Command } from 'commander';
import { InputError } from '../../common/errors.js';
import { pathInLock } from '../../gate/declared-server.js';
import type { GivenCredentials } from '../../gate/given-credentials.js';
import { referenceTo } from '../../gate/launch/launch.js';
import { parseWrapper } from '../../gate/launch/wrap-command.js';
import type { GateTarget } from '../../gate/match-servers.js';
import type { ReadServerOptions } from '../../gate/observe-launch.js';
import type { Environment } from '../../net/index.js';
import { httpTarget } from '../../probes/index.js';
import { namesPackage } from '../../probes/packages/package-target.js';
import type { Context } from '../context.js';
import { type GateFlags, namesFile } from './gate.js';
import { packageOptionsOf } from './packages.js';
import {
  headersOf,
  oauthClientOf,
  parseHeaders,
  parseVariables,
  SECRET_VARIABLE,
  splitOperands,
  timeoutMsOf,
} from './target.js';

/** The target of `lock` or `verify`. Variable references stay as they were typed, for the lock to keep. */
export function gateTargetOf(command: Command, lockPath: string, env: Environment): GateTarget | undefined {
  const { operands, commandLine } = splitOperands(command);
  const [[operand, ...others], [program, ...args]] = [operands, commandLine];
  const variables = command.opts<GateFlags>().env;
  if (others.length > 0 || (operand !== undefined && program !== undefined)) {
    throw new InputError('expected one target: a URL, a file, a package, or a command after --');
  }
  if (program !== undefined) {
    if (program.trim() === '') throw new InputError('the command after -- is empty');
    const cwd = pathInLock('.', lockPath);
    const own = variablesAsTyped(variables ?? [], env);
    return {
      launch: { kind: 'stdio', command: program, args, env: own, cwd: cwd === '.' ? undefined : cwd },
    };
  }
  if (variables) throw new InputError('--env needs a command after --');
  if (operand === undefined) return undefined;
  if (namesPackage(operand)) return { package: operand };
  return namesFile(operand)
    ? { file: operand }
    : { launch: { kind: 'http', url: urlAsTyped(operand), headers: {} } };
}

/** How the flags say to look at servers. */
export function lookOptionsOf(flags: GateFlags, context: Context): ReadServerOptions {
  const { env } = context.io;
  if (flags.sandbox && flags.wrap !== undefined)
    throw new InputError('--wrap has no command to wrap with --sandbox');
  return {
    ...packageOptionsOf(flags),
    sandbox: flags.sandbox,
    onPackageNotice: context.warn,
    env,
    credentials: givenCredentials(flags, env),
    runCommands: flags.runCommands,
    wrapper: flags.wrap === undefined ? undefined : parseWrapper(flags.wrap),
    timeoutMs: timeoutMsOf(flags),
    allowPrivate: flags.allowPrivate,
    signal: context.io.interrupted(),
    onProblem: context.warn,
  };
}

function urlAsTyped(text: string): string {
  if (text.includes('${')) return text.trim();
  // Called only to refuse a bad URL. Its result drops any password, so it is not used.
  httpTarget(text);
  return new URL(text.trim()).href;
}

function variablesAsTyped(entries: readonly string[], env: Environment): Record<string, string> {
  const passedOn = entries.filter((entry) => !entry.includes('=')).map((name) => [name, referenceTo(name)]);
  return { ...parseVariables(entries, env), ...Object.fromEntries(passedOn) };
}

function givenCredentials(flags: GateFlags, env: Environment): GivenCredentials | undefined {
  const { header, cert, key, ca, clientSecretEnv = SECRET_VARIABLE } = flags;
  // A variable that is not set is bad usage, to be told before any server is looked at.
  parseHeaders(header, env);
  const client = oauthClientOf(flags, env);
  if ((header ?? cert ?? key ?? ca ?? client) === undefined) return undefined;
  const headers = header && headersOf(header, (value) => value);
  return {
    headers,
    cert,
    key,
    ca,
    oauth: client && { ...client, clientSecret: referenceTo(clientSecretEnv) },
  };
}
