import { unescape as percentDecode } from 'node:querystring';
import { splitWords } from '../text/split-words.js';
import { isSecretName, looksLikeKey } from './looks-secret.js';
import { REDACTED } from './redact.js';

const PLAIN_HEADERS = new Set([
  'accept',
  'accept-language',
  'content-type',
  'user-agent',
  'mcp-protocol-version',
]);
/** A shorter value is a secret only if its name says so: redacting `en` or `prod` would mangle the report. */
const MIN_UNNAMED_LENGTH = 8;

export interface FoundSecrets {
  /** The input with its secrets left out, fit to print or store. */
  readonly shown: string;
  readonly secrets: readonly string[];
}

/** The secrets in a header's value: a token without its scheme, a Basic password, each cookie. */
export function secretsInHeader(name: string, value: string): string[] {
  if (PLAIN_HEADERS.has(name.toLowerCase())) return [];
  if (!isSecretName(name)) return value.length >= MIN_UNNAMED_LENGTH ? [value] : [];
  const [, scheme, token] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  if (scheme?.toLowerCase() === 'basic' && token) {
    const pair = Buffer.from(token, 'base64').toString();
    return [token, pair.slice(pair.indexOf(':') + 1) || pair.slice(0, -1)];
  }
  const cookies =
    name.toLowerCase() === 'cookie' ? value.split(';').map((part) => part.replace(/^[^=]*=/, '')) : [];
  return [token ?? value, ...cookies.filter((cookie) => cookie.length >= MIN_UNNAMED_LENGTH)];
}

/** A URL's password, and the path segments and query values that are named or shaped like a key. */
export function secretsInUrl(text: string): FoundSecrets {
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
    isSecretName(name) || looksLikeKey(percentDecode(value)) ? `${name}=${hide(value)}` : pair,
  );
  const found = secrets.filter(Boolean);
  return { shown: url.href, secrets: [...found, ...found.map((secret) => percentDecode(secret))] };
}

/** The secrets among a command's arguments, such as `--token X` or a database URL's password. */
export function secretsInArguments(args: readonly string[]): FoundSecrets {
  const parts = args.map((argument, index) => secretsInArgument(argument, args[index - 1] ?? ''));
  return {
    shown: parts.map(({ shown }) => shown).join(' '),
    secrets: parts.flatMap(({ secrets }) => secrets),
  };
}

function secretsInArgument(argument: string, previous: string): FoundSecrets {
  // A script for `sh -c` is a command line of its own.
  if (/^-l?c$/.test(previous) && /\s/.test(argument)) {
    return secretsInArguments(splitWords(argument).map((word) => word.replace(/["']/g, '')));
  }
  // `--token=x`, `TOKEN=x` or `Authorization: x`; the value may hold another such pair.
  const [, prefix, name, value] = /^(([\w.-]+)(?:=|:(?!\/\/) *))(.+)$/s.exec(argument) ?? [];
  if (prefix === undefined || name === undefined || value === undefined || isSecretFlag(previous)) {
    return secretsInVariable(isSecretFlag(previous) && !argument.startsWith('--') ? previous : '', argument);
  }
  const inner = isSecretName(name) ? secretsInVariable(name, value) : secretsInArgument(value, '');
  return { shown: `${prefix}${inner.shown}`, secrets: inner.secrets };
}

function isSecretFlag(argument: string): boolean {
  return /^--?[\w-]+$/.test(argument) && isSecretName(argument);
}

/** The secrets in a named value: all of it, or those of the URL or the JSON that it holds. */
export function secretsInVariable(name: string, value: string): FoundSecrets {
  if (isSecretName(name)) return { shown: REDACTED, secrets: secretsInHeader(name, value) };
  if (looksLikeKey(value)) return { shown: REDACTED, secrets: [value] };
  if (/^[a-z][\w+.-]*:\/\//i.test(value) && URL.canParse(value)) return secretsInUrl(value);
  const inJson = [...value.matchAll(/"([\w.-]+)"\s*:\s*"([^"]+)"/g)].flatMap(([, key = '', secret = '']) =>
    isSecretName(key) ? [secret] : [],
  );
  return {
    shown: inJson.reduce((shown, secret) => shown.replaceAll(`"${secret}"`, `"${REDACTED}"`), value),
    secrets: inJson,
  };
}
