import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { cachedFolder } from './cached-folder.js';
import { compileProduct } from './compiled-product.js';
import { postgresPrograms, startPostgres } from './postgres.js';

export default async function setUp(project) {
  if (process.env.ASSAY_REQUIRE_ALL && !postgresPrograms()) throw new Error('PostgreSQL is not installed');
  await compileProduct();
  project.onTestsRerun(compileProduct);
  const [emptyStore, postgres] = await Promise.all([
    cachedFolder(`empty-store-${manifest.dependencies['@electric-sql/pglite']}`, async (folder) => {
      const { createDatabase } = await import('../../src/store/embedded/data-folder.js');
      await createDatabase(folder, folder);
    }),
    postgresPrograms() && startPostgres(['max_connections=200']),
  ]);
  const scratchFolder = mkdtempSync(join(tmpdir(), 'assay-'));
  project.provide('scratchFolder', scratchFolder);
  project.provide('emptyStore', emptyStore);
  project.provide('postgresUrl', postgres?.url);
  return async () => {
    await postgres?.close();
    rmSync(scratchFolder, { recursive: true, force: true, maxRetries: 3 });
  };
}
