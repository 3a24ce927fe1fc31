import { type Insertable, sql } from 'kysely';
import { columnList } from './columns.js';
import type { Database, Tables } from './schema.js';

/** Text that a `text` column accepts: PostgreSQL refuses NUL, and its JSON reader lone surrogates. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

/**
 * An insert of many rows that share their keys. They travel as one JSON parameter, which costs far less
 * than a parameter a cell and has no limit on their number.
 */
export function insertMany<Table extends keyof Tables>(
  db: Database,
  table: Table,
  rows: readonly Insertable<Tables[Table]>[],
) {
  const columns = Object.keys(rows[0] ?? {}) as (keyof Tables[Table] & string)[];
  const source = sql`json_populate_recordset(null::${sql.table(table)}, ${JSON.stringify(rows)}::text::json)`;
  return db
    .insertInto(table)
    .columns(columns)
    .expression(sql`select ${columnList(columns)} from ${source}`);
}

/** For `where('id', '=', anyOf(ids))`: one parameter, however long the list. */
export function anyOf<Value extends string | number>(values: readonly Value[]) {
  return sql<Value>`any(${values})`;
}

export function* chunksOf<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Reads a long result a page at a time. `readPage` gets the last row so far, and returns those after it. */
export async function* pagesOf<Row>(
  readPage: (last: Row | undefined) => Promise<Row[]>,
): AsyncGenerator<Row[]> {
  for (let page = await readPage(undefined); page.length > 0; page = await readPage(page.at(-1))) yield page;
}
