import { unescape as percentDecode } from 'node:querystring';
import { REDACTED } from '../common/secrets/index.js';
import type { HttpTarget, StdioTarget, Target } from './index.js';

const SECRET_NAME =
  /key(?![a-z])|apikey|token|secret|passw|pwd|passphrase|credential|auth(?!or(?!iz))|bearer|cookie|session|signature|(?<![a-z])(?:sig|pat|pass|jwt|code)(?![a-z])/i;
/** `--no-auth`, `--max-tokens` and `--key-file` are about secrets, and hold none. */
const NAME_OF_SETTING = /^-*(?:no|max)[-_]|[-_](?:mode|type|file|path|dir|limit)$/i;
const KNOWN_KEY_PREFIX = /^(?:[sprx]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{10,}$/;
const LONG_RANDOM_RUN = /^(?=.*\d)(?=.*[a-z])(?=(?:.*[^a-z0-9])?[a-z0-9]{20})[\w.~+=-]{20,}$/i;
const PLAIN_HEADERS = new Set([
  'accept',
  'accept-language',
  'content-type',
  'user-agent',
  'mcp-protocol-version',
]);
/** A shorter value is a secret only if its name says so: scrubbing `en` or `prod` would mangle the report. */
const MIN_UNNAMED_LENGTH = 8;

/** A target as it may be shown, and the values that must not be. */
export interface TargetSecrets {
  readonly shown: string;
  readonly secrets: readonly string[];
}

/** `urlIsPublic`: the URL is in a listing, so an id in it is no secret, whatever its shape. */
export function secretsOfTarget(target: Target, { urlIsPublic = false } = {}): TargetSecrets {
  return target.kind === 'http' ? secretsOfHttp(target, urlIsPublic) : secretsOfCommand(target);
}

function namesSecret(name: string): boolean {
  return SECRET_NAME.test(name) && !NAME_OF_SETTING.test(name);
}

function secretsOfHttp({ url, credentials }: HttpTarget, urlIsPublic: boolean): TargetSecrets {
  const { shown, secrets } = urlIsPublic ? { shown: url, secrets: [] } : secretsOfUrl(url);
  const headers = Object.entries(credentials?.headers ?? {});
  return {
    shown,
    secrets: [...secrets, ...headers.flatMap(([name, value]) => secretsOfHeader(name, value))],
  };
}

function secretsOfHeader(name: string, value: string): string[] {
  if (PLAIN_HEADERS.has(name.toLowerCase())) return [];
  if (!namesSecret(name)) return value.length >= MIN_UNNAMED_LENGTH ? [value] : [];
  const [, scheme, token] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  if (scheme?.toLowerCase() === 'basic' && token) {
    const pair = Buffer.from(token, 'base64').toString();
    return [token, pair.slice(pair.indexOf(':') + 1) || pair.slice(0, -1)];
  }
  const cookies =
    name.toLowerCase() === 'cookie' ? value.split(';').map((part) => part.replace(/^[^=]*=/, '')) : [];
  return [token ?? value, ...cookies.filter((cookie) => cookie.length >= MIN_UNNAMED_LENGTH)];
}

function secretsOfUrl(text: string): TargetSecrets {
  const url = new URL(text);
  const secrets = [url.password || url.username];
  const hide = (value: string) => {
    secrets.push(value);
    return REDACTED;
  };
  url.username = '';
  url.password = '';
  url.hash = '';
  url.pathname = url.pathname.replace(/[^/]+/g, (segment) =>
    looksLikeKey(segment) ? hide(segment) : segment,
  );
  url.search = url.search.replace(/(?<=[?&])([^&=]*)=([^&]+)/g, (pair, name: string, value: string) =>
    namesSecret(name) || looksLikeKey(percentDecode(value)) ? `${name}=${hide(value)}` : pair,
  );
  const found = secrets.filter(Boolean);
  return { shown: url.href, secrets: [...found, ...found.map((secret) => percentDecode(secret))] };
}

function secretsOfCommand({ command, args, env = {} }: StdioTarget): TargetSecrets {
  const { shown, secrets } = secretsOfArguments(args);
  const ofVariables = Object.entries(env).flatMap(([name, value]) => secretsOfValue(name, value).secrets);
  return { shown: `${command} ${shown}`.trim(), secrets: [...secrets, ...ofVariables] };
}

function secretsOfArguments(args: readonly string[]): TargetSecrets {
  const parts = args.map((argument, index) => secretsOfArgument(argument, args[index - 1] ?? ''));
  return {
    shown: parts.map(({ shown }) => shown).join(' '),
    secrets: parts.flatMap(({ secrets }) => secrets),
  };
}

function secretsOfArgument(argument: string, previous: string): TargetSecrets {
  // A script for `sh -c` is a command line of its own.
  if (/^-l?c$/.test(previous) && /\s/.test(argument)) {
    const words = argument.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? [];
    return secretsOfArguments(words.map((word) => word.replace(/["']/g, '')));
  }
  // `--token=x`, `TOKEN=x` or `Authorization: x`; the value may hold another such pair.
  const [, prefix, name, value] = /^(([\w.-]+)(?:=|:(?!\/\/) *))(.+)$/s.exec(argument) ?? [];
  if (prefix === undefined || name === undefined || value === undefined || isSecretFlag(previous)) {
    return secretsOfValue(isSecretFlag(previous) && !argument.startsWith('--') ? previous : '', argument);
  }
  const inner = namesSecret(name) ? secretsOfValue(name, value) : secretsOfArgument(value, '');
  return { shown: `${prefix}${inner.shown}`, secrets: inner.secrets };
}

function isSecretFlag(argument: string): boolean {
  return /^--?[\w-]+$/.test(argument) && namesSecret(argument);
}

function secretsOfValue(name: string, value: string): TargetSecrets {
  if (namesSecret(name)) return { shown: REDACTED, secrets: secretsOfHeader(name, value) };
  if (looksLikeKey(value)) return { shown: REDACTED, secrets: [value] };
  if (/^[a-z][\w+.-]*:\/\//i.test(value) && URL.canParse(value)) return secretsOfUrl(value);
  const inJson = [...value.matchAll(/"([\w.-]+)"\s*:\s*"([^"]+)"/g)].flatMap(([, key = '', secret = '']) =>
    namesSecret(key) ? [secret] : [],
  );
  return {
    shown: inJson.reduce((shown, secret) => shown.replaceAll(`"${secret}"`, `"${REDACTED}"`), value),
    secrets: inJson,
  };
}

function looksLikeKey(text: string): boolean {
  return KNOWN_KEY_PREFIX.test(text) || LONG_RANDOM_RUN.test(text);
}
