import type { Endpoint } from '../../scoring/observation/observation.js';
import { MEBIBYTE } from '../net/index.js';
import { createProber, type Prober, skippingProber } from '../probes/index.js';
import { chunksOf } from '../store/bulk.js';
import { withRetries } from '../store/errors.js';
import type { Run } from '../store/runs/runs.js';
import { type Attempt, type RunTarget, serversNamed } from '../store/runs/targets.js';
import { readSetting } from '../store/settings.js';
import type { Store } from '../store/store.js';
import { ByteBudget } from './byte-budget.js';
import { HostQueues } from './host-queues.js';
import { OptOuts } from './opt-outs.js';
import { Recorder } from './recorder.js';
import { type ProbingOptions, queueLimitsOf } from './run-options.js';
import { byFirstUrl, SharedProbes } from './shared-probes.js';
import { hasTransientFailure } from './transient-failure.js';

/** As sent. Parsed, judged and packed, they take several times the memory. */
const MAX_BYTES_IN_FLIGHT = 32 * MEBIBYTE;

export type RunIdentity = Pick<Run, 'id' | 'sourceId' | 'scope'>;

export interface ObserverOptions extends ProbingOptions {
  readonly onSaved?: (count: number) => void;
  readonly onNotice?: (message: string) => void;
}

/** Probes, judges and saves servers of one run. A run that works alone has one, and so has each worker. */
export class Observer {
  readonly queues: HostQueues;
  readonly #prober: Prober;
  readonly #budget: ByteBudget;
  readonly #recorder: Recorder;
  readonly #optedOut: ReadonlySet<number>;
  readonly #signal: AbortSignal | undefined;

  /** Overrides and opt-outs come from the store, so that every process applies the same. */
  static async open(store: Store, run: RunIdentity, options: ObserverOptions): Promise<Observer> {
    const overrides = (await withRetries(() => readSetting(store, 'overrides'))) ?? [];
    const optOuts = new OptOuts((await withRetries(() => readSetting(store, 'optOuts'))) ?? []);
    const optedOut = await withRetries(() => serversNamed(store, optOuts.names, optOuts.namespaces));
    const recorder = new Recorder(store, run, {
      overrides,
      onSaved: (outcomes) => {
        options.onSaved?.(outcomes.length);
        for (const { name, setAside } of outcomes) {
          if (setAside && setAside !== 'throttled')
            options.onNotice?.(`our own fault on ${name}: ${setAside}`);
        }
      },
    });
    const isOptedOut = (url: string) => optOuts.hasUrl(url) || options.isOptedOut?.(url) === true;
    const prober = run.scope.probe ? createProber({ ...options, isOptedOut }) : skippingProber;
    return new Observer(prober, recorder, optedOut, options);
  }

  private constructor(
    prober: Prober,
    recorder: Recorder,
    optedOut: ReadonlySet<number>,
    options: ProbingOptions,
  ) {
    const limits = queueLimitsOf(options);
    this.queues = new HostQueues(limits);
    this.#budget = new ByteBudget(MAX_BYTES_IN_FLIGHT, limits.concurrency);
    this.#prober = prober;
    this.#recorder = recorder;
    this.#optedOut = optedOut;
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

  close(): Promise<void> {
    return this.#prober.close();
  }

  async #observeGroups(
    attempt: Attempt,
    groups: readonly RunTarget[][],
    shouldStop?: () => boolean,
  ): Promise<void> {
    const [recorder, signal] = [this.#recorder, this.#signal];
    const isAllowed = ({ serverId }: RunTarget) => !this.#optedOut.has(serverId);
    const probes = new SharedProbes(this.#prober, groups.flat().filter(isAllowed));
    const observeOne = async (target: RunTarget) => {
      const { serverId } = target;
      const { value: endpoints, release } = await this.#budget.hold(async (meter) =>
        isAllowed(target) ? probes.endpointsOf(target, meter) : optedOutEndpoints(target),
      );
      // A probe that we cut short says nothing of the server.
      if (signal?.aborted) return release();
      if (attempt === 'first' && hasTransientFailure(endpoints)) {
        release();
        return recorder.deferToSecondTry(serverId);
      }
      await recorder.record({ serverId, observedAt: new Date().toISOString(), endpoints }, release);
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
