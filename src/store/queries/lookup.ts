import { sql } from 'kysely';
import { isDead } from '../../../scoring/status.js';
import { storable } from '../bulk.js';
import { type EndpointResult, NOTHING_SEEN } from '../reports/endpoint-results.js';
import type { Store } from '../store.js';
import { endpointKey } from './endpoint-key.js';
import { isSameVersion, packageKeys, versionIn } from './package-keys.js';
import {
  SERVER_COLUMNS,
  type ServerRow,
  type ServerSummary,
  serverSummaryOf,
  summaryOfEndpoints,
} from './server-summary.js';

export const LOOKUP_KINDS = ['name', 'url', 'package'] as const;
export type LookupKind = (typeof LOOKUP_KINDS)[number];

/** Anyone can list another's address or package, so one may have many listings. */
export const MAX_MATCHES = 20;

type Row = ServerRow & { endpoints: EndpointResult[] };

export interface Lookup {
  readonly by: LookupKind;
  readonly value: string;
}

/** For a URL or a package, the result is of that remote or package alone. */
export interface LookupMatch extends ServerSummary {
  /** The version of the package that was looked at, whichever was asked about. */
  readonly checkedVersion?: string;
}

export interface LookupResult extends Lookup {
  /** Listed ones first, then by their listing's rank. Empty when we know of none. */
  readonly servers: LookupMatch[];
  /** There are more than `MAX_MATCHES`. */
  readonly truncated: boolean;
}

const REGISTRY_PREFIX = /^\s*(npm|pypi|oci|nuget|mcpb):/i;

const KINDS = {
  name: { keysOf: (name: string) => [name], matches: sql`name = wanted.keys[1]` },
  url: { keysOf: (url: string) => [endpointKey(url)], matches: sql`urls && wanted.keys` },
  package: {
    keysOf: (identifier: string) => packageKeys(identifier.replace(REGISTRY_PREFIX, '')),
    matches: sql`packages && wanted.keys`,
  },
} as const;

/** The servers of each name, endpoint URL or package identifier, delisted ones too, in the order asked. */
export async function lookUpServers(
  store: Store,
  lookups: readonly Lookup[],
  now = new Date(),
): Promise<LookupResult[]> {
  const found = lookups.map((): Row[] => []);
  for (const kind of LOOKUP_KINDS) {
    for (const { place, ...row } of await matchesOf(store, kind, lookups)) found[place]?.push(row);
  }
  return lookups.map(({ by, value }, place) => {
    const rows = found[place] ?? [];
    const servers = rows.slice(0, MAX_MATCHES).flatMap(({ endpoints, ...row }) => {
      const server = serverSummaryOf(row, now);
      if (by === 'name') return server;
      const asked = (by === 'url' ? remotesAt : packagesNamed)(storable(value), endpoints);
      const [least] = asked.toSorted(leastFavourableFirst);
      if (!least) return [];
      const { checkedVersion } = least;
      return { ...summaryOfEndpoints(server, least, asked), ...(checkedVersion && { checkedVersion }) };
    });
    return { by, value, servers, truncated: rows.length > MAX_MATCHES };
  });
}

/** An address that is listed with two transports may answer on only one. */
function remotesAt(url: string, endpoints: readonly EndpointResult[]): EndpointResult[] {
  const key = endpointKey(url);
  const all = endpoints.filter(({ listed }) => listed.kind === 'remote' && endpointKey(listed.url) === key);
  const answering = all.filter(({ status }) => !isDead(status));
  return answering.length > 0 ? answering : all;
}

/** Nothing is known of a version that was not looked at. */
function packagesNamed(value: string, endpoints: readonly EndpointResult[]): EndpointResult[] {
  const type = REGISTRY_PREFIX.exec(value)?.[1]?.toLowerCase();
  const keys = KINDS.package.keysOf(value);
  const version = versionIn(value.replace(REGISTRY_PREFIX, ''));
  const named = endpoints.filter(
    ({ listed }) =>
      listed.kind === 'package' &&
      listed.type === (type ?? listed.type) &&
      packageKeys(listed.identifier, listed.type).some((key) => keys.includes(key)),
  );
  if (version === undefined) return named;
  const exact = named.filter(
    ({ listed, checkedVersion }) =>
      listed.kind === 'package' &&
      isSameVersion(
        listed.type,
        version,
        versionIn(listed.identifier) ?? checkedVersion ?? listed.version ?? '',
      ),
  );
  return exact.length > 0 ? exact : named.map((one) => ({ ...one, ...NOTHING_SEEN, reason: 'skipped' }));
}

function leastFavourableFirst(a: EndpointResult, b: EndpointResult): number {
  return (
    Number(a.capabilities !== null) - Number(b.capabilities !== null) || (a.score ?? -1) - (b.score ?? -1)
  );
}

async function matchesOf(store: Store, kind: LookupKind, lookups: readonly Lookup[]) {
  const { keysOf, matches } = KINDS[kind];
  const wanted = lookups.flatMap(({ by, value }, place) =>
    by === kind ? [{ place, keys: keysOf(storable(value)).map(storable) }] : [],
  );
  if (wanted.length === 0) return [];
  // Without the first `limit` PostgreSQL expects 100 values, and spends 20 ms compiling the query for one.
  const { rows } = await sql<Row & { place: number }>`select wanted.place, found.*
    from (select * from json_to_recordset(${JSON.stringify(wanted)}::text::json) as (place integer, keys text[])
      limit ${wanted.length}) as wanted,
    lateral (select ${sql.raw(SERVER_COLUMNS.join(', '))}, endpoints from current_reports where ${matches}
      order by delisted_at is not null, rank, name limit ${MAX_MATCHES + 1}) as found`.execute(store.db);
  return rows;
}

/** A server's summary by its exact name, a delisted one's too. */
export async function getSummary(
  store: Store,
  name: string,
  now = new Date(),
): Promise<ServerSummary | null> {
  const row = await store.db
    .selectFrom('current_reports')
    .select(SERVER_COLUMNS)
    .where('name', '=', storable(name))
    .executeTakeFirst();
  return row ? serverSummaryOf(row, now) : null;
}
