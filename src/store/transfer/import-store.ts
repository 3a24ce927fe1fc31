import { sql } from 'kysely';
import { MIGRATIONS, SCHEMA_VERSION } from '../../../migrations/index.js';
import { InputError, messageOf } from '../../common/errors.js';
import { columnList, writableColumns } from '../bulk.js';
import { isDatabaseError, StoreError } from '../errors.js';
import type { Database } from '../schema.js';
import { updateSearchIndex } from '../search/update-index.js';
import type { Store } from '../store.js';
import { EXPORTED_TABLES, TABLE_NAMES } from './format.js';
import { type ExportFile, type RowBatch, readExport } from './read-export.js';

const SCRATCH_SCHEMA = 'assay_import';

export interface ImportOutcome {
  readonly rows: number;
  readonly servers: number;
}

/**
 * Fills an empty store from the text of an export, whole or not at all.
 * @param source What messages call the text.
 */
export function importStore(
  store: Store,
  text: AsyncIterable<string>,
  source = 'the export',
): Promise<ImportOutcome> {
  return store.exclusively(async () => {
    const file = await readExport(text, source);
    const outcome = await store.db.transaction().execute(async (db) => {
      await clearEmptyStore(db, store.location);
      const rows = await (file.schema === SCHEMA_VERSION ? load : loadAndMigrate)(db, file, source);
      await continueNumbering(db);
      return { rows, servers: await countServers(db) };
    });
    await sql`analyze ${sql.join(TABLE_NAMES.map((table) => sql.table(table)))}`.execute(store.db);
    await updateSearchIndex(store.db);
    return outcome;
  });
}

/** A store that was only served, or whose one run failed to read its registry, has rows but no data. */
async function clearEmptyStore(db: Database, location: string): Promise<void> {
  if ((await countServers(db)) > 0) {
    throw new StoreError(`${location} already holds servers; import into a new folder or database`);
  }
  for (const table of ['runs', 'sources', 'settings'] as const) await db.deleteFrom(table).execute();
}

async function load(db: Database, { batches }: ExportFile, source: string): Promise<number> {
  let rows = 0;
  for await (const batch of batches) {
    await insertBatch(db, batch, source);
    rows += batch.rows.length;
  }
  return rows;
}

/** An older export goes into tables as its release had them, and reaches today's by the same migrations as a store. */
async function loadAndMigrate(db: Database, file: ExportFile, source: string): Promise<number> {
  const migrations = Object.values(MIGRATIONS);
  const run = async (some: typeof migrations) => {
    for (const migration of some) await migration.up(db);
  };
  const { rows: found } = await sql<{ path: string }>`select current_setting('search_path') as path`.execute(
    db,
  );
  await sql`create schema ${sql.id(SCRATCH_SCHEMA)}`.execute(db);
  await sql`select set_config('search_path', ${SCRATCH_SCHEMA}, true)`.execute(db);
  await run(migrations.slice(0, file.schema));
  const rows = await load(db, file, source);
  await run(migrations.slice(file.schema));

  await sql`select set_config('search_path', ${found[0]?.path}, true)`.execute(db);
  for (const table of TABLE_NAMES) {
    const columns = columnList(await writableColumns(db, table));
    await sql`insert into ${sql.table(table)} (${columns}) select ${columns} from ${sql.id(SCRATCH_SCHEMA, table)}`.execute(
      db,
    );
  }
  await sql`drop schema ${sql.id(SCRATCH_SCHEMA)} cascade`.execute(db);
  return rows;
}

async function insertBatch(
  db: Database,
  { table, firstLine, rows }: RowBatch,
  source: string,
): Promise<void> {
  const where = `${source}, from line ${firstLine}`;
  const columns = Object.hasOwn(EXPORTED_TABLES, table) ? await writableColumns(db, table) : [];
  if (columns.length === 0) throw new InputError(`${where}: there is no table named ${table}`);
  try {
    await sql`insert into ${sql.table(table)} (${columnList(columns)}) select ${columnList(columns)}
      from json_populate_recordset(null::${sql.table(table)}, ${JSON.stringify(rows)}::text::json)`.execute(
      db,
    );
  } catch (error) {
    if (!isDatabaseError(error)) throw error;
    throw new InputError(`${where}: ${messageOf(error)}`, { cause: error });
  }
}

async function continueNumbering(db: Database): Promise<void> {
  for (const table of TABLE_NAMES.filter((name) => EXPORTED_TABLES[name][0] === 'id')) {
    await sql`select setval(pg_get_serial_sequence(${table}, 'id'), coalesce(max(id), 0) + 1, false)
      from ${sql.table(table)}`.execute(db);
  }
}

async function countServers(db: Database): Promise<number> {
  const { rows } = await sql<{ count: number }>`select count(*)::int as count from servers`.execute(db);
  return rows[0]?.count ?? 0;
}
