import { describe, expect, it } from 'vitest';
import { HostQueues } from '../../../src/pipeline/observing/host-queues.js';
import { getReport, listReports } from '../../../src/store/reports/current-reports.js';
import { registryRow } from '../../support/mock-registry.js';
import { mockServer } from '../../support/mock-server.js';
import { collect, fleetFor, registryFor, runNight } from '../../support/pipeline.js';
import { useStore } from '../../support/stores.js';

const targetsOn = (host, count) =>
  Array.from({ length: count }, (_, serverId) => ({ serverId, host, remotes: [] }));

describe('the queues', () => {
  it('keep to the limit overall and for each host', async () => {
    const targets = [
      ...targetsOn('big', 40),
      ...'abcdefghij'.split('').flatMap((host) => targetsOn(host, 3)),
    ];
    const [running, most] = [new Map(), new Map()];
    const count = (key, step) => {
      running.set(key, (running.get(key) ?? 0) + step);
      most.set(key, Math.max(most.get(key) ?? 0, running.get(key)));
    };
    let done = 0;
    await new HostQueues({ concurrency: 6, hostConcurrency: 2 }).forEach(targets, async ({ host }) => {
      for (const key of ['all', host]) count(key, 1);
      await new Promise(setImmediate);
      for (const key of ['all', host]) count(key, -1);
      done++;
    });
    expect([done, most.get('all'), most.get('big')]).toEqual([70, 6, 2]);
  });

  it('finish every other server while one host with 30% of them does not answer', async () => {
    const others = Array.from({ length: 70 }, (_, index) => targetsOn(`host-${index}`, 1)).flat();
    let left = others.length;
    let release = null;
    const othersDone = new Promise((resolve) => {
      release = resolve;
    });
    await new HostQueues({ concurrency: 8, hostConcurrency: 4 }).forEach(
      [...targetsOn('slow', 30), ...others],
      async ({ host }) => {
        if (host === 'slow') await othersDone;
        else if (--left === 0) release();
      },
    );
    expect(left).toBe(0);
  });

  it('stop at the first failure', async () => {
    let started = 0;
    const failing = new HostQueues({ concurrency: 2, hostConcurrency: 2 }).forEach(
      targetsOn('a', 100),
      async () => {
        started++;
        throw new Error('disk full');
      },
    );
    await expect(failing).rejects.toThrow('disk full');
    expect(started).toBeLessThanOrEqual(2);
  });
});

describe('a run', () => {
  const held = useStore();

  it('probes a URL that several listings share once', async () => {
    const server = await mockServer({ era: 'legacy' });
    const rows = ['a', 'b', 'c'].map((name) => registryRow(`com.example/${name}`, { url: server.url }));
    const outcome = await runNight(held.store, (await registryFor({ rows })).url);
    expect(outcome.statuses.live).toBe(3);
    expect(server.requests.filter(({ httpMethod }) => httpMethod === 'GET').map(({ path }) => path)).toEqual([
      ...new Set(server.requests.filter(({ httpMethod }) => httpMethod === 'GET').map(({ path }) => path)),
    ]);
    expect(server.requests.filter(({ method }) => method === 'notifications/initialized')).toHaveLength(1);
  });

  it("fetches an origin's shared documents once, and names itself and its contact", async () => {
    const agents = new Set();
    const onRequest = ({ exchange }) => agents.add(exchange.headers['user-agent']);
    const fleet = await fleetFor({ count: 12, hosts: 2, onRequest });
    await runNight(held.store, fleet.registryUrl, { contact: 'census@example.com' });
    expect(new Set(fleet.sharedRequestCounts.values())).toEqual(new Set([1]));
    expect([...agents]).toEqual([expect.stringMatching(/^mcp-assay\/.*census@example\.com/)]);
  });

  it('contacts no private address unless allowed', async () => {
    const fleet = await fleetFor({ count: 2, hosts: 2 });
    const outcome = await runNight(held.store, fleet.registryUrl, { allowPrivate: false });
    expect(outcome.notProbed).toEqual({ private_address: 2 });
    expect(fleet.totalRequests).toBe(0);
  });

  it('samples across hosts', async () => {
    const fleet = await fleetFor({ count: 40, hosts: 4, hostOf: (index) => Math.min(index, 3) });
    expect((await runNight(held.store, fleet.registryUrl, { limit: 4 })).servers).toBe(4);
    const hosts = (await collect(listReports(held.store))).map(({ url }) => new URL(url).hostname);
    expect(hosts.sort()).toEqual(fleet.hosts);
  });

  it('rechecks one server, at the source that lists it', async () => {
    const fleet = await fleetFor({ count: 3, hosts: 1 });
    await runNight(held.store, fleet.registryUrl, { probe: false });
    await runNight(held.store, undefined, { only: fleet.nameOf(1) });
    expect([...fleet.requestCounts].map(Boolean)).toEqual([false, true, false]);
    expect((await getReport(held.store, fleet.nameOf(1))).status).toBe('live');
    await expect(runNight(held.store, fleet.registryUrl, { only: 'com.example/none' })).rejects.toThrow(
      /lists no server/,
    );
  });
});
