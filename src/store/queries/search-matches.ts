import { type RawBuilder, sql } from 'kysely';
import type { Store } from '../store.js';
import { firstInOrder, type Position, RANKS, type Selection, sortKey } from './search-order.js';
import { allOf } from './server-filter.js';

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
  const has = (query: string | undefined) => sql<boolean>`words @@ ${query}::tsquery`;
  const cases = tiers.map((query, tier) => sql`when ${has(query)} then ${sql.lit(tier)}`);
  const tierOf = sql<number>`case ${sql.join(cases, sql` `)} end`;
  const all = await sortFew(store, selection, has(tiers.at(-1)), tierOf);
  if (all.isComplete) return all;

  const positions: Position[] = [];
  const { after, limit } = selection;
  for (const [tier, query] of tiers.entries()) {
    const base = tier * RANKS;
    if (positions.length === limit) break;
    if (tiers.length > 1 && after && after.key >= base + RANKS) continue;
    const rest = { ...selection, limit: limit - positions.length };
    const isInTier = sql<boolean>`${has(query)} and ${tierOf} = ${sql.lit(tier)}`;
    const few = tiers.length > 1 ? await sortFew(store, rest, isInTier, sql.lit(tier)) : all;
    if (few.isComplete) {
      positions.push(...few.positions);
      continue;
    }
    const matches = sql<boolean>`(select ${isInTier} from search_entries
      where server_id = current_reports.server_id)`;
    const found = await firstInOrder(store, {
      ...rest,
      conditions: [...rest.conditions, matches],
      after: after && { ...after, key: after.key - base },
    });
    positions.push(...found.map(({ key, name }) => ({ key: key + base, name })));
  }
  return { ...all, positions };
}

/** Its positions hold only when it is complete. */
async function sortFew(
  store: Store,
  selection: Selection,
  matches: RawBuilder<boolean>,
  tier: RawBuilder<number>,
): Promise<Matches> {
  const { conditions, after, limit } = selection;
  const { rows } = await sql<Matches>`with found as materialized (
      select server_id, ${tier} as tier from search_entries where ${matches} limit ${MAX_COUNTED + 1}
    ), passing as materialized (
      select server.* from found, lateral (
        select tier * ${sql.lit(RANKS)} + ${sortKey(selection)} as key, name from current_reports
        where server_id = found.server_id and ${allOf(conditions)} limit 1) as server
    )
    select (select count(*)::integer from passing) as count,
      (select count(*) <= ${MAX_COUNTED} from found) as "isComplete",
      (select coalesce(json_agg(page order by key, name), '[]') from (
        select * from passing where ${after ? sql`(key, name) > (${after.key}, ${after.name})` : sql`true`}
        order by key, name limit ${limit}) as page) as positions`.execute(store.db);
  return rows[0] ?? { positions: [], count: 0, isComplete: true };
}
