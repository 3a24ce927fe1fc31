import { HTTPException } from 'hono/http-exception';
import { counted, figure } from '../../../common/text/wording.js';
import {
  getStats,
  listEvents,
  type SearchRequest,
  type SearchResult,
  searchServers,
  withLastSeen,
} from '../../../store/queries/index.js';
import type { Store } from '../../../store/store.js';
import { searchQuerySchema } from '../../api/search-query.js';
import { describeIssues } from '../../http/invalid-request.js';
import type { SitePage } from '../layout.js';
import { Census } from './census.js';
import { ExactMatches, exactMatches } from './exact-matches.js';
import { SearchForm } from './search-form.js';
import { ServerList } from './server-list.js';

const ESCALATIONS_SHOWN = 5;
const DESCRIPTION =
  'Whether an MCP server works, what its tools can do, and whether it is what it says it is.';

export async function homePage(store: Store, query: Record<string, string[]>, now: Date): Promise<SitePage> {
  const search = readSearch(query);
  const [result, exact, stats, escalations] = await Promise.all([
    searchServers(store, search, now),
    exactMatches(store, search, now),
    getStats(store, now),
    listEvents(store, { alerts: ['escalation'], limit: ESCALATIONS_SHOWN }),
  ]);
  const { items, nextCursor } = result;
  const others = await withLastSeen(
    store,
    items.filter(({ name }) => !exact.some(({ server }) => server.name === name)),
  );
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
          <ExactMatches matches={exact} search={search} />
          {(others.length > 0 || exact.length === 0) && (
            <h2>{isFiltered ? 'Matching servers' : 'All servers'}</h2>
          )}
          {others.length > 0 && (
            <p class="small muted">{isFiltered ? countOf(result) : `${counted(stats.servers, 'server')}.`}</p>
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
  if (parsed.success)
    return { ...parsed.data, sort: parsed.data.sort ?? (parsed.data.q ? 'relevance' : undefined) };
  throw new HTTPException(400, { message: describeIssues(parsed.error, given) });
}

function countOf({ total, totalIsExact }: SearchResult): string {
  if (!totalIsExact) return `${figure(total)} or more servers match.`;
  return `${counted(total, 'server matches', 'servers match')}.`;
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
