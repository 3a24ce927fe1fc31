import type { PlannedJob } from '../../store/jobs/jobs.js';
import type { RunTarget } from '../../store/runs/targets.js';
import { groupByHost } from '../host-queues.js';
import { type ProbingOptions, queueLimitsOf } from '../run-options.js';

/** Large enough that the queue's own cost is small, and small enough that workers finish together. */
const MAX_SERVERS_A_JOB = 32;

type Limits = Pick<ProbingOptions, 'concurrency' | 'hostConcurrency' | 'hostRate'>;

/**
 * Divides a pass into jobs, the largest hosts first. A host stays whole, in one worker, which then holds it
 * to its limit of servers in flight; only one that has no limits is cut up. Small hosts share a job.
 */
export function planJobs(targets: readonly RunTarget[], limits: Limits): PlannedJob[] {
  const size = Math.min(MAX_SERVERS_A_JOB, Math.ceil(queueLimitsOf(limits).concurrency / 2));
  const cutsHosts = limits.hostRate === 0 && limits.hostConcurrency === undefined;
  const bonds = ({ host, remotes }: RunTarget) => [
    ...remotes.filter(({ sharedOrigin }) => sharedOrigin).map(({ url }) => `url ${url}`),
    ...(cutsHosts || host === '' ? [] : [`host ${host}`]),
  ];

  const jobs: RunTarget[][] = [];
  for (const group of bondedGroups(groupByHost(targets).flat(), bonds)) {
    const last = jobs.at(-1);
    if (last && last.length + group.length <= size) last.push(...group);
    else jobs.push(group);
  }
  return jobs.map((job) => ({
    serverIds: job.map(({ serverId }) => serverId),
    host: cutsHosts && job[0]?.host === job.at(-1)?.host ? job[0]?.host : undefined,
  }));
}

/** Items that share a bond, directly or through others, in the order of each group's first item. */
function bondedGroups<Item>(items: readonly Item[], bondsOf: (item: Item) => string[]): Item[][] {
  const leaders = items.map((_, index) => index);
  const leaderOf = (index: number): number => {
    let leader = index;
    while (leaders[leader] !== leader) leader = leaders[leader] ?? leader;
    leaders[index] = leader;
    return leader;
  };
  const firstHolders = new Map<string, number>();
  for (const [index, item] of items.entries()) {
    for (const bond of bondsOf(item)) {
      if (!firstHolders.has(bond)) firstHolders.set(bond, index);
      const pair = [leaderOf(index), leaderOf(firstHolders.get(bond) ?? index)];
      leaders[Math.max(...pair)] = Math.min(...pair);
    }
  }

  const groups = new Map<number, Item[]>();
  for (const [index, item] of items.entries()) {
    const group = groups.get(leaderOf(index));
    if (group) group.push(item);
    else groups.set(index, [item]);
  }
  return [...groups.values()];
}
