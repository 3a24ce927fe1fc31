import { secretsOfTarget } from '../../mcp/target-secrets.js';
import { withoutReferences } from './launch.js';

/** Digits, so that a URL still parses with it for a host or a port. */
const STAND_IN = '60601';
const MIN_PIECE_LENGTH = 4;

export const AUTH_SCHEME = /^\W*(?:bearer|basic|token|api-?key|bot)?\W*$/i;
/** The second form is a password with a raw `/`, `?` or `#` in it. */
export const USERINFO = /(?<=:\/\/)(?:[^/?#\s]*|[^/\s:@$[]+:(?![\d$])[^\s@]*)(?=@)/g;

/** The secrets written out in the value of a header or a variable. A reference is none, but its default may be. */
export function secretsInValue(name: string, value: string): string[] {
  return secretsOf([], { [name]: sampleOf(value) });
}

/** The secrets in a URL's path and query. */
export function secretsInUrl(url: string): string[] {
  const sample = sampleOf(url);
  return secretsOf([/^\w+:\/\//.test(sample) ? sample : `https://${sample}`]);
}

/** The secrets in one argument. The one before it may be the flag that says what it is. */
export function secretsInArgument(argument: string, previous = ''): string[] {
  const sample = sampleOf(argument);
  const flag = /^--?[\w-]+$/.test(previous) ? [previous] : [];
  // A script, or a connection string, is a row of words that may each hold one.
  const asWords = /[\s;]/.test(sample) ? secretsOf(['-c', sample.replaceAll(';', ' ')]) : [];
  return [...secretsOf([...flag, sample]), ...asWords];
}

function sampleOf(text: string): string {
  return withoutReferences(text.replace(USERINFO, ''), STAND_IN).replaceAll('://@', '://');
}

function secretsOf(args: string[], env: Record<string, string> = {}): string[] {
  return secretsOfTarget({ kind: 'stdio', command: '', args, env })
    .secrets.flatMap((secret) =>
      secret.includes(STAND_IN)
        ? secret.split(STAND_IN).filter((piece) => piece.length >= MIN_PIECE_LENGTH)
        : secret,
    )
    .filter((secret) => !AUTH_SCHEME.test(secret));
}
