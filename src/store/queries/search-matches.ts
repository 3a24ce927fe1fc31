import { type RawBuilder, sql } from 'kysely';
import type { Store } from '../store.js';
import { firstInOrder, type Position, RANKS, type Selection, sortKey } from './search-order.js';
import { allOf, type Condition } from './server-filter.js';

/** No more servers are counted or sorted, so that a common word costs the same in a store of any size. */
export const MAX_COUNTED = 1000;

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
 * @param tiers As `TextQuery` has them. A key counts `RANKS` for each tier above the server's.
 */
export async function serversWithWords(
  store: Store,
  selection: Selection,
  tiers: readonly string[],
): Promise<Matches> {
  const all = await sortFew(store, selection, tiers.at(-1), tierBy(tiers, isIndexedBy));
  if (all.isComplete) return all;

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
    const few = isLast ? all : await sortFew(store, rest, query, sql.lit(tier), isInTier('sorted'));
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
  return { ...all, positions };
}

const indexed = (query: string | undefined) =>
  sql`select * from servers_with_words(${query}::tsquery, ${sql.lit(MAX_COUNTED + 1)}) as server_id`;

/** Two tests of a server: by the index, which reads no vector but gives only the first matches, and by its vector. */
const isIndexedBy = (query: string): Condition => sql`found.server_id in (${indexed(query)})`;
const has = (query: string): Condition => sql`words @@ ${query}::tsquery`;

/** The first tier that a server is in, given that it is in the last. */
function tierBy(tiers: readonly string[], isIn: (query: string) => Condition): RawBuilder<number> {
  const cases = tiers.slice(0, -1).map((query, tier) => sql`when ${isIn(query)} then ${sql.lit(tier)}`);
  return cases.length > 0 ? sql`case ${sql.join(cases, sql` `)} else ${sql.lit(cases.length)} end` : sql`0`;
}

/**
 * Counts the first servers that the index gives, and sorts them if they are all.
 * @param check Of a `sorted` server, in place of the count. It is asked of no more than it takes to fill the page.
 */
async function sortFew(
  store: Store,
  selection: Selection,
  query: string | undefined,
  tier: RawBuilder<number>,
  check?: Condition,
): Promise<Matches> {
  const { conditions, after, limit } = selection;
  const isAfter = after ? sql`(key, name) > (${after.key}, ${after.name})` : sql`true`;
  const { rows } = await sql<Matches>`with candidates as materialized (${indexed(query)}),
    size as materialized (select count(*) <= ${sql.lit(MAX_COUNTED)} as complete from candidates),
    found as materialized (
      select server.* from candidates, lateral (
        select server_id, ${sortKey(selection)} as key, name from current_reports
        where server_id = candidates.server_id and ${allOf(conditions)} limit 1) as server),
    placed as (select server_id, ${tier} * ${sql.lit(RANKS)} + key as key, name from found)
    select complete as "isComplete", ${check ? sql`0` : sql`(select count(*)::integer from found)`} as count,
      case when complete then (select coalesce(json_agg(page order by key, name), '[]') from (
        select key, name from (select * from placed where ${isAfter} order by key, name offset 0) as sorted
        where ${check ?? sql`true`} limit ${limit}) as page) else '[]' end as positions
    from size`.execute(store.db);
  return rows[0] ?? { positions: [], count: 0, isComplete: true };
}
