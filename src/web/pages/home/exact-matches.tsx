import { listed, spelledOut } from '../../../common/text/wording.js';
import {
  type FilterName,
  failedFilters,
  type LookupResult,
  lookUpServers,
  type SearchRequest,
  type ServerSummary,
  withLastSeen,
} from '../../../store/queries/index.js';
import type { Store } from '../../../store/store.js';
import { ServerLink } from '../parts/text.js';
import { FILTER_LABELS } from './search-form.js';
import { ServerList } from './server-list.js';

export interface ExactMatch {
  readonly server: ServerSummary;
  readonly fails: readonly FilterName[];
}

/** A search may be a name, or a URL or package pasted from a client's settings. */
export async function exactMatches(store: Store, search: SearchRequest, now: Date): Promise<ExactMatch[]> {
  const value = search.q?.trim() ?? '';
  if (search.cursor || !/^\S+$/.test(value)) return [];
  const results = await lookUpServers(
    store,
    kindsOf(value).map((by) => ({ by, value })),
    now,
  );
  // What we last saw is of a whole listing, so it is not given for one address or package.
  const found = await Promise.all(
    results.map(({ by, servers }) => (by === 'name' ? withLastSeen(store, servers) : servers)),
  );
  const servers = new Map(found.flat().map((one) => [one.name, one]));
  return Promise.all(
    [...servers.values()].map(async (server) => ({
      server,
      fails: await failedFilters(store, server, search, now),
    })),
  );
}

function kindsOf(value: string): LookupResult['by'][] {
  if (/^https?:/i.test(value)) return ['url'];
  return /[/@:.-]/.test(value) ? ['name', 'package'] : ['name'];
}

/** One that fails the filters is named, but not listed as though it passed. */
export function ExactMatches({ matches, search }: { matches: readonly ExactMatch[]; search: SearchRequest }) {
  if (matches.length === 0) return null;
  const passing = matches.filter(({ fails }) => fails.length === 0).map(({ server }) => server);
  const wordsFor = (filter: FilterName) => {
    const values = [search[filter]].flat().map((value) => spelledOut(String(value)));
    return `“${FILTER_LABELS[filter]}: ${values.join(', ')}”`;
  };
  return (
    <>
      <h2>With that name, address or package</h2>
      <p class="small muted">For an address or a package, the result is of that alone.</p>
      {passing.length > 0 && <ServerList servers={passing} />}
      {matches.map(
        ({ server, fails }) =>
          fails.length > 0 && (
            <p class="notice">
              <ServerLink name={server.name} /> fails your {fails.length === 1 ? 'filter' : 'filters'}{' '}
              {listed(fails.map(wordsFor))}.
            </p>
          ),
      )}
    </>
  );
}
