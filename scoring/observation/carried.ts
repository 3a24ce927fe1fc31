import { z } from 'zod';
import { digestText } from '../digest.js';
import type { ProbeId, Probes, TransportKind } from './probes.js';
import { LIST_PROBES } from './read-list.js';

/** An unchanged server gets every probe once in this many nights. */
export const FULL_PROBE_NIGHTS = 7;

/** Results that were not probed tonight, grouped by when they were. */
export const carriedSchema = z.array(z.object({ observedAt: z.string(), probes: z.array(z.string()) }));
export type Carried = z.infer<typeof carriedSchema>;

/** What the next night needs to know of a remote, to ask it less. */
export interface EarlierVisit extends VisitDigests {
  readonly url: string;
  readonly type: string | null;
  readonly authenticated: boolean;
  /** Set when it answered or turned away `initialize`, so that `server/discover` need not be tried first. */
  readonly era?: 'legacy';
  readonly transport?: TransportKind;
  /** The cards to fetch again. Without it, every place is searched. */
  readonly cardUrls?: readonly string[];
  /** The results that may stand for another night. */
  readonly carried: Carried;
}

/** Digests of what is probed every night. */
export interface VisitDigests {
  readonly connection: string;
  readonly content: string;
}

/** Half of a SHA-256 is plenty to notice a change, and every server keeps two. */
const DIGEST_LENGTH = 32;

/** `digestOfItems` is for a caller that has the digest of each list's JSON text already. */
export function visitDigests(probes: Probes, digestOfItems = digestOf): VisitDigests {
  const lists = LIST_PROBES.map((id) => {
    const list = probes[id];
    return list.state === 'ok' ? [list.value.pages, digestOfItems(list.value.items)] : list;
  });
  const { handshake, tls, challenge, traffic, cards } = probes;
  return {
    connection: digestOf([handshake, tls, challenge, traffic]).slice(0, DIGEST_LENGTH),
    content: digestOf([lists, cards]).slice(0, DIGEST_LENGTH),
  };
}

function digestOf(value: unknown[]): string {
  return digestText(JSON.stringify(value));
}

/** When a probe's result was observed, if it was carried over. */
export function carriedSince(carried: Carried | undefined, id: ProbeId): string | undefined {
  return carried?.find(({ probes }) => probes.includes(id))?.observedAt;
}
