import { sql } from 'kysely';
import { digestText } from '../../scoring/digest.js';
import type { Listing } from '../../scoring/observation/listing.js';
import { anyOf, insertMany, pagesOf, storable } from './bulk.js';
import { OWN_SOURCE } from './own-listings.js';
import type { Store } from './store.js';

const LISTINGS_A_PAGE = 2000;

export interface StoredSource {
  readonly id: number;
  readonly locator: string;
  readonly syncedThrough: Date | null;
  readonly fullSyncAt: Date | null;
}

export interface SyncEnd {
  readonly at: Date;
  readonly syncedThrough: Date | null;
  readonly wasFull: boolean;
  /** Names that the source has deleted. */
  readonly deleted: readonly string[];
  /** Every name that the source still has, when that is known: all others are delisted. */
  readonly present: readonly string[] | null;
}

export async function ensureSource(store: Store, locator: string): Promise<StoredSource> {
  return store.db
    .insertInto('sources')
    .values({ locator })
    .onConflict((conflict) => conflict.column('locator').doUpdateSet({ locator }))
    .returning(['id', 'locator', 'synced_through as syncedThrough', 'full_sync_at as fullSyncAt'])
    .executeTakeFirstOrThrow();
}

/** The registry or file that lists a server; of several, the operator's own or else the one added last. */
export async function locatorListing(store: Store, name: string): Promise<string | undefined> {
  const row = await store.db
    .selectFrom('servers')
    .innerJoin('listings', 'listings.server_id', 'servers.id')
    .innerJoin('sources', 'sources.id', 'listings.source_id')
    .select('locator')
    .where('name', '=', name)
    .where('delisted_at', 'is', null)
    .orderBy(sql`locator = ${OWN_SOURCE}`, 'desc')
    .orderBy('sources.id', 'desc')
    .executeTakeFirst();
  return row?.locator;
}

/** Those of the names that no source has ever listed. */
export async function unknownNames(store: Store, names: readonly string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const rows = await store.db
    .selectFrom('servers')
    .select('name')
    .where('name', '=', anyOf(names.map(storable)))
    .execute();
  const known = new Set(rows.map(({ name }) => name));
  return names.filter((name) => !known.has(name));
}

/** Adds or updates a source's listings. One that has not changed is not written. */
export async function saveListings(
  store: Store,
  sourceId: number,
  entries: readonly { readonly listing: Listing; readonly serverJson: object }[],
): Promise<void> {
  const byName = new Map(entries.map((entry) => [entry.listing.name, entry]));
  const names = [...byName.keys()];
  if (names.length === 0) return;

  const known = await store.db
    .selectFrom('servers')
    .leftJoin('listings', (join) => join.onRef('server_id', '=', 'servers.id').on('source_id', '=', sourceId))
    .select(['servers.id', 'name', 'digest', 'delisted_at'])
    .where('name', '=', anyOf(names))
    .execute();
  const servers = new Map(
    known.map(({ id, name, digest, delisted_at }) => [name, { id, digest: delisted_at ? null : digest }]),
  );
  const unknown = names.filter((name) => !servers.has(name)).map((name) => ({ name }));
  if (unknown.length > 0) {
    const added = await insertMany(store.db, 'servers', unknown).returning(['id', 'name']).execute();
    for (const { id, name } of added) servers.set(name, { id, digest: null });
  }

  const changed = [...byName].flatMap(([name, entry]) => {
    const [listing, server_json] = [JSON.stringify(entry.listing), JSON.stringify(entry.serverJson)];
    const digest = digestText(listing + server_json);
    const server = servers.get(name);
    if (!server || server.digest === digest) return [];
    return [{ server_id: server.id, source_id: sourceId, digest, listing, server_json }];
  });
  if (changed.length === 0) return;
  await insertMany(store.db, 'listings', changed)
    .onConflict((conflict) =>
      conflict.columns(['server_id', 'source_id']).doUpdateSet(({ ref }) => ({
        digest: ref('excluded.digest'),
        listing: ref('excluded.listing'),
        server_json: ref('excluded.server_json'),
        delisted_at: null,
      })),
    )
    .execute();
}

/** Ends a sync that was read to its end: delists, and moves the source's mark. Returns how many were delisted. */
export function finishSync(store: Store, sourceId: number, end: SyncEnd): Promise<number> {
  const isAmong = (names: readonly string[]) =>
    sql<boolean>`name in (select json_array_elements_text(${JSON.stringify(names)}::text::json))`;
  return store.db.transaction().execute(async (db) => {
    const servers = db.selectFrom('servers').select('id');
    const gone = end.present
      ? servers.except(servers.where(isAmong(end.present)))
      : servers.where(isAmong(end.deleted));
    const { numUpdatedRows } = await db
      .updateTable('listings')
      .set({ delisted_at: end.at })
      .where('source_id', '=', sourceId)
      .where('delisted_at', 'is', null)
      .where('server_id', 'in', gone)
      .executeTakeFirstOrThrow();
    await db
      .updateTable('sources')
      .set({ synced_through: end.syncedThrough, ...(end.wasFull && { full_sync_at: end.at }) })
      .where('id', '=', sourceId)
      .execute();
    return Number(numUpdatedRows);
  });
}

/** The servers that a source lists now. */
export async function* listingsOf(
  store: Store,
  sourceId: number,
): AsyncGenerator<{ serverId: number; listing: Listing }> {
  const pages = pagesOf<{ server_id: number; listing: string }>((last) =>
    store.db
      .selectFrom('listings')
      .select(['server_id', 'listing'])
      .where('source_id', '=', sourceId)
      .where('delisted_at', 'is', null)
      .where('server_id', '>', last?.server_id ?? 0)
      .orderBy('server_id')
      .limit(LISTINGS_A_PAGE)
      .execute(),
  );
  for await (const page of pages) {
    for (const row of page) yield { serverId: row.server_id, listing: JSON.parse(row.listing) };
  }
}
