import { sql } from 'kysely';
import type { Listing } from '../../scoring/observation/listing.js';
import { anyOf } from './bulk.js';
import { NO_MEMORY } from './server-memory.js';
import type { Store } from './store.js';

/** The source of the servers that the operator added. Every other locator is a URL or an absolute path. */
export const OWN_SOURCE = 'own servers';

/** `null` until a server has been added. */
export const OWN_SOURCE_ID = sql<number>`(select id from sources where locator = ${OWN_SOURCE})`;

export interface OwnListing {
  readonly serverId: number;
  readonly listing: Listing;
}

/** For `listings`: the row that a run of this source judges. The operator's own hides any other of its name. */
export function isListingOfRun(sourceId: number) {
  return sql<boolean>`listings.source_id = (select source_id from listings candidate
    where candidate.server_id = listings.server_id and source_id in (${sourceId}, ${OWN_SOURCE_ID})
    order by source_id = ${OWN_SOURCE_ID} and delisted_at is null desc, source_id = ${sourceId} desc limit 1)`;
}

export async function ownListings(store: Store): Promise<OwnListing[]> {
  const rows = await selectListed(store).where('source_id', '=', OWN_SOURCE_ID).execute();
  return rows.map(({ serverId, listing }) => ({ serverId, listing: JSON.parse(listing) }));
}

/** What other sources list under the names of these servers. */
export async function otherListings(
  store: Store,
  serverIds: readonly number[],
): Promise<(OwnListing & { readonly locator: string })[]> {
  const rows = await selectListed(store)
    .innerJoin('sources', 'sources.id', 'source_id')
    .select('locator')
    .where('locator', '<>', OWN_SOURCE)
    .where('server_id', '=', anyOf(serverIds))
    .execute();
  return rows.map((row) => ({ ...row, listing: JSON.parse(row.listing) }));
}

/** The next run sees these servers as if for the first time. Their published history stays. */
export async function forgetServers(store: Store, serverIds: readonly number[]): Promise<void> {
  await store.db
    .updateTable('current_reports')
    .set({ memory: JSON.stringify(NO_MEMORY) })
    .where('server_id', '=', anyOf(serverIds))
    .execute();
}

function selectListed(store: Store) {
  return store.db
    .selectFrom('listings')
    .select(['server_id as serverId', 'listing'])
    .where('delisted_at', 'is', null);
}
