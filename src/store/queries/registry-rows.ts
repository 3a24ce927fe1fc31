import { sql } from 'kysely';
import type { JsonObject } from '../../../json/values.js';
import type { Listing } from '../../../scoring/observation/listing.js';
import { anyOf, storable } from '../bulk.js';
import { OWN_SOURCE_ID } from '../own-listings.js';
import { DIGEST_OF_LISTING } from '../reports/current-row.js';
import type { EndpointResult } from '../reports/endpoint-results.js';
import { STALE_SCORE_DAYS, staleCutoff } from '../reports/staleness.js';
import type { Store } from '../store.js';
import { cursorName, type Page, pageOf, readCursor } from './paging.js';
import { allOf, type Condition, conditionsOf, passingEndpoints, type ServerFilter } from './server-filter.js';
import {
  SERVER_COLUMNS,
  type ServerRow,
  type ServerSummary,
  serverSummaryOf,
  summaryOfEndpoints,
} from './server-summary.js';

/** What an operator offers as a sub-registry. */
export interface RegistryOffer {
  readonly filter: ServerFilter;
  /** Offered whole, whatever the filter says. */
  readonly allowed?: readonly string[];
  /** Never offered. */
  readonly denied?: readonly string[];
  /** Nothing but `allowed` is offered. */
  readonly onlyAllowed?: boolean;
  /** When the filter took effect. Any server may have dropped out then. */
  readonly since: Date;
}

export interface RegistryRequest {
  readonly limit: number;
  readonly cursor?: string;
  readonly name?: string;
  /** A part of the name, in any case. */
  readonly search?: string;
  readonly version?: string;
  readonly updatedSince?: Date;
  /** Also the rows that are not `offered`. */
  readonly includeWithdrawn?: boolean;
}

export interface RegistryRow {
  readonly serverJson: JsonObject;
  readonly listing: Listing;
  /** Of the remotes and packages that are offered. */
  readonly summary: ServerSummary;
  /** The remotes and packages that pass the filter. `null` when no filter applies, or the row is not offered. */
  readonly passed: readonly EndpointResult[] | null;
  /** It is listed and not denied, and it is allowed or a remote or package of it passes the filter. */
  readonly offered: boolean;
  /** The report is of this listing, and not of one that a sync has since replaced. */
  readonly judged: boolean;
  /** When the listing, our result or `offered` last changed. */
  readonly updatedAt: Date;
}

interface Row extends ServerRow {
  server_json: string;
  listing: string;
  passed: EndpointResult[] | null;
  offered: boolean;
  judged: boolean;
  updated_at: Date;
}

/** Of several sources' listings, the operator's own, else the one that was judged, else that of the source added last. */
const LISTING = sql`lateral (
  select server_json, listing,
    coalesce(listing_digest = ${DIGEST_OF_LISTING}, true) as judged
  from listings where listings.server_id = current_reports.server_id
  order by listings.delisted_at is not null, source_id = ${OWN_SOURCE_ID} desc, judged desc, source_id desc limit 1) as listed`;

/** Servers by name, each with its latest listing. */
export async function listRegistryRows(
  store: Store,
  offer: RegistryOffer,
  request: RegistryRequest,
  now = new Date(),
): Promise<Page<RegistryRow>> {
  const filter = conditionsOf(offer.filter, now);
  const isFiltered = filter.length > 0;
  // Most rows have one endpoint, and their own columns rule it out at far less cost.
  const mayPass = sql`(${allOf(filter)} or jsonb_array_length(endpoints) > 1)`;
  const passed = isFiltered ? passingEndpoints(offer.filter, now) : sql`null::jsonb`;
  // A result vouches only for the addresses that it was made from.
  const passes = isFiltered ? sql`judged and ${mayPass} and ${passed} is not null` : sql`true`;
  const { allowed, denied, onlyAllowed } = offer;
  const isAllowed = isNamed(allowed);
  const offered = sql<boolean>`(delisted_at is null and not ${isNamed(denied)}
    and (${isAllowed} or ${onlyAllowed ? sql`false` : passes}))`;
  const hasRules = isFiltered || Boolean(allowed ?? denied ?? onlyAllowed);
  // A result that nobody renews changes by growing too old to pass a filter.
  const updatedAt = sql`date_trunc('milliseconds', greatest(changed_at, ${hasRules ? offer.since : null},
    case when observed_at < ${staleCutoff(now)} then observed_at + ${`${STALE_SCORE_DAYS * 24} hours`}::interval end))`;

  const conditions = conditionsOfRequest(request);
  if (!request.includeWithdrawn) conditions.push(offered);
  if (request.updatedSince)
    conditions.push(sql`${updatedAt} > to_timestamp(${request.updatedSince.getTime() / 1000})`);
  const { rows } = await sql<Row>`select ${sql.raw(SERVER_COLUMNS.join(', '))}, listed.*,
      case when ${offered} and not ${isAllowed} then ${passed} end as passed, ${offered} is true as offered, ${updatedAt} as updated_at
    from current_reports, ${LISTING}
    where ${allOf(conditions)} order by name limit ${request.limit + 1}`.execute(store.db);

  const page = pageOf(rows, request.limit, ({ name }) => name);
  return { ...page, items: page.items.map((row) => registryRowOf(row, now)) };
}

function isNamed(names: readonly string[] = []): Condition {
  return names.length > 0 ? sql`(name = ${anyOf(names.map(storable))})` : sql`false`;
}

function conditionsOfRequest({ cursor, name, search, version }: RegistryRequest): Condition[] {
  const after = readCursor(cursorName, cursor);
  const conditions: Condition[] = [];
  if (after !== undefined) conditions.push(sql`name > ${after}`);
  if (name !== undefined) conditions.push(sql`name = ${storable(name)}`);
  if (search) conditions.push(sql`strpos(lower(name), lower(${storable(search)}::text collate "C")) > 0`);
  if (version !== undefined) conditions.push(sql`listing_version = ${storable(version)}`);
  return conditions;
}

function registryRowOf(
  { server_json, listing, passed, offered, judged, updated_at, ...row }: Row,
  now: Date,
): RegistryRow {
  const server = serverSummaryOf(row, now);
  const [best] = passed?.toSorted((a, b) => (b.score ?? -1) - (a.score ?? -1)) ?? [];
  return {
    serverJson: JSON.parse(server_json),
    listing: JSON.parse(listing),
    summary: passed && best ? summaryOfEndpoints(server, best, passed) : server,
    passed,
    offered,
    judged,
    updatedAt: updated_at,
  };
}
