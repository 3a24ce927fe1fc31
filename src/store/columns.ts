import { sql } from 'kysely';
import type { Database } from './schema.js';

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
