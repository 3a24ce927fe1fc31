import { expect, it } from 'vitest';
import { rescore } from '../../../src/pipeline/rescore/rescore.js';
import { listReports } from '../../../src/store/reports/current-reports.js';
import { HOSTILE_SERVERS } from '../../support/hostile-servers.js';
import { registryRow } from '../../support/mock-registry.js';
import { mockServer } from '../../support/mock-server.js';
import { collect, fleetFor, registryFor, runNight } from '../../support/pipeline.js';
import { useStore } from '../../support/stores.js';
import { codesOf } from '../probes/probing.js';

/** The bomb alone would swell to 2,000 MB. */
const MAX_GROWTH_MB = 600;

const held = useStore();
const peakMb = () => process.resourceUsage().maxRSS / 1024;

it('every hostile server gets its finding, and costs the run and its neighbour nothing', async () => {
  const kinds = Object.entries(HOSTILE_SERVERS);
  const servers = [...kinds.map(([, [options]]) => options), {}];
  const fleet = await fleetFor({ count: servers.length, server: (index) => servers[index] });

  const before = peakMb();
  const outcome = await runNight(held.store, fleet.registryUrl, { timeoutMs: 5000 });
  expect(peakMb() - before).toBeLessThan(MAX_GROWTH_MB);
  expect(outcome).toMatchObject({ state: 'published', servers: servers.length, ourFaults: 0 });

  const reports = await collect(listReports(held.store));
  const reportOf = (index) => reports.find(({ name }) => name === fleet.nameOf(index));
  for (const [index, [kind, [, code]]] of kinds.entries())
    expect(codesOf(reportOf(index)), kind).toContain(code);
  expect(reportOf(kinds.length)).toMatchObject({ status: 'live', band: 'strong', findings: [] });
  expect(await rescore(held.store)).toMatchObject({ examined: servers.length, changed: 0, errors: 0 });
});

it('a listed name that leads to a private address gets a finding, and is not dialled', async () => {
  const inner = await mockServer();
  const rows = [registryRow('test.example/inner', { url: `http://inner.test:${inner.port}/mcp` })];
  const resolver = async () => [{ address: '127.0.0.1', family: 4 }];
  const outcome = await runNight(held.store, (await registryFor({ rows })).url, {
    allowPrivate: false,
    resolver,
  });

  expect(outcome).toMatchObject({ state: 'published', statuses: { not_probed: 1 }, ourFaults: 0 });
  expect((await collect(listReports(held.store))).flatMap(codesOf)).toContain('private_address');
  expect(inner.requests).toEqual([]);
});
