import { type Expression, type Insertable, type RawBuilder, sql } from 'kysely';
import { MEBIBYTE } from '../common/units.js';
import type { Database, Tables } from './schema.js';

/** The most text that is read, judged or written at once, unless a single item has more. */
export const PAGE_BYTES = 8 * MEBIBYTE;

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

/**
 * The first rows of `page` that fit in `PAGE_BYTES`, by their column `bytes`; at least one. `octet_length`
 * does not read a long text, so the rows that are left out cost little.
 */
export function firstThatFit<Row>(page: Expression<unknown>, order: RawBuilder<unknown>): RawBuilder<Row> {
  return sql<Row>`select * from (
      select *, sum(bytes) over (order by ${order}) as total, row_number() over (order by ${order}) as place
      from ${page} as page) as page
    where total <= ${PAGE_BYTES} or place = 1 order by ${order}`;
}

/** The columns of a table that take a value; none if there is no such table. */
export async function writableColumns(db: Database, table: string): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`select attname::text as name from pg_attribute
    where attrelid = to_regclass(${table}) and attnum > 0 and not attisdropped and attgenerated = ''
    order by attnum`.execute(db);
  return rows.map(({ name }) => name);
}

export function columnList(columns: readonly string[], prefix = '') {
  return sql.join(columns.map((column) => sql.ref(prefix + column)));
}
