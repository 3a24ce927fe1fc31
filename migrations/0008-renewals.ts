import { type Kysely, sql } from 'kysely';

// An unchanged server's result names the published row that it renews, instead of carrying a copy of it.
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`alter table staged_results add renews_run_id integer, add renewed_memory text`.execute(db);
}
