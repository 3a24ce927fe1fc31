import { sql } from 'kysely';
import { CAPABILITIES, type Capability, RISKS, type Risk } from '../../../classifier/types.js';
import { BANDS, type Band, STATUSES, type Status } from '../../../scoring/report.js';
import { countPackages, type PackageCounts } from '../reports/package-counts.js';
import { type Funnel, type RunSummary, UP_STATUSES } from '../runs/run-summary.js';
import type { Store } from '../store.js';
import { perPublication } from './per-publication.js';
import { hasExpiredScore } from './server-filter.js';

export interface LastRun extends Pick<RunSummary, 'method' | 'servers' | 'secondTries' | 'ourFaults'> {
  readonly id: number;
  /** `held`: it looked like an outage of our own, and published nothing. */
  readonly state: 'published' | 'held';
  readonly startedAt: string;
  readonly finishedAt: string;
}

/** The listed servers, counted. */
export interface Stats {
  readonly servers: number;
  readonly tools: number;
  readonly stale: number;
  readonly funnel: Funnel;
  readonly packages: PackageCounts;
  readonly statuses: Record<Status, number>;
  /** Why servers were `not_probed`. */
  readonly notProbed: Record<string, number>;
  readonly bands: Record<Band, number>;
  /** Live servers by score: 0 to 9, 10 to 19, and so on; the tenth holds 100 too. */
  readonly scores: number[];
  readonly risks: Record<Risk, number>;
  readonly capabilities: Record<Capability, number>;
  /** Servers with each finding, most common first. */
  readonly findings: Record<string, number>;
  readonly lastRun: LastRun | null;
}

interface Group {
  status: Status;
  reason: string | null;
  band: Band | null;
  tenth: number | null;
  risk: Risk;
  has_url: boolean;
  package_seen: boolean | null;
  capabilities: Capability[] | null;
  servers: number;
  tools: number;
  stale: number;
  with_tools: number;
}

const NO_REMOTE = ['package_only', 'no_endpoint'];
const hasRemote = ({ has_url, reason }: Group) => has_url && !NO_REMOTE.includes(reason ?? '');

/** `getStats(store, now?)`. It reads every current row, so it is computed once a publication. */
export const getStats = perPublication(async (store, now): Promise<Stats> => {
  const groups = await groupsOf(store, now);
  const sum = (column: 'servers' | 'tools' | 'stale' | 'with_tools', among = groups) =>
    among.reduce((total, group) => total + group[column], 0);
  const count = (test: (group: Group) => unknown) => sum('servers', groups.filter(test));
  const countEach = <Key extends string>(keys: readonly Key[], test: (group: Group, key: Key) => unknown) =>
    Object.fromEntries(keys.map((key) => [key, count((group) => test(group, key))])) as Record<Key, number>;

  const reasons = [...new Set(groups.flatMap(({ reason }) => reason ?? []))].sort();
  const answering = groups.filter(({ status }) => UP_STATUSES.includes(status));
  return {
    servers: sum('servers'),
    tools: sum('tools'),
    stale: sum('stale'),
    funnel: {
      discovered: sum('servers'),
      hasRemote: count(hasRemote),
      hasEndpoint: count((group) => hasRemote(group) || group.package_seen),
      probed: count(({ status }) => status !== 'not_probed'),
      answersMcp: sum('servers', answering),
      toolsListed: sum('with_tools', answering),
      strong: sum(
        'with_tools',
        answering.filter(({ band }) => band === 'strong'),
      ),
    },
    packages: await countPackages(store, {
      listed: sql`select package_count from current_reports where delisted_at is null`,
      outcomes: sql`select package_outcomes from current_reports where delisted_at is null`,
    }),
    statuses: countEach(STATUSES, ({ status }, key) => status === key),
    notProbed: countEach(reasons, ({ reason }, key) => reason === key),
    bands: countEach(BANDS, ({ band }, key) => band === key),
    scores: Array.from({ length: 10 }, (_, index) => count(({ tenth }) => tenth === index)),
    risks: countEach(RISKS, ({ risk }, key) => risk === key),
    capabilities: countEach(CAPABILITIES, ({ capabilities }, key) => capabilities?.includes(key)),
    findings: await findingCounts(store),
    lastRun: await lastRunOf(store),
  };
});

async function groupsOf(store: Store, now: Date): Promise<Group[]> {
  const standing = sql`${hasExpiredScore(now)} is not true`;
  const { rows } = await sql<Group>`select status, case when status = 'not_probed' then reason end as reason,
      case when ${standing} then band end as band,
      case when status = 'live' and score is not null and ${standing} then least(floor(score / 10), 9)::int end as tenth,
      risk, capabilities, urls <> '{}' as has_url, cardinality(package_outcomes) > 0 as package_seen,
      count(*)::int as servers,
      coalesce(sum(tool_count), 0)::int as tools,
      count(*) filter (where stale)::int as stale,
      count(*) filter (where tool_count > 0)::int as with_tools
    from current_reports where delisted_at is null group by 1, 2, 3, 4, 5, 6, 7, 8`.execute(store.db);
  return rows;
}

async function findingCounts(store: Store): Promise<Record<string, number>> {
  const { rows } = await sql<{ code: string; servers: number }>`select code, count(*)::int as servers
    from (select unnest(findings) as code from current_reports where delisted_at is null) as found
    group by code order by servers desc, code`.execute(store.db);
  return Object.fromEntries(rows.map(({ code, servers }) => [code, servers]));
}

async function lastRunOf(store: Store): Promise<LastRun | null> {
  const run = await store.db
    .selectFrom('runs')
    .selectAll()
    .where('state', 'in', ['published', 'held'])
    .orderBy('finished_at', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (!run?.summary || !run.finished_at) return null;
  const { method, servers, secondTries, ourFaults }: RunSummary = JSON.parse(run.summary);
  return {
    id: run.id,
    state: run.state === 'held' ? 'held' : 'published',
    startedAt: run.started_at.toISOString(),
    finishedAt: run.finished_at.toISOString(),
    ...{ method, servers, secondTries, ourFaults },
  };
}

/** Throws unless the database answers. */
export async function ping(store: Store): Promise<void> {
  await sql`select 1`.execute(store.db);
}
