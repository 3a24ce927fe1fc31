import { sql } from 'kysely';
import { z } from 'zod';
import { nameSpellings, type SearchableTool } from '../search/entry.js';
import { withFacts } from '../search/facts.js';
import { type TextQuery, textQuery } from '../search/text-query.js';
import type { Store } from '../store.js';
import { getSummary } from './lookup.js';
import { cursorName, DEFAULT_PAGE_SIZE, type Page, type PageRequest, pageOf, readCursor } from './paging.js';
import { allServers, MAX_COUNTED, serversWithWords } from './search-matches.js';
import type { Position, Selection, Sort } from './search-order.js';
import { allOf, conditionsOf, type FilterName, failedFilters, type ServerFilter } from './server-filter.js';
import { SERVER_COLUMNS, type ServerRow, type ServerSummary, serverSummaryOf } from './server-summary.js';

export interface SearchRequest extends ServerFilter, PageRequest {
  /** Words to find in the listing's name, title and description, or in one tool's name and description. */
  readonly q?: string;
  /** Default `score`. Ties go by name. */
  readonly sort?: Sort;
}

export interface FoundServer extends ServerSummary {
  /** As many as three of its tools that have the words, the best first. A poisoned tool is never one. */
  readonly matchedTools: SearchableTool[];
}

export interface SearchResult extends Page<FoundServer> {
  /** How many servers match, on all pages. */
  readonly total: number;
  /** Otherwise counting stopped early, and `total` or more match. */
  readonly totalIsExact: boolean;
  /** The listed server whose name is `q`, when the filters leave it out. */
  readonly excluded: { readonly name: string; readonly fails: FilterName[] } | null;
}

const COLUMNS = sql.raw(SERVER_COLUMNS.join(', '));

/** A page of the listed servers that match. Throws `CursorError` for a cursor of another sort. */
export async function searchServers(
  store: Store,
  request: SearchRequest = {},
  now = new Date(),
): Promise<SearchResult> {
  const { sort = 'score', limit = DEFAULT_PAGE_SIZE, status } = request;
  const keySchema = { updated: z.int(), relevance: z.int32().nonnegative() }[sort as string] ?? z.int32();
  const cursor = readCursor(z.tuple([z.literal(sort), keySchema, cursorName]), request.cursor);
  const after = cursor && { key: cursor[1], name: cursor[2] };
  const filters = conditionsOf(request, now);
  const conditions = [sql<boolean>`delisted_at is null`, ...filters];
  const selection = { sort, conditions, status, after, limit: limit + 1, now };

  const text = request.q?.trim() ?? '';
  const query = text === '' ? undefined : textQuery(text);
  const { positions, count, isComplete } = query
    ? await serversWithWords(store, selection, {
        tiers: query.tiers.slice(sort === 'relevance' ? 0 : -1).map((tier) => withFacts(tier, request)),
        wholeWords: withFacts(query.wholeWords, request),
        isOneWord: query.isOneWord,
        isFiltered: filters.length > 0,
      })
    : await allServers(store, selection);
  const page = pageOf(positions, limit, ({ key, name }) => [sort, key, name]);
  const isOnlyPage = !after && page.nextCursor === null;
  return {
    items: await serversAt(store, page.items, selection, query),
    nextCursor: page.nextCursor,
    total: isOnlyPage ? positions.length : Math.min(Math.max(count, positions.length), MAX_COUNTED),
    totalIsExact: isComplete || isOnlyPage,
    excluded: query && filters.length > 0 ? await excludedServer(store, text, request, now) : null,
  };
}

/** The conditions are applied again, in case a run was published since the positions were read. */
async function serversAt(
  store: Store,
  positions: readonly Position[],
  { conditions, now }: Selection,
  query: TextQuery | undefined,
): Promise<FoundServer[]> {
  if (positions.length === 0) return [];
  // The tools of an entry that waits to be made anew may have been found poisoned meanwhile.
  const toolsColumn = query
    ? sql`(select tools from search_entries entry where server_id = current_reports.server_id
        and not exists (select from search_queue where server_id = entry.server_id))`
    : sql`null`;
  const { rows } = await sql<ServerRow & { tools: string | null }>`select server.*
    from unnest(${positions.map(({ name }) => name)}::text[]) with ordinality as wanted (wanted_name, place),
    lateral (select ${COLUMNS}, ${toolsColumn} as tools from current_reports
      where name = wanted_name and ${allOf(conditions)} limit 1) as server
    order by place`.execute(store.db);
  return rows.map(({ tools, ...row }) => ({
    ...serverSummaryOf(row, now),
    matchedTools: query && tools ? query.bestTools(JSON.parse(tools), nameSpellings(row)) : [],
  }));
}

async function excludedServer(store: Store, name: string, filter: ServerFilter, now: Date) {
  const server = await getSummary(store, name, now);
  const fails = server?.delistedAt === null ? await failedFilters(store, server, filter, now) : [];
  return fails.length > 0 ? { name, fails } : null;
}
