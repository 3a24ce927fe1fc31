import { sql } from 'kysely';
import type { Gain } from '../../../scoring/diff/gains.js';
import { type Alert, type NewEvent, NOTICES } from '../alerts/events.js';
import { anyOf } from '../bulk.js';
import type { Store } from '../store.js';
import {
  cursorId,
  DEFAULT_PAGE_SIZE,
  type Page,
  type PageRequest,
  readCursor,
  recordPageOf,
} from './paging.js';
import { serverIdOf } from './server-filter.js';

/** The alerts that tell of a change in a server. The others are `NOTICES`. */
export const SERVER_ALERTS = ['escalation', 'card_drift', 'outage'] as const satisfies readonly Alert[];
export const ALERTS = [...SERVER_ALERTS, ...NOTICES] as const;

export type ServerEvent = NewEvent & {
  readonly id: number;
  readonly server: string;
  readonly runId: number;
  readonly at: string;
};

export interface EventFilter {
  /** One server's name. Without it, the events of all listed servers. */
  readonly server?: string;
  /** Only the events that raised one of these; `ALERTS` for every alert. */
  readonly alerts?: readonly Alert[];
  /** Only the alerts about a gain of one of these, whether or not it was withdrawn. */
  readonly gained?: readonly Gain[];
}

export type EventRequest = EventFilter & PageRequest;

export interface AlertCount {
  readonly standing: number;
  /** Those of which nothing that the filter asks for still stands. */
  readonly withdrawn: number;
}

/** Published events, newest first. */
export async function listEvents(store: Store, request: EventRequest = {}): Promise<Page<ServerEvent>> {
  const { limit = DEFAULT_PAGE_SIZE } = request;
  const before = readCursor(cursorId, request.cursor);
  let query = eventsMatching(store, request)
    .select(['id', 'name as server', 'events.run_id as runId', 'at', 'kind', 'alert', 'detail'])
    .orderBy('id', 'desc')
    .limit(limit + 1);
  if (before !== undefined) query = query.where('id', '<', before);

  return recordPageOf(await query.execute(), limit);
}

export function countAlerts(store: Store, filter: EventFilter): Promise<AlertCount> {
  const stands = filter.gained?.length
    ? sql`standing && ${filter.gained}::text[]`
    : sql`standing is distinct from '{}'`;
  return eventsMatching(store, filter)
    .select([
      sql<number>`count(*) filter (where ${stands})::int`.as('standing'),
      sql<number>`count(*) filter (where not (${stands}))::int`.as('withdrawn'),
    ])
    .executeTakeFirstOrThrow();
}

function eventsMatching(store: Store, { server, alerts, gained }: EventFilter) {
  let query = store.db
    .selectFrom('events')
    .innerJoin('current_reports as current', 'current.server_id', 'events.server_id');
  // Those who read an alert must get its withdrawal, even if the server has left the registry since.
  query =
    server === undefined
      ? query.where((row) => row('delisted_at', 'is', null).or('alert', '=', anyOf(NOTICES)))
      : query.where('events.server_id', '=', serverIdOf(server));
  if (alerts) query = query.where('alert', 'is not', null).where('alert', '=', anyOf(alerts));
  if (gained?.length) query = query.where(sql<boolean>`gained && ${gained}::text[]`);
  return query;
}
