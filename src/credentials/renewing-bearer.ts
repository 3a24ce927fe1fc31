import { messageOf } from '../common/errors.js';
import type { Tokens } from './token-file.js';
import type { Bearer, CredentialOptions } from './types.js';

/** A server that refuses every token, or an issuer that is down, is not worth a renewal for each request. */
const PAUSE_MS = 10_000;

export function isDue({ renewAt }: Tokens): boolean {
  return renewAt !== undefined && Date.parse(renewAt) <= Date.now();
}

/**
 * Gives the current token, renewed when it is due or was turned away. Requests made together share one
 * renewal. It never rejects: the old token goes on being sent, and the server's refusal is the answer.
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
