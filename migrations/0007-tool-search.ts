import { type Kysely, sql } from 'kysely';

// The words of a server and its tools move to a table of their own, which an unchanged night does not touch.
// It is filled from `search_queue` when the store is opened, and is not exported.
const STATEMENTS = [
  'alter table current_reports drop column words',
  // A search reads the words of many rows, so they are not compressed, and stay in the row while it fits a page.
  `create table search_entries (
    server_id integer primary key,
    words tsvector not null,
    tools text not null
  ) with (toast_tuple_target = 8160)`,
  `alter table search_entries alter words set storage external, alter tools set storage external,
    alter words set statistics 0, alter tools set statistics 0`,
  'create index search_by_word on search_entries using gin (words)',
  // For a common word the planner would rather read every row, as it does not know how large the vectors are.
  `create function servers_with_words(query tsquery, most integer) returns setof integer
    language plpgsql stable set enable_seqscan = off set plan_cache_mode = force_generic_plan as $$
    begin
      return query select server_id from search_entries where words @@ query limit most;
    end $$`,
  // The index keeps about this many of a word's servers, at random, so a common word costs no more than another.
  `create function some_servers_with_word(query tsquery, most integer) returns setof integer
    language plpgsql set gin_fuzzy_search_limit = 3000 as $$
    begin
      return query select * from servers_with_words(query, most);
    end $$`,
  'create table search_queue (server_id integer primary key)',
  'insert into search_queue select server_id from current_reports',
  // What an entry is made from: the listing, the facts that filters ask for, and what holds the tools and labels.
  `create function search_source(published current_reports) returns text language plpgsql stable as $$
    begin
      return md5(concat_ws(' ', published.listing_digest, published.status, published.risk,
        published.capabilities, published.tools_complete, case when published.tool_count > 0 then (
        select observations.digest || reports.digest from observations join reports using (server_id, run_id)
        where (server_id, run_id, revision) = (published.server_id, published.run_id, published.revision)) end));
    end $$`,
  'create table search_sources (server_id integer primary key, source text not null)',
  'insert into search_sources select server_id, search_source(current_reports) from current_reports',
  // A trigger, because publishing, rescoring and importing all write these rows.
  `create function queue_for_search() returns trigger language plpgsql as $$
    declare
      fresh text := search_source(new);
    begin
      if not exists (select from search_sources where server_id = new.server_id and source = fresh) then
        insert into search_sources values (new.server_id, fresh) on conflict (server_id) do update set source = fresh;
        -- The update locks the row, so that no indexer takes it before this change can be seen.
        insert into search_queue values (new.server_id) on conflict (server_id) do update set server_id = new.server_id;
      end if;
      return null;
    end $$`,
  `create trigger queue_for_search after insert or update of run_id, revision, status on current_reports
    for each row execute function queue_for_search()`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
