import type { Endpoint } from '../../scoring/observation/observation.js';
import type { Prober } from '../probes/index.js';
import type { RunTarget, TargetRemote } from '../store/runs/targets.js';

/** Probes a remote that several listings share once, and keeps the result only until the last has had it. */
export class SharedProbes {
  readonly #prober: Pick<Prober, 'probeRemote'>;
  readonly #shared = new Map<string, { waiting: number; result?: Promise<Endpoint> }>();

  constructor(prober: Pick<Prober, 'probeRemote'>, targets: readonly RunTarget[]) {
    this.#prober = prober;
    const users = new Map<string, number>();
    for (const remote of targets.flatMap(({ remotes }) => remotes)) {
      if (remote.sharedOrigin) users.set(keyOf(remote), (users.get(keyOf(remote)) ?? 0) + 1);
    }
    for (const [key, waiting] of users) if (waiting > 1) this.#shared.set(key, { waiting });
  }

  async endpointsOf({ remotes }: RunTarget): Promise<Endpoint[]> {
    const endpoints: Endpoint[] = [];
    for (const remote of remotes) {
      const endpoint = await this.#probeOnce(remote);
      endpoints.push(endpoint.probed ? { ...endpoint, sharedOrigin: remote.sharedOrigin } : endpoint);
    }
    return endpoints;
  }

  #probeOnce(remote: TargetRemote): Promise<Endpoint> {
    const probe = () =>
      this.#prober.probeRemote({ type: remote.type, url: remote.url, headers: [], variables: [] });
    const entry = this.#shared.get(keyOf(remote));
    if (!entry) return probe();
    if (--entry.waiting === 0) this.#shared.delete(keyOf(remote));
    entry.result ??= probe();
    return entry.result;
  }
}

/** Puts the listings of one URL side by side, so that its result is held briefly. */
export function byFirstUrl(one: RunTarget, other: RunTarget): number {
  const [left, right] = [one.remotes[0]?.url ?? '', other.remotes[0]?.url ?? ''];
  return left < right ? -1 : Number(left > right);
}

function keyOf({ type, url }: TargetRemote): string {
  return `${type} ${url}`;
}
