import { digestText } from '../../../scoring/digest.js';
import { chunksOf } from '../../store/bulk.js';
import type { NewJob } from '../../store/jobs/jobs.js';
import type { Attempt, RunTarget } from '../../store/runs/targets.js';
import { groupByHost } from '../observing/host-queues.js';
import { type ProbingOptions, queueLimitsOf } from '../run-options.js';

export const PROBE_TASK = 'probe';
export const PACKAGE_TASK = 'packages';

/** Larger jobs cost the queue less, and smaller ones let the workers finish together. */
const MAX_SERVERS_A_JOB = 16;
const MIN_JOBS_A_SLOT = 16;

/** Servers that a worker probes one after another. */
export interface ProbeJob {
  readonly attempt: Attempt;
  readonly serverIds: readonly number[];
}

/** The packages of one server. */
export interface PackageJob {
  readonly serverId: number;
}

type Limits = Pick<ProbingOptions, 'concurrency' | 'hostConcurrency' | 'hostRate'>;

/**
 * Divides targets into jobs, the largest hosts first. A host's jobs take turns in `hostConcurrency` named
 * queues, which holds it to that limit across all workers. With no pace and no limit given, each worker
 * applies the default limit by itself, so that more workers are quicker even on one host.
 */
export function planJobs(
  attempt: Attempt,
  targets: readonly RunTarget[],
  limits: Limits,
): NewJob<ProbeJob>[] {
  const { concurrency, hostConcurrency } = queueLimitsOf(limits);
  const limitsHosts = limits.hostRate !== 0 || limits.hostConcurrency !== undefined;
  const size = Math.min(MAX_SERVERS_A_JOB, Math.ceil(targets.length / concurrency / MIN_JOBS_A_SLOT));

  return groupByHost(groupsSharingUrls(targets)).flatMap((groups) => {
    const host = groups[0]?.host ?? '';
    const hostSize =
      host === '' ? MAX_SERVERS_A_JOB : Math.min(size, Math.ceil(groups.length / hostConcurrency));
    const chunks = [...chunksOf(groups, hostSize)];
    const needsQueues = limitsHosts && host !== '' && chunks.length > hostConcurrency;
    return chunks.map((chunk, index) => {
      const serverIds = chunk.flatMap((group) => group.serverIds);
      return {
        jobKey: `${PROBE_TASK} ${attempt} ${serverIds[0]}`,
        payload: { attempt, serverIds },
        // Digested, as a queue's name may have only 128 characters.
        queueName: needsQueues ? digestText(`${host} ${index % hostConcurrency}`) : undefined,
        flags: [host],
      };
    });
  });
}

export function planPackageJobs(serverIds: readonly number[]): NewJob<PackageJob>[] {
  return serverIds.map((serverId) => ({ jobKey: `${PACKAGE_TASK} ${serverId}`, payload: { serverId } }));
}

/** Servers that share a URL, directly or through others, go into one job so that it is probed once. */
function groupsSharingUrls(targets: readonly RunTarget[]): { host: string; serverIds: number[] }[] {
  const sharedUrls = ({ remotes }: RunTarget) =>
    remotes.filter((one) => one.sharedOrigin).map(({ url }) => url);
  const usersByUrl = new Map<string, RunTarget[]>();
  for (const target of targets) {
    for (const url of sharedUrls(target)) {
      if (!usersByUrl.has(url)) usersByUrl.set(url, []);
      usersByUrl.get(url)?.push(target);
    }
  }

  const ungrouped = new Set(targets);
  const groups = [];
  for (const first of ungrouped) {
    const group = new Set([first]);
    for (const member of group) {
      ungrouped.delete(member);
      for (const url of sharedUrls(member)) {
        for (const user of usersByUrl.get(url) ?? []) group.add(user);
        usersByUrl.delete(url);
      }
    }
    groups.push({ host: first.host, serverIds: [...group].map(({ serverId }) => serverId) });
  }
  return groups;
}
