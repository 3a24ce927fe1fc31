import {
  type FoundSecrets,
  redactMessage,
  secretsInArguments,
  secretsInHeader,
  secretsInUrl,
  secretsInVariable,
} from '../common/secrets/index.js';
import type { HttpTarget, Target } from './types.js';

/** Shorter values, such as `true` or a port, would match ordinary words. */
const MIN_GIVEN_LENGTH = 8;

/** A target's URL or command line without its secrets, and those secrets. A URL from a public listing has none. */
export function secretsOfTarget(target: Target, { urlIsPublic = false } = {}): FoundSecrets {
  if (target.kind === 'http') {
    const { shown, secrets } = urlIsPublic ? { shown: target.url, secrets: [] } : secretsInUrl(target.url);
    const headers = Object.entries(target.credentials?.headers ?? {});
    return {
      shown,
      secrets: [...secrets, ...headers.flatMap(([name, value]) => secretsInHeader(name, value))],
    };
  }
  const { shown, secrets } = secretsInArguments(target.args);
  const variables = Object.entries(target.env ?? {});
  return {
    shown: `${target.command} ${shown}`.trim(),
    secrets: [...secrets, ...variables.flatMap(([name, value]) => secretsInVariable(name, value).secrets)],
  };
}

/** The same target, which adds each OAuth token to `tokens` as it is fetched or refreshed. */
export function notingTokens(target: HttpTarget, tokens: string[]): HttpTarget {
  const { credentials } = target;
  if (!credentials?.bearer) return target;
  const bearer = async (rejected?: string) => {
    const token = await credentials.bearer?.(rejected);
    if (token && !tokens.includes(token)) tokens.push(token);
    return token;
  };
  return { ...target, credentials: { ...credentials, bearer } };
}

/**
 * A redactor for a server's error messages, which often quote the key that was rejected. It hides every header,
 * variable and token that the returned target sends, whatever its name.
 */
export function watchSecrets(target: Target): { target: Target; redact: (text: string) => string } {
  const given = Object.values((target.kind === 'stdio' ? target.env : target.credentials?.headers) ?? {});
  const secrets = () =>
    given
      .flatMap((value) => [value, value.slice(value.lastIndexOf(' ') + 1)])
      .filter((value) => value.length >= MIN_GIVEN_LENGTH);
  return {
    target: target.kind === 'http' ? notingTokens(target, given) : target,
    redact: (text) => redactMessage(text, secrets()),
  };
}
