import { LRUCache } from 'lru-cache';
import type { EarlierVisit } from '../../../scoring/observation/carried.js';
import type { Endpoint } from '../../../scoring/observation/observation.js';
import { MEBIBYTE } from '../../common/units.js';
import type { Prober } from '../../probes/index.js';
import type { RunTarget, TargetRemote } from '../../store/runs/targets.js';
import type { ByteMeter } from './byte-budget.js';

/** A result that is pushed out is probed again. */
const MAX_KEPT_BYTES = 32 * MEBIBYTE;

/** `undefined` when the probe was dropped for lack of room. */
type SharedResult = { readonly endpoint: Endpoint; readonly bytes: number } | undefined;

/** Probes a remote that several listings share once, and keeps the result only until the last has had it. */
export class SharedProbes {
  readonly #prober: Pick<Prober, 'probeRemote'>;
  /** The ids of the servers that still need each shared remote. */
  readonly #waiting = new Map<string, Set<number>>();
  /** What the listings of a shared remote remember of it; `undefined` when they differ, so that it is probed in full. */
  readonly #earlier = new Map<string, EarlierVisit | undefined>();
  readonly #results = new LRUCache<string, Promise<SharedResult>>({ maxSize: MAX_KEPT_BYTES });

  constructor(prober: Pick<Prober, 'probeRemote'>, targets: readonly RunTarget[]) {
    this.#prober = prober;
    for (const { serverId, remotes } of targets) {
      for (const remote of remotes.filter(({ sharedOrigin }) => sharedOrigin)) {
        const key = keyOf(remote);
        const agrees = !this.#earlier.has(key) || isSameVisit(this.#earlier.get(key), remote.earlier);
        this.#earlier.set(key, agrees ? remote.earlier : undefined);
        this.#waiting.set(key, (this.#waiting.get(key) ?? new Set<number>()).add(serverId));
      }
    }
  }

  async endpointsOf({ serverId, remotes }: RunTarget, meter: ByteMeter): Promise<Endpoint[]> {
    const endpoints: Endpoint[] = [];
    for (const remote of remotes) {
      const endpoint = await this.#probeOnce(remote, meter);
      if (meter.refused) return [];
      endpoints.push(endpoint.probed ? { ...endpoint, sharedOrigin: remote.sharedOrigin } : endpoint);
    }
    for (const key of remotes.map(keyOf)) {
      const waiting = this.#waiting.get(key);
      if (!waiting?.delete(serverId) || waiting.size > 0) continue;
      this.#waiting.delete(key);
      this.#results.delete(key);
    }
    return endpoints;
  }

  async #probeOnce(remote: TargetRemote, meter: ByteMeter): Promise<Endpoint> {
    const key = keyOf(remote);
    const earlier = this.#results.get(key);
    const shared = earlier && (await earlier);
    if (shared) {
      // Each listing's observation holds a copy.
      meter.add(shared.bytes);
      return shared.endpoint;
    }

    const before = meter.bytes;
    const listed = { type: remote.type, url: remote.url, headers: [], variables: [] };
    const visit = this.#earlier.has(key) ? this.#earlier.get(key) : remote.earlier;
    const probing = this.#prober.probeRemote(
      listed,
      (bytes) => meter.add(bytes),
      remote.alsoPlainTools,
      visit,
    );
    if (!this.#waiting.has(key)) return probing;
    const result = probing.then((endpoint) => {
      const measured = meter.refused ? undefined : { endpoint, bytes: meter.bytes - before };
      this.#results.set(key, Promise.resolve(measured), { size: 1 + (measured?.bytes ?? 0) });
      return measured;
    });
    this.#results.set(key, result, { size: 1 });
    return probing;
  }
}

/** Puts the listings of one URL side by side, so that its result is held briefly. */
export function byFirstUrl(one: RunTarget, other: RunTarget): number {
  const [left, right] = [one.remotes[0]?.url ?? '', other.remotes[0]?.url ?? ''];
  return left < right ? -1 : Number(left > right);
}

function keyOf({ type, url, alsoPlainTools = false }: TargetRemote): string {
  return `${type} ${alsoPlainTools} ${url}`;
}

function isSameVisit(...visits: (EarlierVisit | undefined)[]): boolean {
  const [one, other] = visits.map((visit) =>
    JSON.stringify(visit && { ...visit, carried: visit.carried.flatMap(({ probes }) => probes).sort() }),
  );
  return one === other;
}
