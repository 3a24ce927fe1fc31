import { type RawBuilder, sql } from 'kysely';
import type { Capability, Risk } from '../../../classifier/types.js';
import type { Band, Status } from '../../../scoring/report.js';
import { storable } from '../bulk.js';
import { staleCutoff } from '../staleness.js';

/** A server must meet every part that is given. An empty list is as good as none. */
export interface ServerFilter {
  /** Any of these. */
  readonly status?: readonly Status[];
  readonly risk?: readonly Risk[];
  readonly band?: readonly Band[];
  /** All of these. */
  readonly capability?: readonly Capability[];
  readonly finding?: readonly string[];
  /** None of these, as seen in the last seven days on every remote that may have tools. */
  readonly lacks?: readonly Capability[];
  /** A gated server's score is of its gate alone, so it counts only when `status` asks for such servers. */
  readonly minScore?: number;
}

export type Condition = RawBuilder<boolean>;

/** The row's stale score is too old to stand, though no run has withdrawn it yet. It may be `null` for false. */
export function hasExpiredScore(now: Date): Condition {
  return sql`(stale_score_at < ${staleCutoff(now)})`;
}

/** The filter as conditions on `current_reports`. */
export function conditionsOf(filter: ServerFilter, now: Date): Condition[] {
  const { status, risk, band, capability, finding, lacks, minScore } = filter;
  const standing = sql`${hasExpiredScore(now)} is not true`;
  const conditions: Condition[] = [];
  if (status?.length) conditions.push(sql`status = any(${status})`);
  if (risk?.length) conditions.push(sql`risk = any(${risk})`);
  if (band?.length) conditions.push(sql`band = any(${band}) and ${standing}`);
  if (capability?.length) conditions.push(sql`capabilities @> ${capability}::text[]`);
  if (finding?.length) conditions.push(sql`findings @> ${finding.map(storable)}::text[]`);
  if (lacks?.length) {
    conditions.push(
      sql`tools_complete and observed_at >= ${staleCutoff(now)} and not capabilities && ${lacks}::text[]`,
    );
  }
  // Below this, a number underflows a `real`.
  if (minScore !== undefined) conditions.push(sql`score >= ${minScore.toFixed(6)}::real and ${standing}`);
  if (minScore !== undefined && !status?.length) conditions.push(sql`status <> 'auth_required'`);
  return conditions;
}

export function allOf(conditions: readonly Condition[]): Condition {
  return conditions.length === 0 ? sql`true` : sql`(${sql.join(conditions, sql` and `)})`;
}

/** A server's id as a subquery, which lets the planner use a table's index on it. */
export function serverIdOf(name: string) {
  return sql<number>`(select id from servers where name = ${storable(name)})`;
}
