import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { getReport, listReports } from '../../../src/store/reports/current-reports.js';
import { corpusPath, hasCorpus } from '../../support/corpus.js';
import { readCases, tempFile } from '../../support/files.js';
import { registryRow } from '../../support/mock-registry.js';
import { collect, registryFor, runNight, storedEvents } from '../../support/pipeline.js';
import { describeEachStore } from '../../support/stores.js';

const LATER = '2026-02-01T00:00:00Z';
const rowsOf = (...names) => names.map((name) => registryRow(`com.example/${name}`));
const lines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');

describeEachStore('syncing a source', (held) => {
  const sync = (registry, options = {}) => runNight(held.store, registry, { probe: false, ...options });
  const listed = async () => (await collect(listReports(held.store))).map(({ name }) => name.split('/')[1]);

  it('asks only for changes after the first sync, and follows updates and deletions', async () => {
    const registry = await registryFor({ rows: rowsOf('a', 'b', 'c'), pageSize: 2 });
    expect((await sync(registry.url)).sync).toEqual({ mode: 'full', listings: 3, badRows: 0, delisted: 0 });

    registry.rows[0] = registryRow('com.example/a', {
      version: '2.0.0',
      status: 'deprecated',
      updatedAt: LATER,
    });
    registry.rows[1] = registryRow('com.example/b', { status: 'deleted', updatedAt: LATER });
    const second = await sync(registry.url);

    expect(second).toMatchObject({ servers: 2, sync: { mode: 'incremental', listings: 1, delisted: 1 } });
    expect(registry.requests.at(-1).query.updated_since).toBe('2026-01-01T00:00:00.000Z');
    expect(await listed()).toEqual(['a', 'c']);
    expect((await getReport(held.store, 'com.example/a')).listing).toMatchObject({
      version: '2.0.0',
      status: 'deprecated',
    });
    expect((await getReport(held.store, 'com.example/b')).delistedAt).toBeDefined();
  });

  it('sees a latest version deleted, though it is no longer the latest', async () => {
    const version = (name, number, fields) =>
      registryRow(`com.example/${name}`, { version: number, isLatest: false, ...fields });
    const deleted = { status: 'deleted', updatedAt: LATER };
    const older = version('a', '1.0.0');
    const registry = await registryFor({
      rows: [older, version('a', '2.0.0', { isLatest: true }), ...rowsOf('b', 'ab'), version('ab', '0.9.0')],
    });
    await sync(registry.url);

    registry.rows = [
      version('a', '1.0.0', { isLatest: true }),
      version('a', '2.0.0', deleted),
      version('b', '1.0.0', deleted),
      ...rowsOf('ab'),
      version('ab', '0.9.0', deleted),
    ];
    expect((await sync(registry.url)).sync).toMatchObject({ mode: 'incremental', delisted: 1 });
    expect(await listed()).toEqual(['a', 'ab']);
    expect((await getReport(held.store, 'com.example/a')).listing.version).toBe('1.0.0');
  });

  it('delists nobody, and keeps its place, when a sync breaks off', async () => {
    const registry = await registryFor({ rows: rowsOf('a', 'b', 'c'), pageSize: 1 });
    await sync(registry.url);
    await held.store.db
      .updateTable('sources')
      .set({ full_sync_at: new Date(0) })
      .execute();
    registry.rows[0] = registryRow('com.example/a', { status: 'deleted', updatedAt: LATER });
    registry.fault = ({ query }) => (query.cursor ? { status: 400 } : undefined);

    const broken = await sync(registry.url);
    expect(broken.sync).toMatchObject({ delisted: 0, error: expect.stringContaining('400') });
    expect(await listed()).toEqual(['a', 'b', 'c']);

    registry.fault = undefined;
    expect((await sync(registry.url)).sync).toMatchObject({ mode: 'full', delisted: 1 });
  });

  it('delists what a file drops, and relists what comes back', async () => {
    const file = tempFile('rows.jsonl', lines(rowsOf('a', 'b')));
    await sync(file);
    writeFileSync(file, lines(rowsOf('a')));
    await sync(file);
    expect(await listed()).toEqual(['a']);

    writeFileSync(file, lines(rowsOf('a', 'b')));
    await sync(file);
    expect(await listed()).toEqual(['a', 'b']);
    expect((await storedEvents(held.store)).map(({ kind }) => kind)).toEqual(['delisted', 'relisted']);
  });

  it('reports a bad row, keeps the others, and does not take it for an absence', async () => {
    const file = tempFile('rows.jsonl', lines(rowsOf('a', 'b')));
    await sync(file);
    writeFileSync(file, `${lines(rowsOf('a'))}\n{"server": {"name": "com.exam\n${lines(rowsOf('c'))}`);
    const notices = [];

    const outcome = await sync(file, { onNotice: (notice) => notices.push(notice) });
    expect(outcome.sync).toMatchObject({ badRows: 1, delisted: 0 });
    expect(notices).toEqual([expect.stringContaining('line 2')]);
    expect(await listed()).toEqual(['a', 'b', 'c']);
  });

  it('keeps a server that another source still lists', async () => {
    const [one, other] = [
      tempFile('one.jsonl', lines(rowsOf('a', 'b'))),
      tempFile('other.jsonl', lines(rowsOf('b', 'c'))),
    ];
    await sync(one);
    await sync(other);
    writeFileSync(other, lines(rowsOf('d')));
    await sync(other);
    expect(await listed()).toEqual(['a', 'b', 'd']);
  });

  it('stores text that PostgreSQL would refuse, and gives it back whole', async () => {
    const description = 'nul \0 lone \uD800 quote " back \\ end';
    await sync(tempFile('rows.jsonl', lines([registryRow('com.example/odd', { description })])));
    expect((await getReport(held.store, 'com.example/odd')).listing.description).toBe(description);
    expect(await getReport(held.store, 'com.example/\0')).toBeNull();
  });

  it('gives each registry case its status, with no request made', async () => {
    const rows = readCases('registry').flatMap(({ entry }) => entry.servers ?? entry);
    await sync(tempFile('rows.json', rows));
    const reports = await collect(listReports(held.store));
    expect(reports.map(({ name, reason, score, remotes }) => [name, reason, score, remotes.length])).toEqual([
      ['com.example/atlas', 'skipped', null, 1],
      ['com.example/brochure', 'no_endpoint', null, 0],
      ['com.example/desk', 'templated_url', null, 1],
      ['com.example/ferry', 'skipped', null, 1],
      ['com.example/twin', 'skipped', null, 2],
    ]);
  });

  it.skipIf(!hasCorpus)('stores the 1,108 servers of the real registry', async () => {
    const outcome = await sync(corpusPath('registry.jsonl'));
    expect(outcome).toMatchObject({
      servers: 1108,
      statuses: { not_probed: 1108 },
      funnel: { hasRemote: 486 },
    });
    expect(await listed()).toHaveLength(1108);
  });
});
