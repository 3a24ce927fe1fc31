import PQueue from 'p-queue';
import type { RunTarget } from '../store/runs/targets.js';

export interface QueueLimits {
  readonly concurrency: number;
  readonly hostConcurrency: number;
  readonly signal?: AbortSignal | undefined;
}

/** Targets by host, the largest host first: at its own pace it takes longest, so it must start soonest. */
export function groupByHost(targets: readonly RunTarget[]): RunTarget[][] {
  const byHost = new Map<string, RunTarget[]>();
  for (const target of targets) {
    const group = byHost.get(target.host);
    if (group) group.push(target);
    else byHost.set(target.host, [target]);
  }
  return [...byHost.values()].sort((one, other) => other.length - one.length);
}

/**
 * Does `work` for each target, under a limit overall and one for each host. A target waits for its host
 * before it takes one of the overall places, so a slow host holds up only its own servers. The first
 * failure, or the signal, stops it once the work in flight has ended.
 */
export async function forEachTarget(
  targets: readonly RunTarget[],
  { concurrency, hostConcurrency, signal }: QueueLimits,
  work: (target: RunTarget) => Promise<void>,
): Promise<void> {
  const overall = new PQueue({ concurrency });
  const failures: unknown[] = [];
  const stopped = () => failures.length > 0 || signal?.aborted === true;
  const attempt = async (target: RunTarget) => {
    if (!stopped()) await work(target).catch((error: unknown) => failures.push(error));
  };

  const drainHost = async (group: readonly RunTarget[]) => {
    const host = new PQueue({ concurrency: hostConcurrency });
    for (const target of group) {
      if (stopped()) break;
      void host.add(() => overall.add(() => attempt(target)));
      if (host.size > 0) await host.onEmpty();
    }
    await host.onIdle();
  };

  const hosts = new Set<Promise<void>>();
  for (const group of groupByHost(targets)) {
    // Hosts join as places come free, so that the queue is short and the large hosts keep their turns.
    while (overall.size > 0) await overall.onEmpty();
    if (stopped()) break;
    const draining: Promise<void> = drainHost(group).finally(() => hosts.delete(draining));
    hosts.add(draining);
  }
  await Promise.all(hosts);
  if (failures.length > 0) throw failures[0];
  signal?.throwIfAborted();
}
