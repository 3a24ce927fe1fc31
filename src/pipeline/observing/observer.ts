import type { Endpoint } from '../../../scoring/observation/observation.js';
import { MEBIBYTE } from '../../common/units.js';
import { createProber, type Prober, skippingProber } from '../../probes/index.js';
import { chunksOf } from '../../store/bulk.js';
import { withRetries } from '../../store/errors.js';
import { saveUnjudged } from '../../store/runs/package-targets.js';
import type { Attempt, RunTarget } from '../../store/runs/targets.js';
import type { Store } from '../../store/store.js';
import { type ProbingOptions, queueLimitsOf } from '../run-options.js';
import type { RunListeners, RunSetting } from '../run-setting.js';
import { ByteBudget } from './byte-budget.js';
import { HostQueues } from './host-queues.js';
import { byFirstUrl, SharedProbes } from './shared-probes.js';
import { hasTransientFailure } from './transient-failure.js';

/** As sent. Parsed, judged and packed, they take several times the memory. */
export const MAX_BYTES_IN_FLIGHT = 32 * MEBIBYTE;

export interface ObserverOptions extends ProbingOptions, RunListeners {}

/** Probes, judges and saves the remotes of one run. A run that works alone has one, and so has each worker. */
export class Observer {
  readonly queues: HostQueues;
  readonly #prober: Prober;
  /** May reach the private origins of the operator's own servers, which a stranger's listing may not. */
  readonly #ownProber: Prober;
  readonly #budget: ByteBudget;
  readonly #store: Store;
  readonly #setting: RunSetting;
  readonly #signal: AbortSignal | undefined;

  constructor(store: Store, setting: RunSetting, options: ProbingOptions) {
    const limits = queueLimitsOf(options);
    const isOptedOut = (url: string) => setting.optOuts.hasUrl(url) || options.isOptedOut?.(url) === true;
    this.queues = new HostQueues(limits);
    this.#budget = new ByteBudget(MAX_BYTES_IN_FLIGHT, limits.concurrency);
    const { probe } = setting.run.scope;
    const own = { allowedOrigins: [...setting.ownServers.values()].flat(), shareDocument: undefined };
    this.#prober = probe ? createProber({ ...options, isOptedOut }) : skippingProber;
    this.#ownProber = probe ? createProber({ ...options, isOptedOut, ...own }) : skippingProber;
    this.#store = store;
    this.#setting = setting;
    this.#signal = options.signal;
  }

  /** Probes each target once, and resolves when every result is saved. Once `shouldStop`, it starts no more. */
  observe(attempt: Attempt, targets: readonly RunTarget[], shouldStop?: () => boolean): Promise<void> {
    return this.#observeGroups(attempt, [targets.toSorted(byFirstUrl)], shouldStop);
  }

  /** The same, with one target in flight at a time. */
  observeOneByOne(attempt: Attempt, targets: readonly RunTarget[]): Promise<void> {
    return this.#observeGroups(attempt, [...chunksOf(targets, 1)]);
  }

  async close(): Promise<void> {
    await Promise.all([this.#prober.close(), this.#ownProber.close()]);
  }

  async #observeGroups(
    attempt: Attempt,
    groups: readonly RunTarget[][],
    shouldStop?: () => boolean,
  ): Promise<void> {
    const { run, recorder, optedOutServers, ownServers } = this.#setting;
    const signal = this.#signal;
    const isAllowed = ({ serverId }: RunTarget) => !optedOutServers.has(serverId);
    const isOwn = ({ serverId }: RunTarget) => ownServers.has(serverId);
    const allowed = groups.flat().filter(isAllowed);
    const listedProbes = new SharedProbes(
      this.#prober,
      allowed.filter((target) => !isOwn(target)),
    );
    const ownProbes = new SharedProbes(this.#ownProber, allowed.filter(isOwn));
    const observeOne = async (target: RunTarget) => {
      const { serverId } = target;
      const probes = isOwn(target) ? ownProbes : listedProbes;
      const { value: endpoints, release } = await this.#budget.hold(async (meter) =>
        isAllowed(target) ? probes.endpointsOf(target, meter) : optedOutEndpoints(target),
      );
      // A probe that we cut short says nothing of the server.
      if (signal?.aborted) return release();
      if (attempt === 'first' && hasTransientFailure(endpoints)) {
        release();
        return recorder.deferToSecondTry(serverId);
      }
      const probed = { serverId, observedAt: new Date().toISOString(), endpoints };
      if (target.packageTypes?.length) {
        return withRetries(() => saveUnjudged(this.#store, run.id, probed)).finally(release);
      }
      await recorder.record(probed, release);
      if (this.#budget.isFull) await recorder.flush();
    };

    try {
      const stopped = () => signal?.aborted === true || shouldStop?.() === true;
      for (const group of groups) await this.queues.forEach(group, observeOne, stopped);
    } finally {
      await recorder.flush();
    }
    signal?.throwIfAborted();
  }
}

function optedOutEndpoints({ remotes }: RunTarget): Endpoint[] {
  return remotes.map(({ type, url }) => ({
    probed: false,
    kind: 'remote',
    url,
    declaredTransport: type,
    reason: 'opted_out',
  }));
}
