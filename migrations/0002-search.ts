import { type Kysely, sql } from 'kysely';

const LISTED = 'where delisted_at is null';

/** What a sub-registry's client would want to hear of again. */
const verdictOf = (row: string) =>
  [
    ...['status', 'score', 'ceiling', 'coverage', 'band', 'risk', 'capabilities', 'findings'],
    ...['stale', 'delisted_at', 'tools_complete', 'listing_digest'],
  ]
    .map((column) => `${row}.${column}`)
    .join(', ');

// No indexed column changes on an unchanged night, so its rewrite of each row still leaves the indexes alone.
const STATEMENTS = [
  `alter table current_reports
    add column words tsvector not null default '',
    add column tools_complete boolean not null default false,
    add column listing_digest text,
    add column listing_version text,
    add column listing_updated_ms double precision not null default 0,
    add column changed_at timestamptz not null default now(),
    add column rank integer generated always as (
      100000 * array_position(
        array['live', 'empty', 'auth_required', 'throttled', 'not_mcp', 'unreachable', 'not_probed'], status)
      + coalesce(((100 - score) * 100)::integer, 99999)) stored,
    add column stale_score_at timestamptz generated always as (
      case when stale and score is not null then observed_at end) stored`,
  // Near enough until the next run writes each row anew.
  `update current_reports set
    words = strip(to_tsvector('simple', concat_ws(' ', translate(name, './_-', '    '), title, description)))`,
  `create index current_by_rank on current_reports (rank, name) ${LISTED}`,
  `create index current_by_tools on current_reports ((-coalesce(tool_count, -1)), name) ${LISTED}`,
  `create index current_by_update on current_reports ((-listing_updated_ms), name) ${LISTED}`,
  'create index current_by_stale_score on current_reports (stale_score_at) where stale_score_at is not null',
  'create index current_by_word on current_reports using gin (words)',
  'create index current_by_url on current_reports using gin (urls)',
  'create index current_by_package on current_reports using gin (packages)',
  'create index current_by_finding on current_reports using gin (findings)',
  // A trigger, because publishing, holding, delisting and rescoring all write these rows.
  `create function stamp_change() returns trigger language plpgsql as $$
    begin
      if tg_op = 'INSERT' then
        new.changed_at := coalesce(new.changed_at, now());
      elsif (${verdictOf('old')}) is distinct from (${verdictOf('new')})
          or old.observed_at < now() - interval '168 hours' then
        new.changed_at := now();
      else
        new.changed_at := old.changed_at;
      end if;
      return new;
    end $$`,
  `create trigger stamp_change before insert or update on current_reports
    for each row execute function stamp_change()`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
