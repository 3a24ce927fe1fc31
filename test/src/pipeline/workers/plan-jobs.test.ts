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

describe('planning jobs', () => {
  it('puts each server in one job, with all that share its URL or its paced host', () => {
    fc.assert(
      fc.property(anyTargets, fc.constantFrom(0, 10), (targets, hostRate) => {
        const jobs = planJobs(targets, { concurrency: 8, hostRate });
        const ids = jobs.flatMap(({ serverIds }) => serverIds);
        expect(ids.sort((one, other) => one - other)).toEqual(targets.map(({ serverId }) => serverId));
        const bondsByJob = jobs.flatMap(({ serverIds }) => {
          const own = serverIds.map((id) => targets[id]);
          return [
            ...new Set(
              own.flatMap(({ host, remotes }) => [
                ...remotes.map(({ url }) => url),
                ...(hostRate ? [host] : []),
              ]),
            ),
          ];
        });
        expect(new Set(bondsByJob).size).toBe(bondsByJob.length);
      }),
    );
  });

  it('starts with the largest host, cuts it up only when it has no limits, and packs the small ones', () => {
    const targets = [
      ...['a', 'b', 'c'].flatMap((host, index) => targetsOn(host, 1, index)),
      ...targetsOn('big', 8, 3),
    ];
    const shape = (limits) =>
      planJobs(targets, { concurrency: 8, ...limits }).map(
        ({ serverIds, host }) => `${serverIds.length} ${host ?? '-'}`,
      );
    expect(shape({})).toEqual(['8 -', '3 -']);
    expect(shape({ hostRate: 0, hostConcurrency: 2 })).toEqual(['8 -', '3 -']);
    expect(shape({ hostRate: 0 })).toEqual(['4 big', '4 big', '3 -']);
  });
});
