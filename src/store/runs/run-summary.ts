import { sql } from 'kysely';
import { STATUSES, type Status } from '../../../scoring/report.js';
import { countPackages, type PackageCounts } from '../reports/package-counts.js';
import type { Store } from '../store.js';

export interface Funnel {
  readonly discovered: number;
  readonly hasRemote: number;
  /** Those with a remote, or with a package that was looked at. Only these can be probed. */
  readonly hasEndpoint: number;
  readonly probed: number;
  readonly answersMcp: number;
  readonly toolsListed: number;
  readonly strong: number;
}

/** What a run's results add up to. */
export interface RunTally {
  readonly servers: number;
  readonly statuses: Record<Status, number>;
  /** Why servers were `not_probed`. */
  readonly notProbed: Record<string, number>;
  readonly funnel: Funnel;
  readonly secondTries: { readonly tried: number; readonly overturned: number };
  /** Results that moved no score because the fault was ours. */
  readonly ourFaults: number;
}

export interface RunSummary extends RunTally {
  readonly method: string;
  readonly heldBecause?: string;
  /** Only in a run that looked at packages. */
  readonly packages?: PackageCounts;
}

/** Counted by registrable domain, so that one platform's outage is one failure. */
export interface HostHealth {
  readonly probed: number;
  /** Hosts where no server answered. */
  readonly failed: number;
  /** Hosts with a server that was up when last observed. */
  readonly upBefore: number;
  readonly failedAndUpBefore: number;
}

/** The statuses of a server that answered as an MCP server would. */
export const UP_STATUSES: readonly Status[] = ['live', 'empty', 'auth_required'];

/** Why a report went stale in a run without packages. Like throttling, it is no fault of ours. */
export const PACKAGES_NOT_CHECKED = 'that run did not start its packages';

// A union rather than a join: these tables fill too quickly for their statistics to guide one.
const resultsOf = (runId: number) => sql`(
  select max(host) as host, bool_or(has_remote) as has_remote, bool_or(failed_once) as failed_once,
    max(status) as status, max(reason) as reason, max(band) as band, max(set_aside) as set_aside,
    bool_or(tools_listed) as tools_listed, bool_or(was_up) as was_up, bool_or(failed) as failed,
    coalesce(max(remote_status), max(status)) as remote_status, bool_or(package_seen) as package_seen
  from (
    select server_id, host, remotes <> '[]' as has_remote, failed_once, null as status, null as reason,
      null as band, null as set_aside, null::boolean as tools_listed, null::boolean as was_up, null::boolean as failed,
      null as remote_status, null::boolean as package_seen
    from run_targets where run_id = ${runId}
    union all
    select server_id, null, null, null, status, reason, band, set_aside, tools_listed, was_up, failed, remote_status,
      cardinality(package_outcomes) > 0
    from staged_results where run_id = ${runId}
  ) as halves group by server_id having max(status) is not null) as results`;

interface Group {
  status: Status;
  reason: string | null;
  servers: number;
  with_remote: number;
  with_endpoint: number;
  tools_listed: number;
  strong: number;
  retried: number;
  overturned: number;
  our_faults: number;
}

/** Adds up an unfinished run. */
export async function tallyRun(store: Store, runId: number): Promise<RunTally> {
  const { rows } = await sql<Group>`select status, case when status = 'not_probed' then reason end as reason,
      count(*)::int as servers,
      count(*) filter (where has_remote)::int as with_remote,
      count(*) filter (where has_remote or package_seen)::int as with_endpoint,
      count(*) filter (where tools_listed)::int as tools_listed,
      count(*) filter (where band = 'strong')::int as strong,
      count(*) filter (where failed_once)::int as retried,
      count(*) filter (where failed_once and not failed)::int as overturned,
      count(*) filter (where set_aside not in ('throttled', ${PACKAGES_NOT_CHECKED}))::int as our_faults
    from ${resultsOf(runId)} group by 1, 2 order by 1, 2`.execute(store.db);

  const sum = (column: Exclude<keyof Group, 'status' | 'reason'>, statuses: readonly Status[] = STATUSES) =>
    rows.reduce((total, row) => total + (statuses.includes(row.status) ? row[column] : 0), 0);
  const servers = sum('servers');
  return {
    servers,
    statuses: Object.fromEntries(STATUSES.map((status) => [status, sum('servers', [status])])) as Record<
      Status,
      number
    >,
    notProbed: Object.fromEntries(rows.flatMap((row) => (row.reason ? [[row.reason, row.servers]] : []))),
    funnel: {
      discovered: servers,
      hasRemote: sum('with_remote'),
      hasEndpoint: sum('with_endpoint'),
      probed: servers - sum('servers', ['not_probed']),
      answersMcp: sum('servers', UP_STATUSES),
      toolsListed: sum('tools_listed'),
      strong: sum('strong'),
    },
    secondTries: { tried: sum('retried'), overturned: sum('overturned') },
    ourFaults: sum('our_faults'),
  };
}

/** Adds up the packages of an unfinished run. */
export function tallyPackages(store: Store, runId: number): Promise<PackageCounts> {
  return countPackages(store, {
    listed: sql`select cardinality(package_types) from run_targets where run_id = ${runId}`,
    outcomes: sql`select package_outcomes from staged_results where run_id = ${runId}`,
  });
}

/** Only remotes count, since a failed install says nothing of the network between us and them. */
export async function hostHealthOf(store: Store, runId: number): Promise<HostHealth> {
  const { rows } = await sql<HostHealth>`select count(*)::int as probed,
      count(*) filter (where silent)::int as failed,
      count(*) filter (where was_up)::int as "upBefore",
      count(*) filter (where silent and was_up)::int as "failedAndUpBefore"
    from (
      select bool_and(remote_status = 'unreachable' or (failed and set_aside is not null)) as silent, bool_or(was_up) as was_up
      from ${resultsOf(runId)} where remote_status <> 'not_probed' group by host
    ) as hosts`.execute(store.db);
  return rows[0] ?? { probed: 0, failed: 0, upBefore: 0, failedAndUpBefore: 0 };
}
