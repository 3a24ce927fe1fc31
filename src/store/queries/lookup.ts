import { sql } from 'kysely';
import { storable } from '../bulk.js';
import type { Store } from '../store.js';
import { endpointKey } from './endpoint-key.js';
import { packageKeys } from './package-keys.js';
import { SERVER_COLUMNS, type ServerRow, type ServerSummary, serverSummaryOf } from './server-summary.js';

export const LOOKUP_KINDS = ['name', 'url', 'package'] as const;
export type LookupKind = (typeof LOOKUP_KINDS)[number];

/** Anyone can list another's address or package, so one may have many listings. */
export const MAX_MATCHES = 20;

export interface Lookup {
  readonly by: LookupKind;
  readonly value: string;
}

export interface LookupResult extends Lookup {
  /** Listed ones first, then by rank. Empty when we know of none. */
  readonly servers: ServerSummary[];
  /** There are more than `MAX_MATCHES`. */
  readonly truncated: boolean;
}

const KINDS = {
  name: { keysOf: (name: string) => [name], matches: sql`name = wanted.keys[1]` },
  url: { keysOf: (url: string) => [endpointKey(url)], matches: sql`urls && wanted.keys` },
  package: { keysOf: (identifier: string) => packageKeys(identifier), matches: sql`packages && wanted.keys` },
} as const;

/** The servers of each name, endpoint URL or package identifier, delisted ones too, in the order asked. */
export async function lookUpServers(
  store: Store,
  lookups: readonly Lookup[],
  now = new Date(),
): Promise<LookupResult[]> {
  const found = lookups.map((): ServerSummary[] => []);
  for (const kind of LOOKUP_KINDS) {
    for (const { place, ...row } of await matchesOf(store, kind, lookups)) {
      found[place]?.push(serverSummaryOf(row, now));
    }
  }
  return lookups.map(({ by, value }, place) => {
    const servers = found[place] ?? [];
    return { by, value, servers: servers.slice(0, MAX_MATCHES), truncated: servers.length > MAX_MATCHES };
  });
}

async function matchesOf(store: Store, kind: LookupKind, lookups: readonly Lookup[]) {
  const { keysOf, matches } = KINDS[kind];
  const wanted = lookups.flatMap(({ by, value }, place) =>
    by === kind ? [{ place, keys: keysOf(storable(value)).map(storable) }] : [],
  );
  if (wanted.length === 0) return [];
  // Without the first `limit` PostgreSQL expects 100 values, and spends 20 ms compiling the query for one.
  const { rows } = await sql<ServerRow & { place: number }>`select wanted.place, found.*
    from (select * from json_to_recordset(${JSON.stringify(wanted)}::text::json) as (place integer, keys text[])
      limit ${wanted.length}) as wanted,
    lateral (select ${sql.raw(SERVER_COLUMNS.join(', '))} from current_reports where ${matches}
      order by delisted_at is not null, rank, name limit ${MAX_MATCHES + 1}) as found`.execute(store.db);
  return rows;
}

/** A server's summary by its exact name, a delisted one's too. */
export async function getSummary(
  store: Store,
  name: string,
  now = new Date(),
): Promise<ServerSummary | null> {
  const row = await store.db
    .selectFrom('current_reports')
    .select(SERVER_COLUMNS)
    .where('name', '=', storable(name))
    .executeTakeFirst();
  return row ? serverSummaryOf(row, now) : null;
}
