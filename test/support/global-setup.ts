import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };
import { createDatabase } from '../../src/store/embedded/data-folder.js';
import { postgresPrograms, startPostgres } from './postgres.js';

const CACHE = fileURLToPath(new URL('../../node_modules/.cache/mcp-assay', import.meta.url));

export default async function setUp(project) {
  if (process.env.ASSAY_REQUIRE_ALL && !postgresPrograms()) throw new Error('PostgreSQL is not installed');
  const [emptyStore, postgres] = await Promise.all([
    emptyEmbeddedStore(),
    postgresPrograms() && startPostgres(['max_connections=200']),
  ]);
  project.provide('emptyStore', emptyStore);
  project.provide('postgresUrl', postgres?.url);
  return () => postgres?.close();
}

/** Creating an embedded database takes seconds, so tests copy one that is made once. */
async function emptyEmbeddedStore() {
  const folder = join(CACHE, `empty-store-${manifest.dependencies['@electric-sql/pglite']}`);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${process.pid}`;
  mkdirSync(draft, { recursive: true });
  await createDatabase(draft, draft);
  if (existsSync(folder)) rmSync(draft, { recursive: true });
  else renameSync(draft, folder);
  return folder;
}
