import type { Listing } from '../../../scoring/observation/listing.js';
import type { CatalogEntry } from '../../catalog/index.js';
import { ensureSource, finishSync, saveListings } from '../../store/listings.js';
import {
  forgetServers,
  OWN_SOURCE,
  type OwnListing,
  otherListings,
  ownListings,
} from '../../store/own-listings.js';
import type { Store } from '../../store/store.js';
import type { RunOptions } from '../run-options.js';
import type { SyncResult } from './sync-source.js';

/** Stores the operator's own servers if they are given, and tells of each name that a stranger lists too. */
export async function syncOwnServers(store: Store, { servers, onNotice }: RunOptions): Promise<SyncResult> {
  const before = await ownListings(store);
  const delisted = servers ? await replaceOwnServers(store, servers) : 0;
  const after = servers ? await ownListings(store) : before;

  const idsOf = (list: readonly OwnListing[]) => new Set(list.map(({ serverId }) => serverId));
  const [was, is] = [idsOf(before), idsOf(after)];
  const changedHands: number[] = [];
  for (const { serverId, listing, locator } of await clashesOf(store, [...before, ...after])) {
    const isOwn = is.has(serverId);
    if (isOwn !== was.has(serverId)) changedHands.push(serverId);
    onNotice?.(
      isOwn
        ? `${locator} lists another server as ${listing.name}; your own is used`
        : `${listing.name} is no longer one of your servers, and now means the one that ${locator} lists`,
    );
  }
  // Comparing the tools of two different servers would accuse the later one of a change.
  if (changedHands.length > 0) await forgetServers(store, changedHands);
  return { mode: 'full', listings: after.length, badRows: 0, delisted };
}

async function replaceOwnServers(store: Store, servers: readonly CatalogEntry[]): Promise<number> {
  const { id } = await ensureSource(store, OWN_SOURCE);
  const listed = servers.filter(({ listing }) => listing.status !== 'deleted');
  await saveListings(store, id, listed);
  const present = listed.map(({ listing }) => listing.name);
  return finishSync(store, id, { at: new Date(), syncedThrough: null, wasFull: true, deleted: [], present });
}

/** Listings of other sources that have the name of an own server, and other addresses. */
async function clashesOf(store: Store, own: readonly OwnListing[]) {
  if (own.length === 0) return [];
  const addresses = new Map(own.map(({ serverId, listing }) => [serverId, addressesOf(listing)]));
  const others = await otherListings(store, [...addresses.keys()]);
  return others.filter(({ serverId, listing }) => addressesOf(listing) !== addresses.get(serverId));
}

function addressesOf({ remotes, packages }: Listing): string {
  return JSON.stringify([...remotes.map(({ url }) => url), ...packages.map((one) => one.identifier)].sort());
}
