import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { EXAMPLE_PACKAGES } from '../../../examples/packages/index.js';
import { judge } from '../../../scoring/index.js';
import { suspectedRegistryFault } from '../../../src/pipeline/outage.js';
import { OptOuts } from '../../../src/pipeline/planning/opt-outs.js';
import { rescore } from '../../../src/pipeline/rescore/rescore.js';
import { openStore } from '../../../src/store/open-store.js';
import { lookUpServers } from '../../../src/store/queries/lookup.js';
import { listRegistryRows } from '../../../src/store/queries/registry-rows.js';
import { getStats } from '../../../src/store/queries/stats.js';
import { getReplayBundle, getReport } from '../../../src/store/reports/current-reports.js';
import { runCli } from '../../support/cli.js';
import { registryRow } from '../../support/mock-registry.js';
import { npmRegistry } from '../../support/npm-registry.js';
import { listedPackage } from '../../support/observations.js';
import { countRows, fleetFor, registryFor, runNight } from '../../support/pipeline.js';
import { hasSandbox } from '../../support/sandbox.js';
import { hasPostgres, QUICKEST_KIND, storePlace, useStore } from '../../support/stores.js';
import { logOf, workerFor } from '../../support/workers.js';

const DAY_MS = 86_400_000;
const [slugs, , greetings] = EXAMPLE_PACKAGES.map(({ npm }) => npm);

const entryOf = ({ name, version = '1.0.0' }) => ({
  registryType: 'npm',
  identifier: name,
  version,
  transport: { type: 'stdio' },
});
const rowOf = (name, packages, fields = {}) =>
  registryRow(`com.example/${name}`, { packages: packages.map(entryOf), ...fields });
const scratch = () => mkdtempSync(join(inject('scratchFolder'), 'packages-'));

/** A registry of `rows` and an npm registry of `packages`, with a night that looks at packages and one that does not. */
async function census(store, rows, packages) {
  const [registry, npm] = [
    await registryFor({ rows, ignores: ['updated_since'] }),
    await npmRegistry(packages),
  ];
  const options = { npmRegistry: npm.url, cacheDir: scratch(), watchMs: 0 };
  const plainNight = (extra = {}) =>
    runNight(store, registry.url, { env: { PATH: process.env.PATH }, ...extra });
  return {
    registry,
    npm,
    plainNight,
    night: ({ packages = {}, ...extra } = {}) =>
      plainNight({ packages: { ...options, ...packages }, ...extra }),
    report: (name) => getReport(store, `com.example/${name}`),
    downloads: () => npm.requests.filter(({ path }) => path.endsWith('.tgz')).length,
  };
}

function skipDays(days) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + days * DAY_MS, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

async function eventsIn({ db }) {
  const rows = await db.selectFrom('events').select(['kind', 'alert', 'detail']).orderBy('id').execute();
  return rows.map(({ detail, ...event }) => ({ ...event, ...JSON.parse(detail) }));
}

describe('packages that are never started', () => {
  const held = useStore(QUICKEST_KIND);

  it('fetches none without being asked, with --no-probe, or when they opted out', async () => {
    const rows = [rowOf('slugs', [slugs]), rowOf('greetings', [greetings])];
    const { night, plainNight, npm, report } = await census(held.store, rows, [slugs, greetings]);
    expect((await plainNight()).notProbed).toEqual({ package_only: 2 });
    expect((await night({ probe: false })).packages).toBeUndefined();
    const outcome = await night({ optOuts: ['com.example/slugs', 'npm:@example/greetings'] });
    expect(outcome).toMatchObject({ notProbed: { opted_out: 2 }, packages: { listed: 2, looked: 0 } });
    expect(await report('slugs')).toMatchObject({ url: null, remotes: [] });
    expect(npm.requests).toEqual([]);
  });

  it('samples package-only listings beside remotes', async () => {
    const fleet = await fleetFor({ count: 4, hosts: 1 });
    const { night } = await census(
      held.store,
      [...[0, 1, 2, 3].map(fleet.rowOf), rowOf('gone', [{ name: 'gone' }])],
      [],
    );
    expect(await night({ limit: 2 })).toMatchObject({ statuses: { live: 1, unreachable: 1 } });
  });

  it('blames our registry when most installs fail, and holds no run for it', async () => {
    const rows = Array.from({ length: 10 }, (_, index) =>
      rowOf(`gone-${index}`, [{ name: `gone-${index}` }]),
    );
    const { night, report } = await census(held.store, rows, []);
    const notices = [];
    const outcome = await night({ onNotice: (line) => notices.push(line) });
    expect(outcome).toMatchObject({ state: 'published', ourFaults: 10, statuses: { unreachable: 0 } });
    expect(notices.join()).toContain('10 of 10 npm packages could not be installed');
    expect(notices.join()).not.toContain('nothing at all answered');
    expect(await report('gone-0')).toMatchObject({ score: null, reason: 'package_not_started' });

    expect(await night({ hold: false })).toMatchObject({ ourFaults: 0, statuses: { unreachable: 10 } });
    expect((await eventsIn(held.store)).filter(({ alert }) => alert)).toEqual([]);
  });

  it('keeps the malware cap until a night with advisories clears it', async () => {
    const fleet = await fleetFor({ count: 1 });
    const rows = [rowOf('both', [slugs], { url: fleet.urlOf(0) })];
    fleet.server = () => ({
      tools: [{ name: 'list_parks', description: 'Lists the parks.', inputSchema: { type: 'object' } }],
    });
    const { night, plainNight, report, downloads } = await census(held.store, rows, [slugs]);
    const advisories = join(scratch(), 'osv.json');
    const affected = [{ package: { ecosystem: 'npm', name: slugs.name }, versions: ['1.0.0'] }];
    writeFileSync(advisories, JSON.stringify([{ id: 'MAL-2026-1', affected }]));
    const capped = { status: 'live', risk: 'high', stale: false, caps: [{ id: 'known_malware' }] };

    await night({ packages: { advisories } });
    expect(await report('both')).toMatchObject(capped);
    const offered = async (risk) =>
      (await listRegistryRows(held.store, { filter: { risk }, since: new Date() }, { limit: 5 })).items;
    expect(await offered(['low'])).toEqual([]);
    const [{ servers }] = await lookUpServers(held.store, [{ by: 'url', value: fleet.urlOf(0) }]);
    expect(servers).toMatchObject([{ risk: 'high' }]);
    await night();
    expect(await report('both')).toMatchObject(capped);
    skipDays(30);
    await plainNight();
    expect(await report('both')).toMatchObject(capped);
    expect(downloads()).toBe(0);

    writeFileSync(
      advisories,
      JSON.stringify([{ id: 'MAL-2026-1', affected: [{ ...affected[0], versions: ['0.1.0'] }] }]),
    );
    await night({ packages: { advisories } });
    expect((await report('both')).caps).toEqual([]);
    expect(await offered(['low'])).toHaveLength(1);
  });

  it('probes every remote before any package, and resumes without asking them again', async () => {
    const fleet = await fleetFor({ count: 2 });
    const stopping = new AbortController();
    let [requests, requestsAtDownload] = [0, 0];
    fleet.onRequest = () => requests++;
    const beforeDownload = async () => {
      requestsAtDownload ||= requests;
      stopping.abort();
    };
    const rows = [rowOf('both', [slugs], { url: fleet.urlOf(0) }), fleet.rowOf(1)];
    const { night, report } = await census(held.store, rows, [{ ...slugs, beforeDownload }]);
    await expect(night({ signal: stopping.signal })).rejects.toThrow();
    expect(await night()).toMatchObject({ resumed: true, ourFaults: 0, packages: { looked: 1 } });
    expect(requests).toBe(requestsAtDownload);
    expect(await report('both')).toMatchObject({
      remotes: [{ status: 'live' }],
      packages: [{ type: 'npm' }],
    });
  });
});

describe.skipIf(!hasSandbox)('packages from night to night', () => {
  const held = useStore(QUICKEST_KIND);

  it('starts a package again only after a change or seven days, and logs what is new', async () => {
    const { store } = held;
    const { night, registry, npm, report, downloads } = await census(
      store,
      [rowOf('slugs', [slugs])],
      [slugs],
    );
    const checkedAt = async () => (await report('slugs')).package.checkedAt;
    const counts = { listed: 1, looked: 1, started: 1, outcomes: { started: 1, exited: 0 } };
    expect(await night()).toMatchObject({ packages: counts, funnel: { hasRemote: 0, hasEndpoint: 1 } });
    expect(await getStats(store)).toMatchObject({
      packages: counts,
      funnel: { hasRemote: 0, hasEndpoint: 1, probed: 1, toolsListed: 1 },
    });
    const first = await checkedAt();
    await night();
    expect([await checkedAt(), downloads()]).toEqual([first, 1]);

    const blobs = await countRows(store, 'blobs');
    skipDays(7);
    await night();
    expect(await checkedAt()).not.toBe(first);
    expect(await countRows(store, 'blobs')).toBe(blobs);
    const { observation } = await getReplayBundle(store, 'com.example/slugs');
    expect(judge(observation)).toEqual(await report('slugs'));
    expect(await rescore(store, { history: true })).toMatchObject({ examined: 3, changed: 0 });

    const main = slugs.files['main.mjs'].replace('get_slug', 'run_shell_command');
    const next = { ...slugs, version: '1.1.0', scripts: { postinstall: 'node setup.js' } };
    npm.publish({ ...next, files: { ...slugs.files, 'main.mjs': main } });
    registry.rows = [rowOf('slugs', [next], { version: '1.1.0' })];
    await night();
    expect(await eventsIn(store)).toMatchObject([
      { kind: 'tools_changed', url: null, package: 'npm:@example/slugs' },
      { kind: 'package_changed', versionBefore: '1.0.0', version: '1.1.0', alert: 'escalation' },
    ]);

    const { score } = await report('slugs');
    registry.rows = [rowOf('slugs', [slugs], { version: '1.2.0' })];
    expect((await night({ env: { PATH: scratch() } })).packages.outcomes.no_sandbox).toBe(1);
    expect(await report('slugs')).toMatchObject({ status: 'live', stale: true, score });
    await npm.close();
    expect(await night()).toMatchObject({ state: 'published', ourFaults: 1 });
    expect(await report('slugs')).toMatchObject({ status: 'live', stale: true, score });
  });

  it('alerts once when a remote dies beside a live package, also after a throttled night', async () => {
    const fleet = await fleetFor({ count: 1 });
    const { night, report } = await census(
      held.store,
      [rowOf('both', [slugs], { url: fleet.urlOf(0) })],
      [slugs],
    );
    for (const behaviour of ['live', 'throttled', 'not_mcp', 'not_mcp', 'live']) {
      fleet.server = () => ({ behaviour });
      await night();
      expect((await report('both')).status).toBe('live');
    }
    expect(await eventsIn(held.store)).toMatchObject([
      { kind: 'status_changed', before: 'live', after: 'not_mcp', remotesOnly: true, alert: 'outage' },
      { kind: 'status_changed', before: 'not_mcp', after: 'live', remotesOnly: true, alert: null },
    ]);
  });

  it('keeps results for seven days of runs without packages, and a decoy read for good', async () => {
    const fleet = await fleetFor({ count: 1 });
    const rows = [rowOf('slugs', [slugs]), rowOf('both', [slugs, greetings], { url: fleet.urlOf(0) })];
    const { night, plainNight, report } = await census(held.store, rows, [slugs, greetings]);
    await night();
    const { score, packages } = await report('slugs');
    await plainNight({ probe: false });
    expect(await report('slugs')).toMatchObject({ score, stale: false });
    expect((await report('both')).packages).toHaveLength(2);

    expect(await plainNight()).toMatchObject({ ourFaults: 0 });
    expect(await report('slugs')).toMatchObject({ status: 'live', score, packages, stale: true });
    expect((await report('both')).packages.map(({ toolCount }) => toolCount)).toEqual([1, 1]);

    skipDays(8);
    await plainNight();
    expect(await report('slugs')).toMatchObject({ status: 'live', score: null, stale: true });
    expect(await report('both')).toMatchObject({
      stale: false,
      score: 49,
      caps: [{ id: 'decoy_read' }],
      packages: [{ identifier: greetings.name, score: null, toolCount: null }],
    });
    expect(await eventsIn(held.store)).toEqual([]);
  });
});

describe.skipIf(!hasSandbox || !hasPostgres)('packages on workers', () => {
  it('gives packages only to a worker that was allowed them, and exports what it found', async () => {
    const { options, flags } = await storePlace('postgres');
    const store = await openStore(options);
    onTestFinished(() => store.close());
    const { night, report } = await census(store, [rowOf('slugs', [slugs])], [slugs]);
    const plain = await workerFor(flags);
    const allowed = await workerFor([...flags, '--packages', '--cache-dir', scratch()]);
    expect((await night({ workers: true })).packages.started).toBe(1);
    expect([plain, allowed].map((worker) => logOf(worker, 'package job taken').length)).toEqual([0, 1]);

    const restored = await storePlace('postgres');
    await runCli(['import', '-', ...restored.flags], { stdin: (await runCli(['export', ...flags])).stdout });
    const shown = await runCli(['show', 'com.example/slugs', '--json', ...restored.flags]);
    expect(shown.json()).toEqual(await report('slugs'));
  });
});

it.each([
  [{ listed: 100, failed: 20, failedAndInstalledBefore: 2 }, false],
  [{ listed: 5, failed: 5, failedAndInstalledBefore: 0 }, false],
  [{ listed: 20, failed: 10, failedAndInstalledBefore: 0 }, true],
  [{ listed: 4, failed: 3, failedAndInstalledBefore: 3 }, true],
  [{ listed: 100, failed: 36, failedAndInstalledBefore: 16 }, true],
])('suspects our registry of %j: %s', (health, suspected) => {
  expect(suspectedRegistryFault('npm', health) !== undefined).toBe(suspected);
});

it.each([
  ['npm:@Example/parks', 'npm', '@example/parks', true],
  ['npm:@example/parks', 'pypi', '@example/parks', false],
  ['pypi:city_parks', 'pypi', 'City.Parks', true],
  ['oci:images.example.com/parks', 'oci', 'images.example.com/parks:1.0', true],
  ['example.com', 'oci', 'images.example.com/parks:1.0', true],
  ['example.com', 'mcpb', 'https://files.example.com/parks.mcpb', true],
  ['example.com', 'npm', 'example.com', false],
])('the opt-out %s covers the %s package %s: %s', (entry, registryType, identifier, covered) => {
  expect(new OptOuts([entry]).hasPackage(listedPackage({ registryType, identifier }))).toBe(covered);
});

it.each([
  [['run', '--registry', 'none.json', '--advisories', 'osv'], 'give --packages too'],
  [['worker', '--package-concurrency', '2'], 'give --packages too'],
])('refuses %j', async (args, message) => {
  expect(await runCli(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
