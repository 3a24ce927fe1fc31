import { type RawBuilder, sql } from 'kysely';
import { z } from 'zod';
import { STATUSES, type Status } from '../../../scoring/report.js';
import type { Store } from '../store.js';
import { cursorName, DEFAULT_PAGE_SIZE, type Page, type PageRequest, pageOf, readCursor } from './paging.js';
import { wordQuery } from './search-words.js';
import { allOf, type Condition, conditionsOf, hasExpiredScore, type ServerFilter } from './server-filter.js';
import { SERVER_COLUMNS, type ServerRow, type ServerSummary, serverSummaryOf } from './server-summary.js';

/** `score`: by status, live first, then best first. `tools`: most first. `updated`: newest listing first. */
export const SORTS = ['score', 'name', 'tools', 'updated'] as const;
export type Sort = (typeof SORTS)[number];

export interface SearchRequest extends ServerFilter, PageRequest {
  /** Words to find in the name, title and description. */
  readonly q?: string;
  /** Default `score`. Ties go by name. */
  readonly sort?: Sort;
}

/** Each ascends, and is indexed together with the name. */
const SORT_KEYS: Readonly<Record<Sort, RawBuilder<number> | null>> = {
  score: sql`rank`,
  name: null,
  tools: sql`(-coalesce(tool_count, -1))`,
  updated: sql`(-listing_updated_ms)`,
};

/** Each status has this many ranks, in the order of `STATUSES`; the last is that of a server with no score. */
const RANKS_A_STATUS = 100_000;
const RANK_WITHOUT_SCORE = sql.raw<number>(`((rank / ${RANKS_A_STATUS} + 1) * ${RANKS_A_STATUS} - 1)`);

const COLUMNS = sql.raw(SERVER_COLUMNS.join(', '));

/** A page of the listed servers that match. Throws `CursorError` for a cursor of another sort. */
export async function searchServers(
  store: Store,
  request: SearchRequest = {},
  now = new Date(),
): Promise<Page<ServerSummary>> {
  const { sort = 'score', limit = DEFAULT_PAGE_SIZE } = request;
  const keySchema = sort === 'updated' ? z.int() : z.int32();
  const after = readCursor(z.tuple([z.literal(sort), keySchema, cursorName]), request.cursor);
  const conditions = [
    sql<boolean>`delisted_at is null`,
    ...conditionsOf(request, now),
    ...textConditions(request.q),
  ];

  const part = (key: RawBuilder<number> | null, ...own: Condition[]) => {
    if (after) own.push(key ? sql`(${key}, name) > (${after[1]}, ${after[2]})` : sql`name > ${after[2]}`);
    return sql`(select ${COLUMNS}, ${key ?? sql`0`} as key from current_reports
      where ${allOf([...conditions, ...own])} order by key, name limit ${limit + 1})`;
  };
  const expired = hasExpiredScore(now);
  const query =
    sort === 'score'
      ? sql`${part(SORT_KEYS.score, sql`${expired} is not true`, ranksOf(request.status))}
          union all ${part(RANK_WITHOUT_SCORE, expired)}
          order by key, name limit ${limit + 1}`
      : part(SORT_KEYS[sort]);

  const { rows } = await query.$castTo<ServerRow & { key: number }>().execute(store.db);
  const page = pageOf(rows, limit, ({ key, name }) => [sort, key, name]);
  return { ...page, items: page.items.map(({ key: _key, ...row }) => serverSummaryOf(row, now)) };
}

/** The stretch of the rank index that holds these statuses, so that the others are not read past. */
function ranksOf(statuses: readonly Status[] = []): Condition {
  if (statuses.length === 0) return sql`true`;
  const starts = statuses.map((status) => (STATUSES.indexOf(status) + 1) * RANKS_A_STATUS);
  return sql`rank >= ${Math.min(...starts)} and rank < ${Math.max(...starts) + RANKS_A_STATUS}`;
}

function textConditions(text = ''): Condition[] {
  if (text.trim() === '') return [];
  const query = wordQuery(text);
  return [query === null ? sql`false` : sql`words @@ ${query}::tsquery`];
}
