import { sql } from 'kysely';
import { SCHEMA_VERSION } from '../../../migrations/index.js';
import { VERSION } from '../../common/process/version.js';
import { columnList, firstThatFit, pagesOf, writableColumns } from '../bulk.js';
import { StoreError } from '../errors.js';
import type { Database } from '../schema.js';
import type { Store } from '../store.js';
import { EXPORT_FORMAT, EXPORTED_TABLES, type ExportedTable, TABLE_NAMES } from './format.js';

const ROWS_A_PAGE = 2000;

/** The whole store as it stood at one moment, as pieces of a JSON-lines file. */
export async function* exportStore(store: Store): AsyncGenerator<string> {
  yield `${JSON.stringify({ format: EXPORT_FORMAT, schema: SCHEMA_VERSION, release: VERSION })}\n`;
  const rows = yield* store.kind === 'postgres' ? fromSnapshot(store.db) : whileUnchanged(store);
  yield `${JSON.stringify({ end: true, rows })}\n`;
}

async function* fromSnapshot(db: Database): AsyncGenerator<string, number> {
  const snapshot = await db
    .startTransaction()
    .setIsolationLevel('repeatable read')
    .setAccessMode('read only')
    .execute();
  try {
    return yield* tableLines(snapshot);
  } finally {
    await snapshot.rollback().execute();
  }
}

/** The embedded store has one connection, which a long transaction would keep from the site. */
async function* whileUnchanged({ db, location }: Store): AsyncGenerator<string, number> {
  const lastWrite = async () =>
    (await sql<{ at: string }>`select pg_current_snapshot()::text as at`.execute(db)).rows[0]?.at;
  const before = await lastWrite();
  const rows = yield* tableLines(db);
  if ((await lastWrite()) !== before) {
    throw new StoreError(`${location} was written to during the export; try again when its run has ended`);
  }
  return rows;
}

async function* tableLines(db: Database): AsyncGenerator<string, number> {
  let count = 0;
  for (const table of TABLE_NAMES) {
    for await (const page of rowPages(db, table, await writableColumns(db, table))) {
      count += page.length;
      yield page.map(({ json }) => `{"table":"${table}","row":${json}}\n`).join('');
    }
  }
  return count;
}

function rowPages(db: Database, table: ExportedTable, columns: readonly string[]) {
  const key: readonly string[] = EXPORTED_TABLES[table];
  return pagesOf<{ json: string } & Record<string, unknown>>(async (last) => {
    const after = last
      ? sql`where (${columnList(key)}) > (${sql.join(key.map((column) => last[column]))})`
      : sql``;
    const order = columnList(key);
    const bytes = sql.join(
      columns.map((column) => sql`coalesce(octet_length(${sql.ref(column)}::text), 0)`),
      sql` + `,
    );
    const page = sql`(select ${columnList(columns)}, ${bytes} as bytes from ${sql.table(table)} ${after}
      order by ${order} limit ${ROWS_A_PAGE})`;
    const { rows } = await sql<{ json: string }>`select ${order},
        (select row_to_json(exported)::text from (select ${columnList(columns)}) as exported) as json
      from (${firstThatFit(page, order)}) as page order by ${order}`.execute(db);
    return rows;
  });
}
