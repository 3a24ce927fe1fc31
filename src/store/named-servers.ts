import { sql } from 'kysely';
import { anyOf, storable } from './bulk.js';
import type { Store } from './store.js';

/** The ids of the servers with one of these names, or a name that starts with a prefix. Give both in lower case. */
export async function serversNamed(
  store: Store,
  names: readonly string[],
  prefixes: readonly string[],
): Promise<Set<number>> {
  if (names.length + prefixes.length === 0) return new Set();
  const { rows } = await sql<{ id: number }>`select id from servers
    where lower(name) = ${anyOf(names.map(storable))}
      or lower(name) ^@ ${anyOf(prefixes.map(storable))}`.execute(store.db);
  return new Set(rows.map(({ id }) => id));
}
