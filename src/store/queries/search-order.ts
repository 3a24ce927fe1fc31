import { type RawBuilder, sql } from 'kysely';
import { STATUSES, type Status } from '../../../scoring/report.js';
import type { Store } from '../store.js';
import { allOf, type Condition, hasExpiredScore } from './server-filter.js';

/**
 * `score`: by status, live first, then best first. `tools`: most first. `updated`: newest listing first.
 * `relevance`: by where the words were found, an exact name first, and then as `score`.
 */
export const SORTS = ['score', 'name', 'tools', 'updated', 'relevance'] as const;
export type Sort = (typeof SORTS)[number];

/** A server's place in an order. Both ascend. */
export interface Position {
  readonly key: number;
  readonly name: string;
}

/** The servers that are wanted, apart from their words. */
export interface Selection {
  readonly sort: Sort;
  readonly conditions: readonly Condition[];
  readonly status: readonly Status[] | undefined;
  readonly after: Position | undefined;
  readonly limit: number;
  readonly now: Date;
}

/** Each is indexed together with the name. */
const INDEXED_KEYS: Readonly<Record<Sort, RawBuilder<number> | null>> = {
  score: sql`rank`,
  relevance: sql`rank`,
  name: null,
  tools: sql`(-coalesce(tool_count, -1))`,
  updated: sql`(-listing_updated_ms)`,
};

/** Each status has this many ranks, in the order of `STATUSES`; the last is that of a server with no score. */
const RANKS_A_STATUS = 100_000;
const RANK_WITHOUT_SCORE = sql.raw<number>(`((rank / ${RANKS_A_STATUS} + 1) * ${RANKS_A_STATUS} - 1)`);
/** Above every rank. */
export const RANKS = (STATUSES.length + 1) * RANKS_A_STATUS;

const isRanked = (sort: Sort) => sort === 'score' || sort === 'relevance';

/** The key of a row of `current_reports`. */
export function sortKey({ sort, now }: Selection): RawBuilder<number> {
  if (!isRanked(sort)) return INDEXED_KEYS[sort] ?? sql`0`;
  return sql`case when ${hasExpiredScore(now)} then ${RANK_WITHOUT_SCORE} else rank end`;
}

/** Reads along the order's index until it has `limit` servers, which is quick when many are wanted. */
export async function firstInOrder(store: Store, selection: Selection): Promise<Position[]> {
  const { sort, conditions, status, after, limit, now } = selection;
  const part = (key: RawBuilder<number> | null, ...own: Condition[]) => {
    if (after)
      own.push(key ? sql`(${key}, name) > (${after.key}, ${after.name})` : sql`name > ${after.name}`);
    return sql<Position>`(select ${key ?? sql`0`} as key, name from current_reports
      where ${allOf([...conditions, ...own])} order by key, name limit ${limit})`;
  };
  const expired = hasExpiredScore(now);
  const query = isRanked(sort)
    ? sql<Position>`${part(INDEXED_KEYS.score, sql`${expired} is not true`, ranksOf(status))}
        union all ${part(RANK_WITHOUT_SCORE, expired)}
        order by key, name limit ${limit}`
    : part(INDEXED_KEYS[sort]);
  return (await query.execute(store.db)).rows;
}

/** The stretch of the rank index that holds these statuses, so that the others are not read past. */
function ranksOf(statuses: readonly Status[] = []): Condition {
  if (statuses.length === 0) return sql`true`;
  const starts = statuses.map((status) => (STATUSES.indexOf(status) + 1) * RANKS_A_STATUS);
  return sql`rank >= ${Math.min(...starts)} and rank < ${Math.max(...starts) + RANKS_A_STATUS}`;
}
