import type { NewCorrection } from '../corrections.js';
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
    .select(['corrections.id', 'name as server', 'run_id as runId', 'revision', 'at', 'reason', 'detail'])
    .orderBy('corrections.id', 'desc')
    .limit(limit + 1);
  if (server !== undefined) query = query.where('server_id', '=', serverIdOf(server));
  if (before !== undefined) query = query.where('corrections.id', '<', before);

  return recordPageOf(await query.execute(), limit);
}
