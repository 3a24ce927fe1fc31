import { type Kysely, sql } from 'kysely';

// Listings now keep a package's arguments, defaults, formats and hash. An incremental sync would bring them
// only for the rows that change, so each source's next sync is made a full one.
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`update sources set full_sync_at = null`.execute(db);
}
