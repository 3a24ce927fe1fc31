import { type Kysely, sql } from 'kysely';

// The API's commonest query takes longer to plan than to run. A function keeps its plan for the length of a
// connection, and unlike a prepared statement it works through any connection pooler.
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`create function published_report(wanted text) returns table (
      status text, stale boolean, last_attempt_at timestamptz, last_attempt_cause text, delisted_at timestamptz,
      method text, nightly text, body text
    ) language plpgsql stable rows 1 as $$
    begin
      return query select published.status, published.stale, published.last_attempt_at,
        published.last_attempt_cause, published.delisted_at, reports.method, reports.nightly, blobs.body
      from current_reports published join reports using (server_id, run_id, revision) join blobs using (digest)
      where published.name = wanted;
    end $$`.execute(db);
}
