import { anyOf, pagesOf, storable } from '../bulk.js';
import type { Store } from '../store.js';
import { eventColumns, type NewEvent } from './events.js';

const EVENTS_A_PAGE = 100;

/** An event that claims gains of a server's tools: an escalation, its restoration, or a change in a card. */
export type ClaimEvent = Extract<NewEvent, { readonly changes: unknown }>;

export interface StoredClaim {
  readonly id: number;
  readonly serverId: number;
  /** The night whose observation it rests on. */
  readonly runId: number;
  readonly at: Date;
  readonly event: ClaimEvent;
}

export interface ClaimRevision {
  readonly of: StoredClaim;
  /** The event with its new marks. */
  readonly event: ClaimEvent;
  readonly notices: readonly NewEvent[];
}

export interface ClaimScope {
  /** Every claim after this event is read. */
  readonly after: number;
  /** So are the earlier ones of these servers. */
  readonly servers: readonly string[];
}

/** The claims in scope, oldest first and a page at a time. */
export function storedClaims(store: Store, { after, servers }: ClaimScope): AsyncGenerator<StoredClaim[]> {
  const named = store.db
    .selectFrom('servers')
    .select('id')
    .where('name', '=', anyOf(servers.map(storable)));
  return pagesOf<StoredClaim>(async (last) => {
    const rows = await store.db
      .selectFrom('events')
      .select(['id', 'server_id as serverId', 'run_id as runId', 'at', 'kind', 'alert', 'detail'])
      .where((row) => row('alert', 'in', ['escalation', 'restoration']).or('kind', '=', 'declared_changed'))
      .where('kind', '<>', 'package_changed')
      .where('id', '>', last?.id ?? (servers.length > 0 ? 0 : after))
      .where((row) => row('id', '>', after).or('server_id', 'in', named))
      .orderBy('id')
      .limit(EVENTS_A_PAGE)
      .execute();
    return rows.map(({ kind, alert, detail, ...row }) => ({
      ...row,
      event: { kind, alert, ...JSON.parse(detail) },
    }));
  });
}

/** Marks the events and adds their notices, all or none. It is safe to repeat: each notice is added once. */
export async function reviseClaims(
  store: Store,
  revisions: readonly ClaimRevision[],
  at: Date,
): Promise<void> {
  if (revisions.length === 0) return;
  await store.db.transaction().execute(async (db) => {
    for (const { of, event, notices } of revisions) {
      const columns = eventColumns(event);
      const { numUpdatedRows } = await db
        .updateTable('events')
        .set(columns)
        .where('id', '=', of.id)
        .where('detail', '<>', columns.detail)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows === 0n || notices.length === 0) continue;
      const key = { server_id: of.serverId, run_id: of.runId, at };
      await db
        .insertInto('events')
        .values(notices.map((notice) => ({ ...key, ...eventColumns(notice) })))
        .execute();
    }
  });
}

/** 0 when there is no event. */
export async function lastEventId(store: Store): Promise<number> {
  const last = await store.db
    .selectFrom('events')
    .select('id')
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  return last?.id ?? 0;
}
