import { sql } from 'kysely';
import { wasReadPlainly } from '../../../scoring/drift/surface.js';
import { METHOD } from '../../../scoring/method.js';
import { type EarlierVisit, FULL_PROBE_NIGHTS } from '../../../scoring/observation/carried.js';
import { DAY_MS } from '../../common/units.js';
import { anyOf, pagesOf, storable } from '../bulk.js';
import { isListingOfRun } from '../own-listings.js';
import { DIGEST_OF_LISTING } from '../reports/current-row.js';
import { NO_MEMORY, type ServerMemory } from '../server-memory.js';
import type { Store } from '../store.js';

const TARGETS_A_PAGE = 2000;
/** With a day to spare, since runs do not start on the minute. It holds when runs are missed, or are not nightly. */
const MAX_CARRIED_MS = (FULL_PROBE_NIGHTS + 1) * DAY_MS;

export interface TargetRemote {
  readonly type: string;
  readonly url: string;
  /** Other listings name this origin too. */
  readonly sharedOrigin: boolean;
  /** A baseline of its server was read by a client without capabilities. */
  readonly alsoPlainTools?: boolean;
  /** Set when it need not be sent every probe. */
  readonly earlier?: EarlierVisit;
}

/** All that probing needs to know of a server. */
export interface RunTarget {
  readonly serverId: number;
  /** The registrable domain of its first remote; empty when it has none. */
  readonly host: string;
  readonly remotes: readonly TargetRemote[];
  /** The type of each of its packages, when the run has to deal with them after the remotes. */
  readonly packageTypes?: readonly string[];
}

/** For `run_targets as target`. `offset 0` keeps it a look-up by key: these tables fill too quickly for their statistics. */
export const HAS_NO_RESULT = sql<boolean>`not exists (select from staged_results staged
  where staged.run_id = target.run_id and staged.server_id = target.server_id offset 0)`;

/** A server that fails its `first` try is probed again late in the run, and only then recorded. */
export type Attempt = 'first' | 'second';

/** The targets whose remotes have no result yet and are due this attempt; of `serverIds` only, when given. */
export async function pendingTargets(
  store: Store,
  runId: number,
  attempt: Attempt,
  serverIds?: readonly number[],
): Promise<RunTarget[]> {
  const run = await store.db
    .selectFrom('runs')
    .select(['scope', 'source_id'])
    .where('id', '=', runId)
    .executeTakeFirstOrThrow();
  const { full, only } = JSON.parse(run.scope);
  const isFull = full === true || only !== null;
  const pages = pagesOf<{
    server_id: number;
    host: string;
    remotes: string;
    package_types: string[];
    memory: string | null;
    same_listing: boolean | null;
  }>((last) =>
    store.db
      .selectFrom('run_targets as target')
      .select(['server_id', 'host', 'remotes', 'package_types'])
      .select((query) =>
        query
          .selectFrom('current_reports as known')
          .select('known.memory')
          .whereRef('known.server_id', '=', 'target.server_id')
          .as('memory'),
      )
      .select(sameListing(run.source_id).as('same_listing'))
      .where('run_id', '=', runId)
      .where('failed_once', '=', attempt === 'second')
      .where('server_id', '>', last?.server_id ?? 0)
      .$if(serverIds !== undefined, (query) => query.where('server_id', '=', anyOf(serverIds ?? [])))
      .where('unjudged', 'is', null)
      .where(sql<boolean>`(remotes <> '[]' or package_types = '{}')`)
      .where(HAS_NO_RESULT)
      .orderBy('server_id')
      .limit(TARGETS_A_PAGE)
      .execute(),
  );
  const targets: RunTarget[] = [];
  for await (const page of pages) {
    for (const { server_id: serverId, host, remotes, package_types: packageTypes, ...known } of page) {
      const memory: ServerMemory = known.memory === null ? NO_MEMORY : JSON.parse(known.memory);
      const visits = known.same_listing && !isFull ? standingVisits(memory) : [];
      targets.push({ serverId, host, remotes: remotesOf(remotes, memory, visits), packageTypes });
    }
  }
  return targets;
}

/** Whether the run's listing of the target is the one that its published report was judged on. */
function sameListing(sourceId: number) {
  return sql<
    boolean | null
  >`(select listing_digest from current_reports where server_id = target.server_id) = (
    select ${DIGEST_OF_LISTING} from listings
    where server_id = target.server_id and ${isListingOfRun(sourceId)})`;
}

function standingVisits({ lastNight, method }: ServerMemory): readonly EarlierVisit[] {
  if (!lastNight?.quietNightsLeft || method !== METHOD) return [];
  return lastNight.visits.filter(({ carried }) =>
    carried.every(({ observedAt }) => Date.now() - Date.parse(observedAt) < MAX_CARRIED_MS),
  );
}

function remotesOf(
  stored: string,
  { history }: ServerMemory,
  visits: readonly EarlierVisit[],
): TargetRemote[] {
  const remotes: TargetRemote[] = JSON.parse(stored);
  const hasPlainBaseline = history?.baselines.some((old) => old.package === undefined && wasReadPlainly(old));
  return remotes.map((remote) => {
    const earlier = visits.find(({ url, type }) => url === remote.url && type === remote.type);
    return { ...remote, ...(hasPlainBaseline && { alsoPlainTools: true }), ...(earlier && { earlier }) };
  });
}

export async function markFailedOnce(
  store: Store,
  runId: number,
  serverIds: readonly number[],
): Promise<void> {
  if (serverIds.length === 0) return;
  await store.db
    .updateTable('run_targets')
    .set({ failed_once: true })
    .where('run_id', '=', runId)
    .where('server_id', '=', anyOf(serverIds))
    .execute();
}

/** The remotes that asked for credentials, of the servers that an unfinished run has found gated. */
export async function gatedUrls(store: Store, runId: number): Promise<string[]> {
  const { rows } = await sql<{ url: string }>`select endpoint->'listed'->>'url' as url
    from staged_results staged, json_array_elements(coalesce(current_row->'endpoints',
      (select endpoints::json from current_reports
        where server_id = staged.server_id and run_id = staged.renews_run_id))) as endpoint
    where run_id = ${runId} and status = 'auth_required' and endpoint->>'status' = 'auth_required'
      and endpoint->'listed'->>'kind' = 'remote'`.execute(store.db);
  return rows.map(({ url }) => url);
}

export async function runProgress(store: Store, runId: number): Promise<{ done: number; total: number }> {
  const { rows } = await sql<{ done: number; total: number }>`select
    (select count(*)::int from staged_results where run_id = ${runId}) as done,
    (select count(*)::int from run_targets where run_id = ${runId}) as total`.execute(store.db);
  return rows[0] ?? { done: 0, total: 0 };
}

/** The ids of the servers with one of these names, or a name that starts with a prefix. Give both in lower case. */
export async function serversNamed(
  store: Store,
  names: readonly string[],
  prefixes: readonly string[],
): Promise<Set<number>> {
  if (names.length + prefixes.length === 0) return new Set();
  const { rows } = await sql<{ id: number }>`select id from servers
    where lower(name) = ${anyOf(names.map(storable))}
      or lower(name) ^@ ${anyOf(prefixes.map(storable))}`.execute(store.db);
  return new Set(rows.map(({ id }) => id));
}
