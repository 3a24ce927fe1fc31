import { validateHeaderName, validateHeaderValue } from 'node:http';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { InputError } from '../../common/errors.js';
import { readText } from '../../common/files/read-text.js';
import { REDACTED } from '../../common/secrets/index.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { MEBIBYTE } from '../../common/units.js';
import { type CredentialOptions, credentialsFor, scopesFor } from '../../credentials/index.js';
import type { Target } from '../../mcp/index.js';
import { secretsOfTarget } from '../../mcp/target-secrets.js';
import type { Environment } from '../../net/index.js';
import { httpTarget } from '../../probes/index.js';
import { type GivenCredentials, mergeCredentials } from '../given-credentials.js';
import { type Launch, type LocalLaunch, mapValues, type RemoteLaunch } from './launch.js';
import { Variables } from './variables.js';

export const MAX_ENV_FILE_BYTES = MEBIBYTE;
const KEEP_A_REFERENCE = 'give it to `assay verify`, or lock it with a variable reference in single quotes';

export interface ResolveOptions extends CredentialOptions {
  readonly env: Environment;
  /** For a URL; they override the launch's headers. Paths are relative to the working folder. */
  readonly credentials?: GivenCredentials;
}

export interface ResolvedLaunch {
  readonly target: Target;
  readonly scopes: string[];
  /** Values that must appear in no output. */
  readonly secrets: string[];
  /** Redacted values that could not be sent, such as "the header authorization". */
  readonly withheld: string[];
}

/** Fills in a launch's references and credentials. Relative paths start at `folder`. */
export async function resolveLaunch(
  launch: Launch,
  folder: string,
  options: ResolveOptions,
): Promise<ResolvedLaunch> {
  const { env } = options;
  const variables = new Variables(env, folder);
  const resolved =
    launch.kind === 'http'
      ? await resolveRemote(launch, variables, options)
      : await resolveLocal(launch, folder, variables, env);
  return { ...resolved, secrets: [...variables.secrets, ...secretsOfTarget(resolved.target).secrets] };
}

async function resolveRemote(launch: RemoteLaunch, variables: Variables, options: ResolveOptions) {
  const { env } = options;
  const given = mergeCredentials({ headers: launch.headers }, options.credentials);
  const written = variables.expand(launch.url);
  const url = written.replace(`${REDACTED}@`, '').replace(/(?<=[?&])[^&=]*=\[redacted\](?:&|$)/g, '');
  if (url.includes(REDACTED))
    throw new InputError(`the lock omits a secret part of its URL: ${KEEP_A_REFERENCE}`);
  // The error for a bad URL would quote it, with whatever a variable put there.
  if (!isHttpUrl(url)) throw new InputError('its URL is not an HTTP or HTTPS one');

  const [headers, unknownHeaders] = splitKnown(
    mapValues(given.headers ?? {}, (value) => variables.expand(value).trim()),
  );
  assertSendable(headers);
  const oauth = given.oauth && {
    ...given.oauth,
    clientSecret: variables.expand(given.oauth.clientSecret).trim(),
  };
  const lacksSecret = oauth?.clientSecret.includes(REDACTED);
  const plain = httpTarget(url, headers);
  const spec = { ...given, headers: plain.credentials?.headers, oauth: lacksSecret ? undefined : oauth };
  const credentials = await credentialsFor(plain.url, spec, env, options);
  return {
    target: { ...plain, transport: launch.transport, credentials },
    scopes: [...new Set(await scopesFor(plain.url, spec, env))].sort(),
    withheld: [
      ...(url === written ? [] : ['the secret in its URL']),
      ...unknownHeaders.map((name) => `the header ${name}`),
      ...(lacksSecret ? ['the client secret'] : []),
      ...(launch.headersHelper ? ['the headers that its helper command makes'] : []),
    ],
  };
}

function assertSendable(headers: Readonly<Record<string, string>>): void {
  for (const [name, value] of Object.entries(headers)) {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      // An invalid name may be a misplaced secret, so it is not quoted.
      throw new InputError('one of its headers holds a character that HTTP cannot carry');
    }
  }
}

async function resolveLocal(launch: LocalLaunch, folder: string, variables: Variables, env: Environment) {
  const fromFile = launch.envFile ? await readEnvFile(resolve(folder, variables.expand(launch.envFile))) : {};
  const [own, unknown] = splitKnown(
    mapValues(launch.env, (value, name) => {
      const expanded = variables.expand(value);
      return expanded.includes(REDACTED) ? (env[name] ?? expanded) : expanded;
    }),
  );
  const given = { ...fromFile, ...own };
  const [command = '', ...args] = [launch.command, ...launch.args].map((word) =>
    variables.expand(word, given),
  );
  if ([command, ...args].some((word) => word.includes(REDACTED))) {
    throw new InputError(`the lock omits a secret part of its command: ${KEEP_A_REFERENCE}`);
  }
  const cwd = resolve(folder, variables.expand(launch.cwd ?? '.'));
  const target: Target = { kind: 'stdio', command, args, env: given, cwd };
  return { target, scopes: [], withheld: unknown.map((name) => `the variable ${name}`) };
}

export async function readEnvFile(path: string): Promise<Record<string, string>> {
  const parsed = parseEnv(await readText(path, { maxBytes: MAX_ENV_FILE_BYTES }));
  return Object.fromEntries(Object.entries(parsed).map(([name, value]) => [name, String(value)]));
}

/** The values that we have, and the names of those that the lock left out. */
function splitKnown(values: Readonly<Record<string, string>>): [Record<string, string>, string[]] {
  const entries = Object.entries(values);
  return [
    Object.fromEntries(entries.filter(([, value]) => !value.includes(REDACTED))),
    entries.filter(([, value]) => value.includes(REDACTED)).map(([name]) => name),
  ];
}
