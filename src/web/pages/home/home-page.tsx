import { HTTPException } from 'hono/http-exception';
import {
  getStats,
  listEvents,
  lookUpServers,
  type SearchRequest,
  type ServerSummary,
  searchServers,
} from '../../../store/queries/index.js';
import type { Store } from '../../../store/store.js';
import { searchQuerySchema } from '../../api/search-query.js';
import { describeIssues } from '../../http/invalid-request.js';
import type { SitePage } from '../layout.js';
import { Census } from './census.js';
import { SearchForm } from './search-form.js';
import { ServerList } from './server-list.js';

const ESCALATIONS_SHOWN = 5;
const DESCRIPTION =
  'Whether an MCP server works, what its tools can do, and whether it is what it says it is.';

export async function homePage(store: Store, query: Record<string, string[]>, now: Date): Promise<SitePage> {
  const search = readSearch(query);
  const [{ items, nextCursor }, exact, stats, escalations] = await Promise.all([
    searchServers(store, search, now),
    exactMatches(store, search, now),
    getStats(store, now),
    listEvents(store, { alerts: ['escalation'], limit: ESCALATIONS_SHOWN }),
  ]);
  const others = items.filter(({ name }) => !exact.some((one) => one.name === name));
  const { cursor, sort, limit, ...filters } = search;
  const isFiltered = queryOf(filters) !== '';

  const body = (
    <>
      <div class="lead">
        <h1>Look before you connect an agent</h1>
        <p>{DESCRIPTION} Every answer comes with its evidence.</p>
      </div>
      <SearchForm search={search} findings={stats.findings} isFiltered={isFiltered} />
      <div class="split">
        <section id="servers">
          {exact.length > 0 && (
            <>
              <h2>With that name, address or package</h2>
              <p class="small muted">For an address or a package, the result is of that alone.</p>
              <ServerList servers={exact} />
            </>
          )}
          {(others.length > 0 || exact.length === 0) && (
            <h2>{isFiltered ? 'Matching servers' : 'All servers'}</h2>
          )}
          {(Boolean(search.lacks?.length) || search.risk?.includes('low')) && (
            <p class="small muted">
              A listing lacks a capability, or has a low risk, only if we saw the tools of all its packages
              and working remotes. One with a package that we did not run is left out, even if we saw its
              remote. To ask about that remote alone, search for its address.
            </p>
          )}
          {others.length > 0 && <ServerList servers={others} />}
          {others.length + exact.length === 0 && <NoServers isEmpty={stats.servers === 0} />}
          <p class="pager">
            <span class="links">
              {cursor && <a href={`/${queryOf({ ...search, cursor: undefined })}`}>First page</a>}
              <a href={`/v1/servers${queryOf(search)}`}>As JSON</a>
            </span>
            {nextCursor && (
              <a class="button" rel="next" href={`/${queryOf({ ...search, cursor: nextCursor })}#servers`}>
                Next page
              </a>
            )}
          </p>
        </section>
        <Census stats={stats} escalations={escalations.items} />
      </div>
    </>
  );
  return {
    title: search.q ? `${search.q}: search` : 'MCP servers',
    description: DESCRIPTION,
    path: '/',
    body,
  };
}

/** The API's parameters. Others are dropped, not refused, since shared links pick up trackers. */
function readSearch(query: Record<string, string[]>): SearchRequest {
  const known = Object.entries(query).filter(([key]) => Object.hasOwn(searchQuerySchema.shape, key));
  const given = Object.fromEntries(known.map(([key, values]) => [key, values.join(',')]));
  const parsed = searchQuerySchema.safeParse(given);
  if (parsed.success) return parsed.data;
  throw new HTTPException(400, { message: describeIssues(parsed.error, given) });
}

/** A search may be a URL or a package, pasted from a client's settings. */
async function exactMatches(
  store: Store,
  { q = '', cursor }: SearchRequest,
  now: Date,
): Promise<ServerSummary[]> {
  const value = q.trim();
  if (cursor || !/^\S*[/@:.-]\S*$/.test(value)) return [];
  const kinds = /^https?:/i.test(value) ? (['url'] as const) : (['name', 'package'] as const);
  const results = await lookUpServers(
    store,
    kinds.map((by) => ({ by, value })),
    now,
  );
  return [...new Map(results.flatMap(({ servers }) => servers).map((one) => [one.name, one])).values()];
}

function queryOf(search: SearchRequest): string {
  const given = Object.entries(search)
    .map(([key, value]): [string, string] => [key, String(value ?? '')])
    .filter(([, value]) => value !== '');
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

function NoServers({ isEmpty }: { isEmpty: boolean }) {
  if (isEmpty) {
    return (
      <p class="empty">
        Nothing has been published yet. <code>assay run</code> reads a registry and fills this list.
      </p>
    );
  }
  return (
    <p class="empty">
      No listed server matches. For one that we do not list, run <code>assay check URL</code>.
    </p>
  );
}
