import { promises as dns, type LookupAddress } from 'node:dns';
import { isIP } from 'node:net';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { socketError } from '../connections/socket-errors.js';
import { netError } from '../net-error.js';
import type { Deadline } from '../requests/deadline.js';
import type { Resolver } from '../types.js';

/** libuv gives look-ups half of its threads. Queueing the rest here lets us stop a request's clock while it waits. */
const LOOKUP_THREADS = Math.ceil((Number(process.env.UV_THREADPOOL_SIZE) || 4) / 2);

interface Lookup {
  readonly started: Promise<void>;
  readonly addresses: Promise<readonly LookupAddress[]>;
}

const recent = new LRUCache<string, Lookup>({ max: 2_000, ttl: 30_000 });
const lookups = new PQueue({ concurrency: LOOKUP_THREADS });

/** The addresses of a host, IPv4 first. The wait for a thread is not charged to the deadline. */
export async function resolveHost(
  host: string,
  resolver: Resolver | undefined,
  deadline: Deadline,
): Promise<LookupAddress[]> {
  if (isIP(host) !== 0) return [{ address: host, family: isIP(host) }];
  try {
    const found = await (resolver ? deadline.race(resolver(host)) : askSystem(host, deadline));
    if (found.length === 0) throw netError('dns', `${host}: the name has no address`);
    return found.toSorted((one, other) => one.family - other.family);
  } catch (error) {
    deadline.throwIfAborted();
    throw socketError(error, host, 'dns');
  }
}

async function askSystem(host: string, deadline: Deadline): Promise<readonly LookupAddress[]> {
  const lookup = recent.get(host) ?? startLookup(host);
  await deadline.excluding(lookup.started);
  return deadline.race(lookup.addresses);
}

function startLookup(host: string): Lookup {
  let onStart: () => void;
  const started = new Promise<void>((resolve) => {
    onStart = resolve;
  });
  const addresses = lookups.add(() => {
    onStart();
    return dns.lookup(host, { all: true });
  });
  addresses.catch(() => recent.delete(host));
  const lookup = { started, addresses };
  recent.set(host, lookup);
  return lookup;
}
