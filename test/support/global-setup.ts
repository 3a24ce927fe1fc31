import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { cachedFolder } from './cached-folder.js';
import { compileProduct } from './compiled-product.js';
import { postgresPrograms, runSql, startPostgres } from './postgres.js';

/** With a database named `migrated`, which is copied for the tests that begin with an open store. */
async function startSharedPostgres() {
  const postgres = await startPostgres(['max_connections=200']);
  try {
    await runSql(postgres.url, 'create database migrated');
    const { openStore } = await import('../../src/store/open-store.js');
    const store = await openStore({ databaseUrl: postgres.url.replace(/postgres$/, 'migrated') });
    await store.close();
  } catch (error) {
    await postgres.close();
    throw error;
  }
  return postgres;
}

export default async function setUp(project) {
  if (process.env.ASSAY_REQUIRE_ALL && !postgresPrograms()) throw new Error('PostgreSQL is not installed');
  await compileProduct();
  project.onTestsRerun(compileProduct);
  const [emptyStore, postgres] = await Promise.all([
    cachedFolder(`empty-store-${manifest.dependencies['@electric-sql/pglite']}`, async (folder) => {
      const { createDatabase } = await import('../../src/store/embedded/data-folder.js');
      await createDatabase(folder, folder);
    }),
    postgresPrograms() && startSharedPostgres(),
  ]);
  const scratchFolder = mkdtempSync(join(tmpdir(), 'assay-'));
  project.provide('scratchFolder', scratchFolder);
  project.provide('emptyStore', emptyStore);
  project.provide('postgresUrl', postgres?.url);
  return async () => {
    // Nothing here may block: Vitest is stopping its last worker meanwhile, against a time limit.
    await Promise.all([
      postgres?.close(),
      rm(scratchFolder, { recursive: true, force: true, maxRetries: 3 }),
    ]);
  };
}
