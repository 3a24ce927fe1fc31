import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../common/errors.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import {
  type CredentialOptions,
  type CredentialSpec,
  credentialsFor,
  expandVariables,
  headerProblem,
  type OAuthClient,
} from '../../credentials/index.js';
import type { Target } from '../../mcp/index.js';
import type { Environment } from '../../net/index.js';
import { httpTarget } from '../../probes/http-target.js';
import { numberBetween, repeated } from './parsers.js';

const HEADER = /^([!#$%&'*+.^`|~\w-]+)\s*:(.*)$/s;
const VARIABLE = /^([A-Za-z_]\w*)(?:=(.*))?$/s;

export const SECRET_VARIABLE = 'ASSAY_CLIENT_SECRET';

/** What `addCredentialOptions` adds to a command's options. */
export interface CredentialFlags {
  readonly header?: readonly string[];
  readonly cert?: string;
  readonly key?: string;
  readonly ca?: string;
  readonly clientId?: string;
  readonly clientSecretEnv?: string;
  readonly scope?: string;
  readonly issuer?: string;
  /** Declared by each command that has it. */
  readonly allowPrivate?: boolean;
}

/** What `addTargetOptions` adds to a command's options. */
export interface TargetOptions extends CredentialFlags {
  readonly env?: readonly string[];
  /** In seconds. */
  readonly timeout?: number;
}

/** Adds the credential flags, `--env` and `--timeout`. The command declares its own variadic argument. */
export function addTargetOptions(command: Command): Command {
  return addCredentialOptions(command)
    .option(
      '--env <variable>',
      'give the command NAME=value, or NAME from this environment (repeatable); it inherits only basics such as PATH, HOME and proxy settings',
      repeated,
    )
    .option(
      '--timeout <seconds>',
      'the longest wait for one answer (default: 10)',
      numberBetween(0.01, 3600),
    );
}

export function addCredentialOptions(command: Command): Command {
  return command
    .option(
      '-H, --header <header>',
      `send "Name: value" to the URL's origin alone; \${NAME} is a variable (repeatable)`,
      repeated,
    )
    .option('--cert <file>', 'a client certificate, in PEM')
    .option('--key <file>', "its private key, unless the certificate's file holds it")
    .option('--ca <file>', "the authorities to trust for the URL's origin, in PEM")
    .option('--client-id <id>', 'an OAuth client that the issuer already knows')
    .option('--client-secret-env <name>', `the variable that holds its secret (default: ${SECRET_VARIABLE})`)
    .option(
      '--scope <scopes>',
      'the OAuth scopes to ask for (default: those that the server names)',
      joinScopes,
    )
    .option('--issuer <url>', 'use this authorization server and no other', parseIssuer);
}

function joinScopes(value: string, earlier: string | undefined): string {
  return earlier === undefined ? value : `${earlier} ${value}`;
}

function parseIssuer(text: string): string {
  if (isHttpUrl(text)) return text;
  throw new InvalidArgumentError('Expected a URL such as https://auth.example.com.');
}

/** The target with its certificates, and the token of `--client-id` or of an earlier `assay login`. */
export async function withCredentials(
  target: Target,
  flags: CredentialFlags,
  env: Environment,
  options: CredentialOptions = {},
): Promise<Target> {
  if (target.kind === 'stdio') return target;
  const spec = credentialSpecOf(target, flags, env);
  const credentials = await credentialsFor(target.url, spec, env, {
    allowPrivate: flags.allowPrivate,
    ...options,
  });
  return credentials ? { ...target, credentials } : target;
}

/** What the flags, and the headers of a parsed target, say of its credentials. */
function credentialSpecOf(target: Target, flags: CredentialFlags, env: Environment): CredentialSpec {
  const { cert, key, ca } = flags;
  const headers = target.kind === 'http' ? target.credentials?.headers : undefined;
  return { headers, cert, key, ca, oauth: oauthClientOf(flags, env) };
}

/** A secret is never a flag's value, since other users of a machine can read its command lines. */
export function clientSecretOf(
  { clientId, clientSecretEnv }: CredentialFlags,
  env: Environment,
): string | undefined {
  if (clientId === undefined && clientSecretEnv !== undefined)
    throw new InputError('--client-secret-env needs --client-id');
  const secret = clientId === undefined ? undefined : env[clientSecretEnv ?? SECRET_VARIABLE]?.trim();
  // The name is not quoted: it may be the secret itself, given by mistake.
  if (!secret && clientSecretEnv !== undefined)
    throw new InputError('the variable that --client-secret-env names is not set');
  return secret || undefined;
}

export function oauthClientOf(flags: CredentialFlags, env: Environment): OAuthClient | undefined {
  const { clientId, scope, issuer } = flags;
  const clientSecret = clientSecretOf(flags, env);
  if (clientId === undefined) {
    if ((scope ?? issuer) === undefined) return undefined;
    throw new InputError(
      `--${scope === undefined ? 'issuer' : 'scope'} needs --client-id, or belongs to assay login`,
    );
  }
  if (clientSecret === undefined)
    throw new InputError(`--client-id needs its secret in the variable ${SECRET_VARIABLE}`);
  return { clientId, clientSecret, scope, issuer };
}

export function timeoutMsOf({ timeout }: TargetOptions): number | undefined {
  return timeout === undefined ? undefined : Math.round(timeout * 1000);
}

/** A command's operands: those before `--`, and the command line after it. */
export function splitOperands(command: Command): { operands: string[]; commandLine: string[] } {
  // Commander drops the `--`, and a mistyped URL must never be started as a program.
  const program = command.parent ?? command;
  const typed: readonly string[] =
    'rawArgs' in program && Array.isArray(program.rawArgs) ? program.rawArgs : [];
  const commandLine = typed.includes('--') ? typed.slice(typed.indexOf('--') + 1) : [];
  return { operands: command.args.slice(0, command.args.length - commandLine.length), commandLine };
}

/** The target of `URL` or `-- COMMAND…`; `undefined` when neither was given. */
export function parseTarget(command: Command, env: Environment): Target | undefined {
  const { operands, commandLine } = splitOperands(command);
  if (operands.length > 1)
    throw new InputError('expected one URL; to start a server, put its command after --');
  return targetOf(operands[0], commandLine, command.opts<TargetOptions>(), env);
}

/** As `parseTarget`, for a command whose URL is not its only operand. */
export function targetOf(
  url: string | undefined,
  commandLine: readonly string[],
  options: TargetOptions,
  env: Environment,
): Target | undefined {
  const [command, ...args] = commandLine;
  if (url !== undefined && command !== undefined)
    throw new InputError('give a URL or a command after --, not both');
  if (options.header && url === undefined) throw new InputError('--header needs a URL to be sent to');
  const { cert, key, ca, clientId, scope, issuer } = options;
  if (url === undefined && (cert ?? key ?? ca ?? clientId ?? scope ?? issuer) !== undefined)
    throw new InputError('certificates and OAuth need a URL to be used with');
  if (options.env && command === undefined) throw new InputError('--env needs a command after --');
  if (url !== undefined) return httpTarget(url, parseHeaders(options.header, env));
  if (command === undefined) return undefined;
  if (command.trim() === '') throw new InputError('the command after -- is empty');
  return { kind: 'stdio', command, args, env: parseVariables(options.env ?? [], env) };
}

export function parseHeaders(lines: readonly string[] = [], env: Environment = {}): Record<string, string> {
  return headersOf(lines, (value) => expandVariables(value, env));
}

/** Errors never quote a header, since it may be a secret. */
export function headersOf(
  lines: readonly string[],
  expand: (value: string) => string,
): Record<string, string> {
  const headers = new Map<string, string>();
  for (const [index, line] of lines.entries()) {
    const [, typedName, typedValue] = HEADER.exec(line.trim()) ?? [];
    if (typedName === undefined || typedValue === undefined) {
      throw new InputError(`--header number ${index + 1} is not of the form "Name: value"`);
    }
    const [name, value] = [typedName.toLowerCase(), expand(typedValue).trim()];
    const problem = headerProblem(name, value);
    if (problem) throw new InputError(`--header ${typedName} ${problem}`);
    const earlier = headers.get(name);
    headers.set(name, earlier === undefined ? value : `${earlier}${name === 'cookie' ? ';' : ','} ${value}`);
  }
  return Object.fromEntries(headers);
}

export function parseVariables(entries: readonly string[], env: Environment): Record<string, string> {
  const pairs = entries.map((entry, index) => {
    const [, name, given] = VARIABLE.exec(entry) ?? [];
    if (name === undefined)
      throw new InputError(`--env number ${index + 1} is not of the form NAME or NAME=value`);
    const value = given ?? env[name];
    if (value === undefined) throw new InputError(`--env ${name} is not set in this environment`);
    return [name, value];
  });
  return Object.fromEntries(pairs);
}
