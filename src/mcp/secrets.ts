import { REDACTED } from '../common/secrets/index.js';
import type { Target } from './types.js';

/** Shorter values, such as `true` or a port, would match ordinary words. */
const MIN_SECRET_LENGTH = 8;

export interface Secrets {
  /** The same target, with a token provider that tells us each token it gives out. */
  readonly target: Target;
  readonly redact: (text: string) => string;
}

/** Servers quote the key that they turn down, and their words go into reports. */
export function watchSecrets(target: Target): Secrets {
  const secrets = new Set<string>();
  const remember = (value: string | undefined) => {
    for (const part of [value, value?.split(' ').at(-1)]) {
      if (part && part.length >= MIN_SECRET_LENGTH) secrets.add(part);
    }
    return value;
  };
  const redact = (text: string) =>
    [...secrets].reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);

  Object.values((target.kind === 'stdio' ? target.env : target.credentials?.headers) ?? {}).forEach(remember);
  if (target.kind === 'stdio' || !target.credentials?.bearer) return { target, redact };
  const provide = target.credentials.bearer;
  const bearer = async (rejected?: string) => remember(await provide(rejected));
  return { target: { ...target, credentials: { ...target.credentials, bearer } }, redact };
}
