import { type Kysely, sql } from 'kysely';

// Alerts are filtered by what was gained, and a gain may be withdrawn. The stored escalations get their gains
// here, and all stand until a run or a rescoring reviews them.

const ROWS_A_PAGE = 200;
const GAIN_OF_KIND: Readonly<Record<string, string>> = {
  destructive_gained: 'destructive',
  poisoning_gained: 'poisoned',
  destination_added: 'destination',
};

interface StoredEvent {
  kind: string;
  alert: string | null;
  detail: string;
}

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`alter table events add column gained text[], add column standing text[]`.execute(db);
  for (let last = 0; ; ) {
    const { rows } = await sql<StoredEvent & { id: number }>`select id, kind, alert, detail from events
      where alert = 'escalation' and id > ${last} order by id limit ${ROWS_A_PAGE}`.execute(db);
    if (rows.length === 0) break;
    last = rows.at(-1)?.id ?? last;
    const fresh = JSON.stringify(rows.map((row) => ({ id: row.id, gained: gainsOf(row) })));
    await sql`update events set gained = fresh.gained, standing = fresh.gained
      from json_to_recordset(${fresh}::text::json) as fresh (id integer, gained text[])
      where fresh.id = events.id`.execute(db);
  }
  await sql`create index events_by_gain on events using gin (gained) where gained is not null`.execute(db);

  // The events of an unfinished run are published when it is resumed.
  const staged = await sql<{ run_id: number; server_id: number; events: string }>`
    select run_id, server_id, events::text from staged_results where events::text like '%escalation%'`.execute(
    db,
  );
  for (const { run_id, server_id, events } of staged.rows) {
    const fresh = JSON.parse(events).map((event: StoredEvent) => ({
      ...event,
      gained: gainsOf(event),
      standing: gainsOf(event),
    }));
    await sql`update staged_results set events = ${JSON.stringify(fresh)}::text::json
      where run_id = ${run_id} and server_id = ${server_id}`.execute(db);
  }
}

/** The detail is parsed here, because PostgreSQL refuses the NUL that it may hold. */
function gainsOf({ kind, alert, detail }: StoredEvent): string[] | null {
  if (alert !== 'escalation') return null;
  if (kind === 'package_changed') return ['install_script'];
  const changes: { kind: string; level: string; after?: unknown }[] = JSON.parse(detail).changes;
  const gains = changes
    .filter(({ level }) => level === 'escalation')
    .map(({ kind, after }) => {
      if (kind === 'capability_gained') return String(after);
      if (kind === 'read_only_lost') return after === 'destructive' ? after : 'write';
      return GAIN_OF_KIND[kind] ?? 'other';
    });
  return [...new Set(gains)];
}
