import { sql } from 'kysely';
import { DAY_MS } from '../../common/units.js';
import { anyOf } from '../bulk.js';
import type { ServerEvent } from '../queries/events.js';
import { recordPageOf } from '../queries/paging.js';
import { readSetting, writeSetting } from '../settings.js';
import type { Store } from '../store.js';
import { lastEventId } from './escalations.js';
import { NOTICES } from './events.js';

export const DELIVERABLE_FOR_MS = 7 * DAY_MS;

/** Whether an event is worth sending. An old alert is no longer news, but a notice about one always is. */
export function isDeliverable() {
  return sql<boolean>`standing is distinct from '{}'
    and (at >= ${new Date(Date.now() - DELIVERABLE_FOR_MS)} or alert = ${anyOf(NOTICES)})`;
}

/** Marks the alerts so far as delivered, unless a webhook has been used before. */
export async function openOutbox(store: Store): Promise<void> {
  if ((await readSetting(store, 'alertsDeliveredThrough')) !== undefined) return;
  await markDelivered(store, await lastEventId(store));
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
    .where(isDeliverable())
    .orderBy('events.id')
    .limit(limit)
    .execute();
  return recordPageOf<ServerEvent>(rows, limit).items.map(withoutWithdrawnClaims);
}

/** A receiver that does not know the mark would take a withdrawn claim for a live one. */
function withoutWithdrawnClaims(event: ServerEvent): ServerEvent {
  if (!('changes' in event) || event.alert === 'withdrawal') return event;
  return { ...event, changes: event.changes.filter(({ withdrawn }) => !withdrawn) };
}

export function markDelivered(store: Store, eventId: number): Promise<void> {
  return writeSetting(store, 'alertsDeliveredThrough', eventId);
}
