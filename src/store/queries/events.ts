import { anyOf } from '../bulk.js';
import type { Alert, NewEvent } from '../events.js';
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

export const ALERTS = ['escalation', 'card_drift', 'outage'] as const satisfies readonly Alert[];

export type ServerEvent = NewEvent & {
  readonly id: number;
  readonly server: string;
  readonly runId: number;
  readonly at: string;
};

export interface EventRequest extends PageRequest {
  /** One server's name. Without it, the events of all listed servers. */
  readonly server?: string;
  /** Only the events that raised one of these; `ALERTS` for every alert. */
  readonly alerts?: readonly Alert[];
}

/** Published events, newest first. */
export async function listEvents(store: Store, request: EventRequest = {}): Promise<Page<ServerEvent>> {
  const { server, alerts, limit = DEFAULT_PAGE_SIZE } = request;
  const before = readCursor(cursorId, request.cursor);
  let query = store.db
    .selectFrom('events')
    .innerJoin('current_reports as current', 'current.server_id', 'events.server_id')
    .select(['id', 'name as server', 'events.run_id as runId', 'at', 'kind', 'alert', 'detail'])
    .orderBy('id', 'desc')
    .limit(limit + 1);
  query =
    server === undefined
      ? query.where('delisted_at', 'is', null)
      : query.where('events.server_id', '=', serverIdOf(server));
  if (alerts) query = query.where('alert', 'is not', null).where('alert', '=', anyOf(alerts));
  if (before !== undefined) query = query.where('id', '<', before);

  return recordPageOf(await query.execute(), limit);
}
