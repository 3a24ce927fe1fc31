import { sql } from 'kysely';
import type { Store } from '../store.js';

/** Servers are split by id, so a part never holds more than this and a server stays in its part. */
const SERVERS_A_PART = 10_000;

/** The servers whose pages we offer to search engines: listed, and not opted out. */
function indexable({ db }: Store) {
  return db
    .selectFrom('current_reports')
    .where('delisted_at', 'is', null)
    .where('reason', 'is distinct from', 'opted_out');
}

/** The numbers of the parts that hold any such server. */
export async function listIndexableParts(store: Store): Promise<number[]> {
  const rows = await indexable(store)
    .select(sql<number>`server_id / ${sql.lit(SERVERS_A_PART)}`.as('part'))
    .distinct()
    .orderBy('part')
    .execute();
  return rows.map(({ part }) => part);
}

export function listIndexable(store: Store, part: number): Promise<{ name: string; observedAt: Date }[]> {
  return indexable(store)
    .select(['name', 'observed_at as observedAt'])
    .where('server_id', '>=', part * SERVERS_A_PART)
    .where('server_id', '<', (part + 1) * SERVERS_A_PART)
    .orderBy('server_id')
    .execute();
}
