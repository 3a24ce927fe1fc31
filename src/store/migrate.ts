import { Migrator, sql } from 'kysely';
import { MIGRATIONS, SCHEMA_VERSION } from '../../migrations/index.js';
import { messageOf } from '../common/errors.js';
import { StoreError } from './errors.js';
import type { Database } from './schema.js';
import { updateSearchIndex } from './search/update-index.js';

export function newerStoreError(location: string): StoreError {
  return new StoreError(`${location} was written by a newer release of assay; upgrade to open it`);
}

export function noStoreError(location: string): StoreError {
  return new StoreError(`there is no store in ${location}; \`assay run\` makes one`);
}

/** The number of migrations that the store has run. A store from a newer release is refused untouched. */
export async function schemaVersionOf(db: Database, location: string): Promise<number> {
  const table = await sql<{
    found: boolean;
  }>`select to_regclass('kysely_migration') is not null as found`.execute(db);
  if (!table.rows[0]?.found) return 0;
  const { rows } = await sql<{ name: string }>`select name from kysely_migration`.execute(db);
  if (rows.some(({ name }) => !(name in MIGRATIONS))) throw newerStoreError(location);
  return rows.length;
}

/** Runs the missing migrations in one transaction, and indexes the servers that they queued. */
export async function migrate(db: Database, location: string): Promise<void> {
  if ((await schemaVersionOf(db, location)) === SCHEMA_VERSION) return;
  const migrator = new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } });
  const { error } = await migrator.migrateToLatest();
  if (error) throw new StoreError(`cannot set up ${location}: ${messageOf(error)}`, { cause: error });
  await updateSearchIndex(db);
}
