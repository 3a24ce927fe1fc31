import { hash } from 'node:crypto';
import fs, { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { databaseFolder } from '../../../src/store/embedded/data-folder.js';
import { archiveDatabase, writeEmptyDatabase } from '../../../src/store/embedded/empty-database.js';
import { tryLockFolder } from '../../../src/store/embedded/folder-lock.js';
import { openStore } from '../../../src/store/open-store.js';
import { getReport } from '../../../src/store/reports/current-reports.js';
import { runCli, spawnCli } from '../../support/cli.js';
import { tempDir, tempFile } from '../../support/files.js';
import { registryRow } from '../../support/mock-registry.js';
import { runNight } from '../../support/pipeline.js';
import { storePlace } from '../../support/stores.js';
import { until } from '../../support/time.js';

const registryFile = () => tempFile('rows.json', [registryRow('com.example/atlas')]);

describe("the folder's lock", () => {
  it.each([
    ['a short path', 'data'],
    ['a path too long for a socket', 'deep/'.repeat(40)],
  ])('goes to at most one of many contenders, in %s', async (_title, path) => {
    const folder = join(tempDir(), path);
    mkdirSync(folder, { recursive: true });
    const contend = () => tryLockFolder(folder, (client) => client.destroy());
    const letGo = (attempt) => (attempt.release ?? (() => attempt.owner?.destroy()))();

    const attempts = await Promise.all(Array.from({ length: 8 }, contend));
    expect(attempts.filter(({ kind }) => kind === 'held').length).toBeLessThanOrEqual(1);
    attempts.forEach(letGo);

    const [first, second] = [await contend(), await contend()];
    expect([first.kind, second.kind]).toEqual(['held', 'taken']);
    [first, second].forEach(letGo);
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe('the embedded store', () => {
  it('starts from the archive of an empty database, which unpacks to the same files', async () => {
    const [archive, copy] = [join(tempDir(), 'empty.tar.gz'), join(tempDir(), 'db')];
    const original = databaseFolder(inject('emptyStore'));
    archiveDatabase(original, archive);
    await writeEmptyDatabase(copy, archive);

    const contents = (folder) =>
      readdirSync(folder, { recursive: true })
        .sort()
        .map((name) => join(folder, name))
        .map((path) => (statSync(path).isFile() ? hash('sha1', readFileSync(path)) : 'folder'));
    expect(readdirSync(copy, { recursive: true }).sort()).toEqual(
      readdirSync(original, { recursive: true }).sort(),
    );
    expect(contents(copy)).toEqual(contents(original));
  });

  it('has one writer, answers readers beside it, and frees itself when the writer is killed', async () => {
    const place = await storePlace('embedded');
    const registry = registryFile();
    expect((await runCli(['run', '--registry', registry, ...place.flags])).code).toBe(0);
    const serve = spawnCli(['serve', '--port', '0', ...place.flags]);
    onTestFinished(() => serve.child.kill('SIGKILL'));
    await until(() => /http:\/\//.test(serve.stdout() + serve.stderr()));

    const refused = await runCli(['run', '--registry', registry, ...place.flags]);
    expect(refused.code).toBe(2);
    expect(refused.stderr).toContain(`is in use by process ${serve.child.pid}`);
    expect((await runCli(['list', '--json', ...place.flags])).jsonLines()).toHaveLength(1);

    const reader = await openStore({ ...place.options, access: 'read' });
    await expect(reader.db.deleteFrom('events').execute()).rejects.toThrow(/read-only/);
    serve.child.kill('SIGKILL');
    await serve.done;
    expect((await getReport(reader, 'com.example/atlas')).reason).toBe('no_endpoint');

    // A writer waits for a reader to let go.
    const opening = openStore(place.options);
    await reader.close();
    const writer = await opening;
    expect((await runNight(writer, registry)).runId).toBe(2);
    await writer.close();
  });

  it('refuses a folder from a newer release without touching it', async () => {
    const { options } = await storePlace('embedded');
    writeFileSync(
      join(options.dataDir, 'store.json'),
      JSON.stringify({ engine: 'pglite-0.6', schema: 9999 }),
    );
    const snapshot = () =>
      readdirSync(options.dataDir, { recursive: true }).map((name) => [
        name,
        statSync(join(options.dataDir, name)).mtimeMs,
      ]);
    const before = snapshot();

    await expect(openStore(options)).rejects.toThrow(/newer release/);
    expect(snapshot()).toEqual(before);
  });

  it('names a full disk, which PGlite does not', async () => {
    const dataDir = tempDir();
    mkdirSync(databaseFolder(dataDir));
    writeFileSync(join(databaseFolder(dataDir), 'PG_VERSION'), 'a database that cannot start');
    const statfs = vi.spyOn(fs.promises, 'statfs').mockResolvedValue({ bavail: 0, bsize: 4096 });
    syncBuiltinESMExports();
    onTestFinished(() => {
      statfs.mockRestore();
      syncBuiltinESMExports();
    });
    expect(await runCli(['list', '--data-dir', dataDir])).toMatchObject({
      code: 2,
      stderr: `assay: cannot open the store in ${dataDir}: the disk is full\n`,
    });
  });

  it('names the cause when the folder is a file, and leaves the file alone', async () => {
    const dataDir = tempFile('notes.txt', 'mine');
    await expect(openStore({ dataDir })).rejects.toThrow(/it is a file, not a folder/);
    expect(readFileSync(dataDir, 'utf8')).toBe('mine');
  });
});
