import { sql } from 'kysely';
import { DAY_MS } from '../common/units.js';
import type { Store } from './store.js';

/** Small enough that lookups on the embedded store get their turn between statements. */
const SERVERS_A_STATEMENT = 2000;

export const DEFAULT_KEEP_DAYS = 90;

export interface RetentionOptions {
  /** Every observation this recent is kept. Default 90. */
  readonly keepDays?: number;
  readonly now?: Date;
}

/**
 * Deletes the old observations that say nothing new: those with the same content, report and score as the one
 * before and the one after. So every change stays, with the first and last night of each unchanged stretch,
 * as does anything that was corrected or escalated. Returns how many were deleted.
 */
export async function thinHistory(store: Store, options: RetentionOptions = {}): Promise<number> {
  const { keepDays = DEFAULT_KEEP_DAYS, now = new Date() } = options;
  const { db } = store;
  // The newest run is left for later, since only the run after it can show that nothing changed.
  const due = await db
    .selectFrom('runs')
    .select('id')
    .where('state', '=', 'published')
    .where('thinned', '=', false)
    .where('finished_at', '<=', new Date(now.getTime() - keepDays * DAY_MS))
    .where(
      'id',
      '<',
      db
        .selectFrom('runs')
        .select(({ fn }) => fn.max('id').as('id'))
        .where('state', '=', 'published'),
    )
    .orderBy('id')
    .execute();
  const lastServer = await db
    .selectFrom('servers')
    .select('id')
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();

  let deleted = 0;
  for (const { id } of due) {
    for (let from = 0; from < (lastServer?.id ?? 0); from += SERVERS_A_STATEMENT) {
      deleted += await deleteRepeats(store, id, from, from + SERVERS_A_STATEMENT);
    }
    await db.updateTable('runs').set({ thinned: true }).where('id', '=', id).execute();
  }
  if (deleted > 0 && store.kind === 'embedded') await sql`vacuum observations, reports`.execute(db);
  return deleted;
}

async function deleteRepeats(
  store: Store,
  runId: number,
  afterServer: number,
  lastServer: number,
): Promise<number> {
  /** What the server's nearest published observation on one side of this run, or in it, says. */
  const content = (comparison: '<' | '=' | '>') => sql`(
    select night.digest || (select concat(digest, score) from reports
      where server_id = night.server_id and run_id = night.run_id order by revision desc limit 1)
    from observations night
    where night.server_id = servers.id and night.run_id ${sql.raw(comparison)} ${runId}
      and (select state from runs where id = night.run_id) = 'published'
    order by night.run_id ${sql.raw(comparison === '<' ? 'desc' : 'asc')} limit 1)`;

  const { numAffectedRows } =
    await sql`delete from observations where run_id = ${runId} and server_id = any(array(
    select id from servers where id > ${afterServer} and id <= ${lastServer}
      and ${content('=')} = all(array[${content('<')}, ${content('>')}])
      and not exists (select from corrections where server_id = servers.id and run_id = ${runId})
      and not exists (select from events where server_id = servers.id and run_id = ${runId} and gained is not null)
      and not exists (select from current_reports where server_id = servers.id and run_id = ${runId})))`.execute(
      store.db,
    );
  return Number(numAffectedRows ?? 0);
}
