import type { NewCorrection } from '../reports/corrections.js';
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

export interface Correction extends NewCorrection {
  readonly id: number;
  readonly server: string;
  /** With `revision`, the report that it published. */
  readonly runId: number;
  readonly revision: number;
  readonly at: string;
  /** When the server was observed for the report that it revises. */
  readonly observedAt: string;
}

/** Corrections of one `server` or of all, newest first. They are our record, so delisting removes none. */
export async function listCorrections(
  store: Store,
  { server, limit = DEFAULT_PAGE_SIZE, cursor }: PageRequest & { readonly server?: string } = {},
): Promise<Page<Correction>> {
  const before = readCursor(cursorId, cursor);
  let query = store.db
    .selectFrom('corrections')
    .innerJoin('servers', 'servers.id', 'corrections.server_id')
    .innerJoin('observations', (join) =>
      join
        .onRef('observations.server_id', '=', 'corrections.server_id')
        .onRef('observations.run_id', '=', 'corrections.run_id'),
    )
    .select(['corrections.id', 'name as server', 'corrections.run_id as runId', 'revision'])
    .select(['at', 'observed_at', 'reason', 'detail'])
    .orderBy('corrections.id', 'desc')
    .limit(limit + 1);
  if (server !== undefined) query = query.where('corrections.server_id', '=', serverIdOf(server));
  if (before !== undefined) query = query.where('corrections.id', '<', before);

  const rows = (await query.execute()).map(({ observed_at, ...row }) => ({
    ...row,
    observedAt: observed_at.toISOString(),
  }));
  return recordPageOf(rows, limit);
}
