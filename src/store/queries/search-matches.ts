import { type RawBuilder, sql } from 'kysely';
import type { TextQuery } from '../search/text-query.js';
import type { Store } from '../store.js';
import { firstInOrder, type Position, RANKS, type Selection, sortKey } from './search-order.js';
import { allOf, type Condition } from './server-filter.js';

/** No more servers are counted, so that a common word costs the same in a store of any size. */
export const MAX_COUNTED = 1000;
/** Up to here, sorting the servers of a higher tier is quicker than looking for them among all in order. */
const MAX_SORTED = 2500;
/** More than are counted, so that a few delisted servers among them do not make the count vary. */
const RANDOM_SAMPLE = 1100;

interface Words extends Omit<TextQuery, 'bestTools'> {
  readonly isFiltered: boolean;
}

export interface Matches {
  readonly positions: Position[];
  readonly count: number;
  /** Otherwise there may be more than `count`. */
  readonly isComplete: boolean;
}

/** The first servers of a selection, and their number. */
export async function allServers(store: Store, selection: Selection): Promise<Matches> {
  const [positions, { rows }] = await Promise.all([
    firstInOrder(store, selection),
    sql<{ count: number }>`select count(*)::integer as count from (
      select from current_reports where ${allOf(selection.conditions)} limit ${MAX_COUNTED + 1}) as counted`.execute(
      store.db,
    ),
  ]);
  const count = rows[0]?.count ?? 0;
  return { positions, count, isComplete: count <= MAX_COUNTED };
}

/**
 * The same for the servers that have some words. When they are few, the index of words gives them all to
 * sort. When they are many, reading the servers in order soon finds a page of them. The planner is not left to
 * choose, because it takes every rare start of a word for a common one.
 * A key counts `RANKS` for each tier above the server's.
 */
export async function serversWithWords(store: Store, selection: Selection, words: Words): Promise<Matches> {
  const { tiers, isOneWord } = words;
  const widest = tiers.at(-1) ?? '';
  const first = await sortFew(store, selection, widest, {
    tier: tierBy(tiers, isIndexedBy),
    unlessMany: sampleOf(words),
    isSampleSure: isOneWord,
  });
  if (first.isComplete) return first;

  const { sample } = first;
  let counted = sample ? undefined : first;
  const positions: Position[] = [];
  const { after, limit } = selection;
  for (const [tier, query] of tiers.entries()) {
    const base = tier * RANKS;
    if (positions.length === limit) break;
    if (tiers.length > 1 && after && after.key >= base + RANKS) continue;
    const rest = { ...selection, limit: limit - positions.length };
    const isInTier = (server: string) => sql<boolean>`(
      select ${has(query)} and ${tierBy(tiers.slice(0, tier + 1), has)} = ${sql.lit(tier)}
      from search_entries where server_id = ${sql.table(server)}.server_id)`;
    const isLast = tier === tiers.length - 1;
    const isKnownMany = isLast && !sample;
    const few = isKnownMany
      ? first
      : await sortFew(store, rest, query, { tier: sql.lit(tier), check: isInTier('sorted'), counts: isLast });
    if (isLast && !isKnownMany) counted = few;
    if (few.isComplete) {
      positions.push(...few.positions);
      continue;
    }
    const found = await firstInOrder(store, {
      ...rest,
      conditions: [...rest.conditions, isInTier('current_reports')],
      after: after && { ...after, key: after.key - base },
    });
    positions.push(...found.map(({ key, name }) => ({ key: key + base, name })));
  }
  if (counted) return { ...counted, positions };
  const count = await countAmong(store, sample ?? [], selection, widest);
  return { positions, count, isComplete: false };
}

/** A quick query for ids, if finding many of them can spare the search of the last tier. */
function sampleOf({ tiers, wholeWords, isOneWord, isFiltered }: Words): RawBuilder<unknown> | undefined {
  // Many servers may have several words though few have them in one tool, so a higher tier must fill the page.
  if (!isOneWord && tiers.length === 1) return undefined;
  // The index thins each word and fact by itself, which would leave few servers that have them all.
  if (!isOneWord || isFiltered) return indexed(wholeWords);
  return sql`select * from some_servers_with_word(${wholeWords}::tsquery, ${sql.lit(RANDOM_SAMPLE)}) as server_id`;
}

/** How many of these servers are selected, and match the query. */
async function countAmong(store: Store, ids: readonly number[], { conditions }: Selection, query: string) {
  const { rows } = await sql<{ count: number }>`select count(*)::integer as count
    from unnest(${ids}::integer[]) as id,
    lateral (select from current_reports where server_id = id and ${allOf(conditions)} limit 1) as server
    where (select ${has(query)} from search_entries where server_id = id)`.execute(store.db);
  return rows[0]?.count ?? 0;
}

const indexed = (query: string, most = MAX_COUNTED) =>
  sql`select * from servers_with_words(${query}::tsquery, ${sql.lit(most + 1)}) as server_id`;

/** Two tests of a server: by the index, which reads no vector but gives only the first matches, and by its vector. */
const isIndexedBy = (query: string): Condition => sql`found.server_id in (${indexed(query)})`;
const has = (query: string): Condition => sql`words @@ ${query}::tsquery`;

/** The first tier that a server is in, given that it is in the last. */
function tierBy(tiers: readonly string[], isIn: (query: string) => Condition): RawBuilder<number> {
  const cases = tiers.slice(0, -1).map((query, tier) => sql`when ${isIn(query)} then ${sql.lit(tier)}`);
  return cases.length > 0 ? sql`case ${sql.join(cases, sql` `)} else ${sql.lit(cases.length)} end` : sql`0`;
}

interface Sorting {
  readonly tier: RawBuilder<number>;
  /** Of a `sorted` server. It is asked of no more than it takes to fill the page. */
  readonly check?: Condition;
  /** Default true. Otherwise the count is 0. */
  readonly counts?: boolean;
  /** A quicker query to ask first. If it finds too many servers, the answer is only a `sample` of them. */
  readonly unlessMany?: RawBuilder<unknown> | undefined;
  /** All servers of the sample match, so they are counted and not returned. */
  readonly isSampleSure?: boolean;
}

interface Sorted extends Matches {
  readonly sample: number[] | null;
}

/** Counts the first servers that the index gives, and sorts them if they are all. */
async function sortFew(
  store: Store,
  selection: Selection,
  query: string,
  { tier, check, counts = true, unlessMany, isSampleSure = false }: Sorting,
): Promise<Sorted> {
  const { conditions, after, limit } = selection;
  const isAfter = after ? sql`(key, name) > (${after.key}, ${after.name})` : sql`true`;
  const most = counts ? MAX_COUNTED : MAX_SORTED;
  const sample = unlessMany
    ? sql`select array_agg(server_id) from (${unlessMany}) as whole having count(*) > ${sql.lit(most)}`
    : sql`select null::integer[] where false`;
  const { rows } = await sql<Sorted>`with sample (ids) as materialized (${sample}),
    candidates as materialized (${indexed(query, most)} where not exists (table sample)
      ${isSampleSure ? sql`union all select unnest(ids) from sample` : sql``}),
    size as materialized (select count(*) <= ${sql.lit(most)} and not exists (table sample) as complete from candidates),
    found as materialized (
      select server.* from candidates, lateral (
        select server_id, ${sortKey(selection)} as key, name from current_reports
        where server_id = candidates.server_id and ${allOf(conditions)} limit 1) as server),
    placed as (select server_id, ${tier} * ${sql.lit(RANKS)} + key as key, name from found)
    select complete as "isComplete", ${isSampleSure ? sql`null` : sql`(table sample)`} as sample,
      ${counts ? sql`(select count(*)::integer from (table found limit ${sql.lit(most)}) as counted)` : sql`0`} as count,
      case when complete then (select coalesce(json_agg(page order by key, name), '[]') from (
        select key, name from (select * from placed where ${isAfter} order by key, name offset 0) as sorted
        where ${check ?? sql`true`} limit ${limit}) as page) else '[]' end as positions
    from size`.execute(store.db);
  return rows[0] ?? { positions: [], count: 0, isComplete: true, sample: null };
}
