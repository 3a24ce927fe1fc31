import { sql } from 'kysely';
import type { Report } from '../../../scoring/report.js';
import { Blobs } from '../blobs.js';
import { columnList, insertMany } from '../bulk.js';
import { unpackObservations } from '../packing/observation.js';
import type { Database } from '../schema.js';
import { type SearchableTool, searchableTools, searchEntry } from './entry.js';
import { FACT_COLUMNS, type Facts } from './facts.js';

/** Small enough that lookups on the embedded store get their turn between pages. */
const SERVERS_A_PAGE = 250;

interface QueuedServer extends Facts {
  readonly server_id: number;
  readonly name: string;
  readonly title: string | null;
  readonly description: string | null;
  readonly tool_count: number | null;
  readonly digest: string;
  readonly nightly: string;
  readonly report_digest: string;
}

/**
 * Indexes the servers in `search_queue`, where a trigger puts each whose listing, tools or labels changed.
 * Each page leaves the queue as it is saved, so the next call finishes what an interrupted one began.
 */
export async function updateSearchIndex(db: Database): Promise<void> {
  if (!(await db.selectFrom('search_queue').select('server_id').limit(1).executeTakeFirst())) return;
  for (let last: number | undefined = 0; last !== undefined; ) {
    const after: number = last;
    last = await db.transaction().execute((transaction) => indexPage(transaction, after));
  }
  // The embedded store has no autovacuum. This also merges the new words into the index.
  await sql`vacuum analyze search_queue, search_sources, search_entries`.execute(db);
}

/** Returns the id of the page's last server. */
async function indexPage(db: Database, after: number): Promise<number | undefined> {
  const taken = await sql<{ id: number }>`delete from search_queue where server_id = any(array(
      select server_id from search_queue where server_id > ${after}
      order by server_id limit ${SERVERS_A_PAGE} for update skip locked))
    returning server_id as id`.execute(db);
  const { rows } = await sql<QueuedServer>`select server.*
    from unnest(${taken.rows.map(({ id }) => id)}::integer[]) as taken, lateral (
      select server_id, name, title, description, tool_count, ${columnList(FACT_COLUMNS, 'current_reports.')},
        observations.digest, observations.nightly, reports.digest as report_digest
      from current_reports
      join observations using (server_id, run_id) join reports using (server_id, run_id, revision)
      where server_id = taken limit 1) as server
    order by server_id`.execute(db);

  await saveEntries(
    db,
    rows.filter(({ tool_count }) => !tool_count).map((server) => ({ server, tools: [] })),
  );
  const withTools = rows.filter(({ tool_count }) => tool_count);
  for await (const part of unpackObservations(db, withTools)) {
    const reports = new Blobs();
    await reports.load(
      db,
      part.map(({ row }) => row.report_digest),
    );
    await saveEntries(
      db,
      part.map(({ row, observation }) => ({
        server: row,
        tools: searchableTools(reports.get<Report>(row.report_digest), observation),
      })),
    );
  }
  return rows.at(-1)?.server_id;
}

async function saveEntries(
  db: Database,
  servers: readonly { server: QueuedServer; tools: readonly SearchableTool[] }[],
): Promise<void> {
  if (servers.length === 0) return;
  const entries = servers.map(({ server, tools }) => searchEntry(server, tools));
  await insertMany(db, 'search_entries', entries)
    .onConflict((conflict) =>
      conflict
        .column('server_id')
        .doUpdateSet(({ ref }) => ({ words: ref('excluded.words'), tools: ref('excluded.tools') }))
        .where(
          sql<boolean>`search_entries.tools <> excluded.tools or search_entries.words <> excluded.words`,
        ),
    )
    .execute();
}
