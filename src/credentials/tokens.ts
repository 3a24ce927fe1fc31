import { messageOf } from '../common/errors.js';
import type { Tokens } from './token-file.js';
import type { Bearer, CredentialOptions } from './types.js';

/** The wait before the next renewal, when the issuer is down or the server refuses every token. */
const PAUSE_MS = 10_000;

export function isDue({ renewAt }: Tokens): boolean {
  return renewAt !== undefined && Date.parse(renewAt) <= Date.now();
}

/**
 * Gives the current token, renewed when it is due or was refused. Requests made together share one
 * renewal. It never rejects: if renewal fails, the old token is sent and the server refuses it.
 */
export function renewingBearer(
  first: Tokens,
  renew: (old: Tokens) => Promise<Tokens>,
  { onProblem }: CredentialOptions,
): Bearer {
  let tokens = first;
  let renewal: Promise<void> | undefined;
  let pausedUntil = 0;
  let lastRefusalAt = Number.NEGATIVE_INFINITY;

  const start = async (wasRefused: boolean) => {
    const now = Date.now();
    if (wasRefused && now - lastRefusalAt < PAUSE_MS) pausedUntil = now + PAUSE_MS;
    if (wasRefused) lastRefusalAt = now;
    try {
      tokens = await renew(tokens);
    } catch (error) {
      pausedUntil = Date.now() + PAUSE_MS;
      onProblem?.(messageOf(error));
    }
  };

  return async (rejected) => {
    const wasRefused = rejected === tokens.accessToken;
    if ((wasRefused || isDue(tokens)) && Date.now() >= pausedUntil) {
      renewal ??= start(wasRefused).finally(() => {
        renewal = undefined;
      });
    }
    await renewal;
    return tokens.accessToken;
  };
}

/** A `scope` parameter as a sorted list without repeats. */
export function splitScopes(scope: string | undefined): string[] {
  return [...new Set(scope?.match(/\S+/g))].sort();
}
