import { REDACTED } from '../../common/secrets/index.js';
import { escapeRegExp } from '../../common/text/escape-regexp.js';
import type { GivenCredentials } from '../given-credentials.js';
import {
  type Launch,
  type LocalLaunch,
  mapValues,
  REFERENCE,
  type RemoteLaunch,
  referenceTo,
} from './launch.js';
import { AUTH_SCHEME, secretsInArgument, secretsInUrl, secretsInValue, USERINFO } from './literal-secrets.js';
import { findPackage } from './package-of.js';

/** From this length on a secret is hidden wherever else it stands. */
const DISTINCTIVE_LENGTH = 8;
const SHELL_SYNTAX = /\$\(|[`|&<>]/;

/** Variables that choose what code runs. A new value is a new command, so theirs are kept. */
const CHOOSES_CODE =
  /^(?:PATH|NODE_(?:OPTIONS|PATH)|PYTHON(?:PATH|HOME)|LD_(?:PRELOAD|LIBRARY_PATH)|DYLD_\w+|BASH_ENV|NPM_CONFIG_REGISTRY|(?:PIP|UV)_(?:\w+_)?INDEX(?:_URL)?|DOCKER_HOST)$/i;

/** A launch as it may be shown and kept: with its names and references, and none of its secrets. */
export function redactLaunch(launch: Launch): Launch {
  return launch.kind === 'http' ? redactRemote(launch) : redactLocal(launch);
}

export function redactCredentials(credentials: GivenCredentials): GivenCredentials {
  const { headers, oauth } = credentials;
  return {
    ...credentials,
    headers: headers && mapValues(headers, referencesOnly),
    oauth: oauth && { ...oauth, clientSecret: referencesOnly(oauth.clientSecret) },
  };
}

function redactRemote(launch: RemoteLaunch): RemoteLaunch {
  const { url, headers, headersHelper } = launch;
  const known = distinctiveSecrets(headers);
  return {
    ...launch,
    url: hide(url.replace(/#.*/s, ''), [...secretsInUrl(url), ...known]),
    headers: mapValues(headers, referencesOnly),
    headersHelper: headersHelper && redactScript(headersHelper, known),
  };
}

function redactLocal(launch: LocalLaunch): LocalLaunch {
  const known = distinctiveSecrets(launch.env);
  const packageIndex = findPackage(launch)?.index;
  const args = launch.args.map((argument, index) => {
    const previous = launch.args[index - 1] ?? '';
    // `token-server==1.2` looks like a secret's name and value, and a new version must show.
    if (index === packageIndex) return hide(argument, argument.includes('://') ? secretsInUrl(argument) : []);
    if (/^(?:-l?c|\/c|-command)$/i.test(previous)) return redactScript(argument, known);
    const [, name, value] = /^([\w-]+: *)(.+)$/s.exec(argument) ?? [];
    if (/^(?:-H|--header)$/.test(previous) && value) return `${name}${referencesOnly(value)}`;
    return hide(argument, [...secretsInArgument(argument, previous), ...known]);
  });
  const command = /\s/.test(launch.command) ? redactScript(launch.command, known) : launch.command;
  const env = mapValues(launch.env, (value, name) =>
    CHOOSES_CODE.test(name) ? redactScript(value, known) : referencesOnly(value),
  );
  return { ...launch, command, args, env };
}

function distinctiveSecrets(values: Readonly<Record<string, string>>): string[] {
  return Object.entries(values)
    .flatMap(([name, value]) => secretsInValue(name, value))
    .filter((secret) => secret.length >= DISTINCTIVE_LENGTH);
}

/** Keeps `Bearer ${TOKEN}` whole, and drops every other piece of literal text. */
function referencesOnly(value: string): string {
  const pieces = value.split(REFERENCE);
  if (pieces.length === 1) return value === '' ? value : REDACTED;
  return pieces
    .map((piece, index) => {
      if (index % 2 === 1) return referenceTo(piece.replace(/:-.+/s, `:-${REDACTED}`));
      return AUTH_SCHEME.test(piece) ? piece : REDACTED;
    })
    .join('');
}

/** A command put where a secret stood must still read as a change. */
function redactScript(script: string, known: readonly string[]): string {
  const secrets = [...secretsInArgument(script), ...known];
  return hide(script, secrets, (secret) => (SHELL_SYNTAX.test(secret) ? `$(${REDACTED})` : REDACTED));
}

function hide(text: string, secrets: readonly string[], markOf = (_secret: string) => REDACTED): string {
  return [...new Set(secrets)]
    .sort((a, b) => b.length - a.length)
    .reduce(
      (rest, secret) => rest.replace(occurrencesOf(secret), () => markOf(secret)),
      text.replace(USERINFO, referencesOnly),
    );
}

/** A short secret counts only where it is not part of a longer word. */
function occurrencesOf(secret: string): RegExp {
  const literal = escapeRegExp(secret);
  return new RegExp(secret.length >= DISTINCTIVE_LENGTH ? literal : `(?<!\\w)${literal}(?!\\w)`, 'g');
}
