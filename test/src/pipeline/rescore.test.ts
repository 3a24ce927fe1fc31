import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { toolDigest } from '../../../scoring/digest.js';
import { METHOD } from '../../../scoring/index.js';
import { rescore } from '../../../src/pipeline/rescore/rescore.js';
import { listCorrections } from '../../../src/store/queries/index.js';
import { getReport } from '../../../src/store/reports/current-reports.js';
import { runCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { registryRow } from '../../support/mock-registry.js';
import { DEFAULT_TOOLS } from '../../support/mock-server.js';
import { countRows, fleetFor, runNight } from '../../support/pipeline.js';
import { describeEachStore, hasPostgres, useStore } from '../../support/stores.js';

const SHELL = {
  name: 'maintenance',
  description: 'Runs a shell command on the host.',
  inputSchema: { type: 'object', properties: { command: { type: 'string' } } },
};

/** Two nights of two servers, the first of which has a shell tool from the night `since` on. */
async function twoNights(store, since = 1) {
  const fleet = await fleetFor({ count: 2, hosts: 1 });
  for (const night of [1, 2]) {
    fleet.server = (index) => ({
      tools: index === 0 && night >= since ? [...DEFAULT_TOOLS, SHELL] : DEFAULT_TOOLS,
    });
    await runNight(store, fleet.registryUrl);
  }
  fleet.resetCounts();
  const name = fleet.nameOf(0);
  const overrides = [
    { server: name, toolDigest: toolDigest(SHELL), label: 'exec', value: false, reason: 'A fixed list.' },
  ];
  return { fleet, name, overrides };
}

describeEachStore('rescoring', (held) => {
  it('reports what would change, and writes only when told to', async () => {
    const { store } = held;
    const { fleet, name, overrides } = await twoNights(store);
    const before = await getReport(store, name);
    expect(await rescore(store)).toMatchObject({ examined: 2, changed: 0, restamped: 0, applied: false });

    const preview = await rescore(store, { overrides });
    expect(preview).toMatchObject({ changed: 1, applied: false, accusations: { gained: 0, lost: 1 } });
    expect(preview.accusations.labels).toEqual([
      { server: name, tool: 'maintenance', label: 'exec', change: 'lost' },
    ]);
    expect(await getReport(store, name)).toEqual(before);

    expect(await rescore(store, { overrides, apply: true })).toEqual({ ...preview, applied: true });
    const after = await getReport(store, name);
    expect(after.capabilities).not.toContain('exec');
    expect(await countRows(store, 'reports')).toBe(5);
    expect((await listCorrections(store)).items).toMatchObject([
      {
        reason: 'A fixed list.',
        before: { score: before.score, risk: 'high' },
        after: { score: after.score, method: METHOD },
      },
    ]);
    expect(fleet.totalRequests).toBe(0);

    expect(await rescore(store, { apply: true, history: true })).toMatchObject({
      examined: 4,
      changedReports: 1,
    });
    await runNight(store, fleet.registryUrl);
    expect(await countRows(store, 'corrections')).toBe(2);
  });

  it('names the overrides that fit no tool', async () => {
    const { overrides } = await twoNights(held.store);
    const unusedOverrides = [
      { ...overrides[0], server: 'test.fleet/mistyped' },
      { ...overrides[0], toolDigest: toolDigest({ ...SHELL, title: 'Older' }) },
    ];
    const outcome = await rescore(held.store, { overrides: [...unusedOverrides, ...overrides] });
    expect(outcome).toMatchObject({ changed: 1, unusedOverrides });
  });

  it('stamps a new version on a report that it leaves as it was, with no correction', async () => {
    const { store } = held;
    const { name } = await twoNights(store);
    await store.db.updateTable('reports').set({ method: '0.9.0' }).execute();
    expect(await rescore(store, { apply: true })).toMatchObject({ changed: 0, restamped: 2 });
    expect((await getReport(store, name)).method).toBe(METHOD);
    expect(await countRows(store, 'corrections')).toBe(0);
  });
});

describe('an interrupted rescoring', () => {
  const held = useStore();

  it('is finished by the same call, with one correction a report', async () => {
    const { store } = held;
    const rows = Array.from({ length: 250 }, (_, index) => registryRow(`com.example/s${index}`));
    await runNight(store, tempFile('rows.json', rows));
    // As an older method would have left them.
    await sql`insert into blobs select digest || '-older', replace(body, '"risk":"unknown"', '"risk":"low"')
      from blobs where digest in (select digest from reports)`.execute(store.db);
    await sql`update reports set method = '0.9.0', digest = digest || '-older'`.execute(store.db);

    const interruption = new AbortController();
    const options = { apply: true, signal: interruption.signal, onProgress: () => interruption.abort() };
    await expect(rescore(store, options)).rejects.toThrow();
    const done = await countRows(store, 'corrections');
    expect(await rescore(store, { apply: true })).toMatchObject({ changed: 250 - done });
    expect([done < 250, await countRows(store, 'corrections')]).toEqual([true, 250]);
    expect((await listCorrections(store, { limit: 1 })).items).toMatchObject([
      {
        reason: `The method changed from 0.9.0 to ${METHOD}.`,
        before: { risk: 'low' },
        after: { risk: 'unknown' },
      },
    ]);
  });
});

describe.skipIf(!hasPostgres)('the commands', () => {
  const held = useStore('postgres');

  it('rescore asks before it applies, and history shows the past with its corrections', async () => {
    const { name, overrides } = await twoNights(held.store, 2);
    const apply = [
      'rescore',
      '--apply',
      '--overrides',
      tempFile('overrides.json', overrides),
      '--json',
      ...held.flags,
    ];

    expect(await runCli(apply)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('--yes'),
    });
    expect((await runCli(apply, { stdin: 'n\n' })).json()).toMatchObject({ changed: 1, applied: false });
    const confirmed = await runCli(apply, { stdin: 'y\n' });
    expect(confirmed.json()).toMatchObject({ changed: 1, applied: true });
    expect(confirmed.stderr).toMatch(/lost +exec +\S+ +maintenance/);

    const mistyped = tempFile('mistyped.json', [...overrides, { ...overrides[0], server: 'test.fleet/x' }]);
    const { stderr } = await runCli(['rescore', '--apply', '--overrides', mistyped, ...held.flags], {
      stdin: 'n\n',
    });
    expect(stderr).toMatch(
      /No tool fits 1 override.*test\.fleet\/x.*Replace the stored overrides\?.*Nothing was written/s,
    );

    const { stdout } = await runCli(['history', name, ...held.flags]);
    expect(stdout).toContain('not assessed: there is no earlier');
    expect(stdout).toMatch(/escalation change at http.*\n {2}tool maintenance/);
    expect(stdout).toMatch(/the report of \d{4}.*\n.*risk high to \w+, method [\d.]+\n/);
    expect(stdout).toContain('maintenance lost the label exec');
    expect((await runCli(['history', 'com.example/none', ...held.flags])).code).toBe(2);
  });
});
