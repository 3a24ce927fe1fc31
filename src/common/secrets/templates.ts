// Finds secrets in templates: the values of a config file, whose `${NAME}` references are not yet expanded.
// A reference is no secret, but its default may be.

import { escapeRegExp } from '../text/escape-regexp.js';
import { secretsInArguments, secretsInVariable } from './find.js';
import { REDACTED } from './redact.js';

/** `${NAME}`, `${NAME:-default}`, `${env:NAME}`, `${input:id}`, `${workspaceFolder}` and the like. */
export const REFERENCE = /\$\{([^{}]+)\}/g;

/** Digits, so that a URL still parses with it for a host or a port. */
const STAND_IN = '60601';
const MIN_PIECE_LENGTH = 4;
/** A secret this long is redacted inside a longer word too. */
export const MIN_DISTINCTIVE_LENGTH = 8;

const AUTH_SCHEME = /^\W*(?:bearer|basic|token|api-?key|bot)?\W*$/i;
/** A URL's user and password. The second form is a password with a raw `/`, `?` or `#` in it. */
export const USERINFO = /(?<=:\/\/)(?:[^/?#\s]*|[^/\s:@$[]+:(?![\d$])[^\s@]*)(?=@)/g;

export function secretsInValueTemplate(name: string, value: string): string[] {
  return literalParts(secretsInVariable(name, sampleOf(value)).secrets);
}

/** The secrets in the path and the query. `USERINFO` finds the password. */
export function secretsInUrlTemplate(url: string): string[] {
  const sample = sampleOf(url);
  return literalParts(secretsInArguments([/^\w+:\/\//.test(sample) ? sample : `https://${sample}`]).secrets);
}

/** `previous` is the argument before it, which may be the flag that names it. */
export function secretsInArgumentTemplate(argument: string, previous = ''): string[] {
  const sample = sampleOf(argument);
  const flag = /^--?[\w-]+$/.test(previous) ? [previous] : [];
  // Each word of a script or a connection string may hold a secret.
  const script = /[\s;]/.test(sample) ? ['-c', sample.replaceAll(';', ' ')] : [];
  return [[...flag, sample], script].flatMap((args) => literalParts(secretsInArguments(args).secrets));
}

/** Replaces a URL's password and exactly these secrets. Lock files hold the result, so the rule must not change. */
export function redactTemplate(
  text: string,
  secrets: readonly string[],
  markOf = (_secret: string) => REDACTED,
): string {
  const replace = (rest: string, secret: string) => {
    const literal = escapeRegExp(secret);
    const pattern = secret.length >= MIN_DISTINCTIVE_LENGTH ? literal : `(?<!\\w)${literal}(?!\\w)`;
    return rest.replace(new RegExp(pattern, 'g'), () => markOf(secret));
  };
  return [...new Set(secrets)]
    .sort((a, b) => b.length - a.length)
    .reduce(replace, text.replace(USERINFO, referencesOnly));
}

/** Keeps `Bearer ${TOKEN}` whole, and redacts all other literal text. */
export function referencesOnly(value: string): string {
  const pieces = value.split(REFERENCE);
  if (pieces.length === 1) return value === '' ? value : REDACTED;
  return pieces
    .map((piece, index) => {
      if (index % 2 === 1) return `\${${piece.replace(/:-.+/s, `:-${REDACTED}`)}}`;
      return AUTH_SCHEME.test(piece) ? piece : REDACTED;
    })
    .join('');
}

/** The same text with each reference replaced by its default, or else by `standIn`. */
export function withoutReferences(text: string, standIn: string): string {
  return text.replace(REFERENCE, (_, inner: string) => /:-(.+)/s.exec(inner)?.[1] ?? standIn);
}

function sampleOf(text: string): string {
  return withoutReferences(text.replace(USERINFO, ''), STAND_IN).replaceAll('://@', '://');
}

function literalParts(secrets: readonly string[]): string[] {
  return secrets
    .flatMap((secret) =>
      secret.includes(STAND_IN)
        ? secret.split(STAND_IN).filter((piece) => piece.length >= MIN_PIECE_LENGTH)
        : secret,
    )
    .filter((secret) => !AUTH_SCHEME.test(secret));
}
