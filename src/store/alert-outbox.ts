import type { ServerEvent } from './queries/events.js';
import { recordPageOf } from './queries/paging.js';
import { readSetting, writeSetting } from './settings.js';
import type { Store } from './store.js';

const DELIVERABLE_FOR_MS = 7 * 24 * 60 * 60 * 1000;

/** An alert from before this is no longer news, and is not sent. */
export function deliverableSince(): Date {
  return new Date(Date.now() - DELIVERABLE_FOR_MS);
}

/** Marks the alerts so far as delivered, unless a webhook has been used before. */
export async function openOutbox(store: Store): Promise<void> {
  if ((await readSetting(store, 'alertsDeliveredThrough')) !== undefined) return;
  const last = await store.db
    .selectFrom('events')
    .select('id')
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  await markDelivered(store, last?.id ?? 0);
}

/** The oldest alerts not yet delivered. Events exist only once their run is published. */
export async function undeliveredAlerts(store: Store, limit: number): Promise<ServerEvent[]> {
  const delivered = await readSetting(store, 'alertsDeliveredThrough');
  if (delivered === undefined) return [];
  const rows = await store.db
    .selectFrom('events')
    .innerJoin('servers', 'servers.id', 'events.server_id')
    .select(['events.id', 'name as server', 'run_id as runId', 'at', 'kind', 'alert', 'detail'])
    .where('alert', 'is not', null)
    .where('events.id', '>', delivered)
    .where('at', '>=', deliverableSince())
    .orderBy('events.id')
    .limit(limit)
    .execute();
  return recordPageOf<ServerEvent>(rows, limit).items;
}

export function markDelivered(store: Store, eventId: number): Promise<void> {
  return writeSetting(store, 'alertsDeliveredThrough', eventId);
}
