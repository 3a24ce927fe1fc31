import { sql } from 'kysely';
import type { Listing } from '../../../scoring/observation/listing.js';
import type { Observation } from '../../../scoring/observation/observation.js';
import { isListingOfRun } from '../own-listings.js';
import { unpackObservations } from '../packing/observation.js';
import { NO_MEMORY, type ServerMemory } from '../server-memory.js';
import type { Store } from '../store.js';
import type { Run } from './runs.js';
import { HAS_NO_RESULT } from './targets.js';

/** What is stored of a server whose packages are due. */
export interface PackageContext {
  readonly listing: Listing;
  /** JSON of what this run has found so far. */
  readonly unjudged: string | null;
  readonly memory: ServerMemory;
  /** The observation behind its published report, when that has packages. */
  readonly published: Observation | undefined;
}

/** The servers whose published report rests on a look at their packages. */
export async function serversWithPackageResults(store: Store): Promise<Set<number>> {
  const rows = await store.db
    .selectFrom('current_reports')
    .select('server_id')
    .where('package_outcomes', 'is not', null)
    .execute();
  return new Set(rows.map(({ server_id }) => server_id));
}

/** The servers with packages and no result: those yet to be tried, or else those with a failed install. */
export async function pendingPackageServers(
  store: Store,
  runId: number,
  installFailed = false,
): Promise<number[]> {
  const rows = await selectPending(store, runId, installFailed).orderBy('server_id').execute();
  return rows.map(({ server_id }) => server_id);
}

/** `undefined` when the server is not among `pendingPackageServers`, because another process dealt with it. */
export async function packageContextOf(
  store: Store,
  run: Pick<Run, 'id' | 'sourceId'>,
  serverId: number,
  installFailed = false,
): Promise<PackageContext | undefined> {
  const row = await selectPending(store, run.id, installFailed)
    .innerJoin('listings', 'listings.server_id', 'target.server_id')
    .leftJoin('current_reports as current', 'current.server_id', 'target.server_id')
    .leftJoin('observations', (join) =>
      join
        .onRef('observations.server_id', '=', 'current.server_id')
        .onRef('observations.run_id', '=', 'current.run_id')
        .on('current.package_outcomes', 'is not', null),
    )
    .select(['listing', 'unjudged', 'memory', 'observations.digest', 'observations.nightly'])
    .where('target.server_id', '=', serverId)
    .where(isListingOfRun(run.sourceId))
    .executeTakeFirst();
  if (!row) return undefined;
  const { listing, unjudged, memory, digest, nightly } = row;
  let published: Observation | undefined;
  if (digest !== null && nightly !== null) {
    for await (const [one] of unpackObservations(store.db, [{ digest, nightly }]))
      published = one?.observation;
  }
  return {
    listing: JSON.parse(listing),
    unjudged,
    memory: memory ? JSON.parse(memory) : NO_MEMORY,
    published,
  };
}

/** Keeps what has been found of a server until it can be judged, so that a resumed run need not ask again. */
export async function saveUnjudged(
  store: Store,
  runId: number,
  found: { readonly serverId: number },
  installFailed = false,
): Promise<void> {
  await store.db
    .updateTable('run_targets')
    .set({ unjudged: JSON.stringify(found), install_failed: installFailed })
    .where('run_id', '=', runId)
    .where('server_id', '=', found.serverId)
    .where('install_failed', '=', false)
    .execute();
}

/** How many packages of each type the run's servers list. */
export async function packagesByType(store: Store, runId: number): Promise<Map<string, number>> {
  const { rows } = await sql<{ type: string; count: number }>`select type, count(*)::int
    from run_targets, unnest(package_types) as type where run_id = ${runId} group by type`.execute(store.db);
  return new Map(rows.map(({ type, count }) => [type, count]));
}

function selectPending(store: Store, runId: number, installFailed: boolean) {
  return store.db
    .selectFrom('run_targets as target')
    .select('target.server_id')
    .where('target.run_id', '=', runId)
    .where(sql<boolean>`package_types <> '{}'`)
    .where('install_failed', '=', installFailed)
    .where(HAS_NO_RESULT);
}
