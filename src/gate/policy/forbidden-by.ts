import { TEXT_UNREAD } from '../../../classifier/size-limit.js';
import type { Classification } from '../../../classifier/types.js';
import { DAY_MS } from '../../common/units.js';
import type { Forbiddable, Policy, PolicyException, WaivableKey } from './policy.js';

export interface Forbidden {
  readonly capability: Forbiddable;
  /** The exception that would allow it, had it not expired. */
  readonly expired?: PolicyException;
}

/** What the policy forbids in a tool; empty when the tool may be used. One that was not read whole may have anything. */
export function forbiddenBy(
  policy: Policy,
  serverName: string,
  { name, capabilities, effect, poisoned, flags }: Classification,
  now: Date | number,
): Forbidden[] {
  const labels: string[] = [...capabilities, effect, ...(poisoned ? ['poisoned'] : [])];
  return [...new Set(policy.forbiddenCapabilities)]
    .filter((capability) => labels.includes(capability) || flags.includes(TEXT_UNREAD))
    .flatMap((capability) => {
      const exceptions = exceptionsFor(policy, serverName, capability, name);
      if (exceptions.some((exception) => !hasExpired(exception, now))) return [];
      return [{ capability, expired: exceptions[0] }];
    });
}

/** A key of the policy that a server, a tool or a call breaks. */
export interface Breach {
  readonly key: WaivableKey;
  /** How it is broken, as a clause. */
  readonly words: string;
}

/** The breaches that no exception covers today. */
export function unlessExcepted(
  breaches: readonly Breach[],
  policy: Policy,
  serverName: string,
  toolName: string | undefined,
  now: Date | number,
): Breach[] {
  return breaches.flatMap(({ key, words }) => {
    const exceptions = exceptionsFor(policy, serverName, key, toolName);
    if (exceptions.some((exception) => !hasExpired(exception, now))) return [];
    const [expired] = exceptions;
    return [{ key, words: expired ? `${words} (its exception expired on ${expired.expires})` : words }];
  });
}

/** The exceptions that cover something, expired or not. */
export function exceptionsFor(
  policy: Policy,
  serverName: string,
  allowed: PolicyException['allow'][number],
  toolName?: string,
): PolicyException[] {
  return policy.exceptions.filter(
    ({ server, tool, allow }) =>
      server === serverName && allow.includes(allowed) && (tool === undefined || tool === toolName),
  );
}

export function hasExpired({ expires }: PolicyException, now: Date | number): boolean {
  return Number(now) >= Date.parse(expires) + DAY_MS;
}
