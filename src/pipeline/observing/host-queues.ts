import PQueue from 'p-queue';
import { groupedBy } from '../../common/grouped-by.js';
import type { RunTarget } from '../../store/runs/targets.js';

export interface QueueLimits {
  readonly concurrency: number;
  readonly hostConcurrency: number;
}

/** Targets by host, the largest host first: at its own pace it takes longest, so it must start soonest. */
export function groupByHost<Target extends { readonly host: string }>(
  targets: readonly Target[],
): Target[][] {
  return groupedBy(targets, ({ host }) => host).sort((one, other) => other.length - one.length);
}

/**
 * Work under a limit overall and one for each host. A target waits for its host before it takes one of the
 * overall places, so a slow host holds up only its own servers. Calls made at once share the limits.
 */
export class HostQueues {
  readonly #overall: PQueue;
  readonly #hostConcurrency: number;
  readonly #hosts = new Map<string, { readonly queue: PQueue; users: number }>();

  constructor({ concurrency, hostConcurrency }: QueueLimits) {
    this.#overall = new PQueue({ concurrency });
    this.#hostConcurrency = hostConcurrency;
  }

  /** The first failure, or `shouldStop`, stops it once the work in flight has ended. */
  async forEach(
    targets: readonly RunTarget[],
    work: (target: RunTarget) => Promise<void>,
    shouldStop: () => boolean = () => false,
  ): Promise<void> {
    const failures: unknown[] = [];
    const stopped = () => failures.length > 0 || shouldStop();
    const attempt = async (target: RunTarget) => {
      if (!stopped()) await work(target).catch((error: unknown) => failures.push(error));
    };

    const hosts = new Set<Promise<void>>();
    for (const group of groupByHost(targets)) {
      // Hosts join as places come free, so that the queue is short and the large hosts keep their turns.
      while (this.#overall.size > 0) await this.#overall.onEmpty();
      if (stopped()) break;
      const draining: Promise<void> = this.#drain(group, attempt, stopped).finally(() =>
        hosts.delete(draining),
      );
      hosts.add(draining);
    }
    await Promise.all(hosts);
    if (failures.length > 0) throw failures[0];
  }

  /** The hosts that are at their limit. */
  fullHosts(): string[] {
    return [...this.#hosts]
      .filter(([, { queue }]) => queue.pending >= queue.concurrency)
      .map(([host]) => host);
  }

  async #drain(
    group: readonly RunTarget[],
    attempt: (target: RunTarget) => Promise<void>,
    stopped: () => boolean,
  ): Promise<void> {
    const name = group[0]?.host ?? '';
    const host = this.#hosts.get(name) ?? {
      queue: new PQueue({ concurrency: this.#hostConcurrency }),
      users: 0,
    };
    this.#hosts.set(name, host);
    host.users++;
    const unfinished = new Set<Promise<unknown>>();
    for (const target of group) {
      if (stopped()) break;
      const turn: Promise<unknown> = host.queue
        .add(() => this.#overall.add(() => attempt(target)))
        .then(() => unfinished.delete(turn));
      unfinished.add(turn);
      if (host.queue.size > 0) await host.queue.onEmpty();
    }
    await Promise.all(unfinished);
    if (--host.users === 0) this.#hosts.delete(name);
  }
}
