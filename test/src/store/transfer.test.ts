import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { beforeAll, describe, expect, it } from 'vitest';
import { searchServers } from '../../../src/store/queries/index.js';
import { getReplayBundle, listReports } from '../../../src/store/reports/current-reports.js';
import { exportStore } from '../../../src/store/transfer/export-store.js';
import { TABLE_NAMES } from '../../../src/store/transfer/format.js';
import { importStore } from '../../../src/store/transfer/import-store.js';
import { runCli } from '../../support/cli.js';
import { tempDir, tempFile } from '../../support/files.js';
import { startFleet } from '../../support/fleet.js';
import { registryRow } from '../../support/mock-registry.js';
import { DEFAULT_TOOLS } from '../../support/mock-server.js';
import { collect, countRows, runNight } from '../../support/pipeline.js';
import { describeEachStore, storePlace, useStore } from '../../support/stores.js';

const ODD_TOOL = { name: 'odd', description: 'nul \0, lone \uD800, line\u2028break' };

const exported = async (store) => (await collect(exportStore(store))).join('');
const inPieces = async function* (text) {
  for (let start = 0; start < text.length; start += 1000) yield text.slice(start, start + 1000);
};

describe('export and import', () => {
  const source = useStore('embedded', { keep: true });
  let text = '';

  beforeAll(async () => {
    const fleet = await startFleet({ count: 3, hosts: 1 });
    await runNight(source.store, fleet.registryUrl, { overrides: [] });
    fleet.server = (index) => ({ tools: [...DEFAULT_TOOLS, ODD_TOOL], behaviour: index ? 'live' : 'gated' });
    await runNight(source.store, fleet.registryUrl);
    await fleet.close();
    text = await exported(source.store);
  });

  it('cover every table that holds data', async () => {
    const { rows } = await sql`select tablename from pg_tables where schemaname = current_schema`.execute(
      source.store.db,
    );
    const left = rows.map(({ tablename }) => tablename).filter((name) => !TABLE_NAMES.includes(name));
    expect(left.sort()).toEqual([
      'kysely_migration',
      'kysely_migration_lock',
      'search_entries',
      'search_queue',
      'search_sources',
    ]);
  });

  it('work as commands, beside the process that holds the store, on a file as Windows saves it', async () => {
    const file = join(tempDir(), 'backup.jsonl');
    expect((await runCli(['export', file, ...source.flags])).code).toBe(0);
    expect(readFileSync(file, 'utf8')).toBe(text);

    const { flags } = await storePlace();
    const stdin = Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n\r\n')}`, 'utf16le');
    expect((await runCli(['import', '-', '--json', ...flags], { stdin })).json()).toMatchObject({
      servers: 3,
    });
    expect((await runCli(['list', '--json', ...flags])).jsonLines()).toEqual(
      await collect(listReports(source.store)),
    );
    expect((await runCli(['runs', ...flags])).stdout).toMatch(/^ +2 .* published +3 +2 +0 /m);
  });

  describeEachStore('into an empty store', (target) => {
    it('carry everything over, and runs go on from there', async () => {
      await importStore(target.store, inPieces(text));
      expect(await exported(target.store)).toBe(text);
      const name = 'test.fleet/server-1';
      expect(await getReplayBundle(target.store, name)).toEqual(await getReplayBundle(source.store, name));

      const found = await searchServers(target.store, { q: 'odd' });
      expect(found.items.map(({ matchedTools }) => matchedTools[0].name)).toEqual(['odd', 'odd']);

      const more = await runNight(target.store, tempFile('rows.json', [registryRow('com.example/new')]));
      expect([more.runId, await countRows(target.store, 'servers')]).toEqual([3, 4]);
      await expect(importStore(target.store, inPieces(text))).rejects.toThrow(/already holds servers/);
    });

    it("migrate an older schema's rows", async () => {
      await importStore(target.store, inPieces(text.replace(/"schema":\d+/, '"schema":1')));
      expect(await collect(listReports(target.store))).toEqual(await collect(listReports(source.store)));
      expect((await searchServers(target.store, { q: 'fleet' })).items).toHaveLength(3);
    });

    it.each([
      ['cut at a line', () => text.slice(0, text.lastIndexOf('{"end"')), /cut short/],
      ['cut in a line', () => text.slice(0, text.length / 2), /line \d+.*cut short/],
      ['lacking a row', () => text.replace(/^\{"table":"events".*\n/m, ''), /but was written with/],
      [
        'with a row twice',
        () => text.replace(/^\{"table":"servers".*\n/m, '$&$&'),
        /from line 3: duplicate key/,
      ],
      [
        'naming another table',
        () => text.replace('"table":"sources"', '"table":"pg_class"'),
        /no table named/,
      ],
      ['from a newer release', () => text.replace(/"schema":\d+/, '"schema":9999'), /newer release/],
      ['of another kind', () => '{"servers": []}', /was not written by/],
    ])('refuse a file %s, and keep none of it', async (_title, spoil, cause) => {
      await expect(importStore(target.store, inPieces(spoil()))).rejects.toThrow(cause);
      expect(await countRows(target.store, 'servers')).toBe(0);
    });
  });
});
