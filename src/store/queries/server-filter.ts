import { type RawBuilder, sql } from 'kysely';
import type { Capability, Risk } from '../../../classifier/types.js';
import type { Band, Status } from '../../../scoring/report.js';
import { storable } from '../bulk.js';
import { staleCutoff } from '../reports/staleness.js';
import type { Store } from '../store.js';
import type { ServerSummary } from './server-summary.js';

/** A server must meet every part that is given. An empty list is as good as none. */
export interface ServerFilter {
  /** Any of these. */
  readonly status?: readonly Status[];
  /** `low` needs the tools of every remote and package to have been seen. */
  readonly risk?: readonly Risk[];
  readonly band?: readonly Band[];
  /** All of these. */
  readonly capability?: readonly Capability[];
  readonly finding?: readonly string[];
  /** None of these, as seen in the last seven days on every package and every remote that is not dead. */
  readonly lacks?: readonly Capability[];
  /** A gated server's score is of its gate alone, so it counts only when `status` asks for such servers. */
  readonly minScore?: number;
}

export const FILTER_NAMES = ['status', 'risk', 'band', 'capability', 'finding', 'lacks', 'minScore'] as const;
export type FilterName = (typeof FILTER_NAMES)[number];

export type Condition = RawBuilder<boolean>;

/** The row's stale score is too old to stand, though no run has withdrawn it yet. It may be `null` for false. */
export function hasExpiredScore(now: Date): Condition {
  return sql`(stale_score_at < ${staleCutoff(now)})`;
}

/** The filter as conditions on `current_reports`. */
export function conditionsOf(filter: ServerFilter, now: Date): Condition[] {
  return [...namedConditions(filter, now).values()];
}

function namedConditions(filter: ServerFilter, now: Date): Map<FilterName, Condition> {
  const { status, risk, band, capability, finding, lacks, minScore } = filter;
  const standing = sql`${hasExpiredScore(now)} is not true`;
  const conditions = new Map<FilterName, Condition>();
  if (status?.length) conditions.set('status', sql`status = any(${status})`);
  if (risk?.length) conditions.set('risk', sql`risk = any(${risk}) and (risk <> 'low' or tools_complete)`);
  if (band?.length) conditions.set('band', sql`band = any(${band}) and ${standing}`);
  if (capability?.length) conditions.set('capability', sql`capabilities @> ${capability}::text[]`);
  if (finding?.length) conditions.set('finding', sql`findings @> ${finding.map(storable)}::text[]`);
  if (lacks?.length) {
    conditions.set(
      'lacks',
      sql`tools_complete and observed_at >= ${staleCutoff(now)} and not capabilities && ${lacks}::text[]`,
    );
  }
  if (minScore !== undefined) {
    const isRanked = status?.length ? sql`true` : sql`status <> 'auth_required'`;
    // Below this, a number underflows a `real`.
    conditions.set('minScore', sql`score >= ${minScore.toFixed(6)}::real and ${standing} and ${isRanked}`);
  }
  return conditions;
}

/** The parts of the filter that a server does not meet. The summary may be that of one remote or package. */
export async function failedFilters(
  store: Store,
  server: ServerSummary,
  filter: ServerFilter,
  now = new Date(),
): Promise<FilterName[]> {
  const conditions = [...namedConditions(filter, now)];
  if (conditions.length === 0) return [];
  const { rows } = await sql<Record<FilterName, boolean | null>>`select
      ${sql.join(conditions.map(([name, condition]) => sql`(${condition}) as ${sql.id(name)}`))}
    from (select findings, observed_at, stale_score_at, ${server.status}::text as status,
        ${server.risk}::text as risk, ${server.band}::text as band, ${server.score}::real as score,
        ${server.capabilities}::text[] as capabilities, ${server.toolsComplete}::boolean as tools_complete
      from current_reports where name = ${server.name}) as server`.execute(store.db);
  return conditions.map(([name]) => name).filter((name) => !rows[0]?.[name]);
}

/**
 * A JSON array of the row's `endpoints` that each meet the filter by themselves, or `null` if none does.
 * An endpoint's columns hide the row's own; its age and its findings are still the row's.
 */
export function passingEndpoints(filter: ServerFilter, now: Date): RawBuilder<unknown> {
  const hasScore = sql`not (current_reports.stale and current_reports.score is null)`;
  return sql`(select jsonb_agg(result) from (
      select result, result->>'risk' as risk,
        case when current_reports.stale and current_reports.status = 'throttled'
          and result->'listed'->>'kind' = 'remote' then 'throttled' else result->>'status' end as status,
        case when ${hasScore} then (result->>'score')::real end as score,
        case when ${hasScore} then result->>'band' end as band,
        result->'capabilities' <> 'null' as tools_complete,
        array(select jsonb_array_elements_text(nullif(result->'capabilities', 'null'))) as capabilities
      from jsonb_array_elements(current_reports.endpoints) as result) as endpoint
    where ${allOf(conditionsOf(filter, now))})`;
}

export function allOf(conditions: readonly Condition[]): Condition {
  return conditions.length === 0 ? sql`true` : sql`(${sql.join(conditions, sql` and `)})`;
}

/** A server's id as a subquery, which lets the planner use a table's index on it. */
export function serverIdOf(name: string) {
  return sql<number>`(select id from servers where name = ${storable(name)})`;
}
