import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { planJobs } from '../../../../src/pipeline/workers/plan-jobs.js';

const remoteAt = (url) => ({ type: 'streamable-http', url, sharedOrigin: true });
const targetsOn = (host, count, from = 0) =>
  Array.from({ length: count }, (_, index) => ({
    serverId: from + index,
    host,
    remotes: [remoteAt(`${host}/${index}`)],
  }));

const anyTargets = fc
  .array(fc.record({ host: fc.nat(12), urls: fc.array(fc.nat(150), { maxLength: 2 }) }), {
    maxLength: 80,
    size: 'max',
  })
  .map((rows) =>
    rows.map(({ host, urls }, serverId) => ({
      serverId,
      host: `host-${host}`,
      remotes: urls.map((url) => remoteAt(`u${url}`)),
    })),
  );

const idsOf = (job) => job.payload.serverIds;

describe('planning jobs', () => {
  it('puts each server in one job, with all that share its URL', () => {
    fc.assert(
      fc.property(anyTargets, fc.constantFrom(0, 10), (targets, hostRate) => {
        const jobs = planJobs('first', targets, { concurrency: 2, hostRate });
        const ids = jobs.flatMap(idsOf);
        expect(ids.sort((one, other) => one - other)).toEqual(targets.map(({ serverId }) => serverId));
        expect(new Set(jobs.map(({ jobKey }) => jobKey)).size).toBe(jobs.length);
        const urlsByJob = jobs.flatMap((job) => [
          ...new Set(idsOf(job).flatMap((id) => targets[id].remotes.map(({ url }) => url))),
        ]);
        expect(new Set(urlsByJob).size).toBe(urlsByJob.length);
      }),
    );
  });

  it("lets no more of a paced host's jobs run at once than its limit", () => {
    fc.assert(
      fc.property(anyTargets, fc.integer({ min: 1, max: 4 }), (targets, hostConcurrency) => {
        const jobs = planJobs('first', targets, { concurrency: 2, hostConcurrency });
        for (const { host } of targets) {
          const own = jobs.filter(({ flags }) => flags.includes(host));
          expect(new Set(own.map((job) => job.queueName ?? job)).size).toBeLessThanOrEqual(hostConcurrency);
        }
      }),
    );
  });

  it('starts with the largest host, and uses named queues only for one that has a limit and exceeds it', () => {
    const targets = [...targetsOn('small', 2), ...targetsOn('big', 8, 2)];
    const plan = (limits) => planJobs('first', targets, { concurrency: 8, ...limits });
    const queues = (limits) => new Set(plan(limits).flatMap(({ queueName }) => queueName ?? [])).size;
    expect(plan({}).flatMap(idsOf)).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 0, 1]);
    expect([{}, { hostRate: 0, hostConcurrency: 2 }, { hostRate: 0 }].map(queues)).toEqual([4, 2, 0]);
  });
});
