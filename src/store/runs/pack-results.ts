import type { Observation } from '../../../scoring/observation/observation.js';
import type { Report, Status } from '../../../scoring/report.js';
import { eventColumns, type NewEvent } from '../alerts/events.js';
import type { BlobRow, Blobs } from '../blobs.js';
import { storable } from '../bulk.js';
import { packObservation } from '../packing/observation.js';
import type { Packed } from '../packing/packed.js';
import { type PackedReport, packReport } from '../packing/report.js';
import type { NewCorrection } from '../reports/corrections.js';
import { reportColumns } from '../reports/current-row.js';
import type { Disposition, StagedResultTable } from '../schema.js';
import type { ServerMemory } from '../server-memory.js';
import { PACKAGES_NOT_CHECKED, UP_STATUSES } from './run-summary.js';
import type { PublishedResult } from './staging.js';

export interface RunResult {
  readonly serverId: number;
  readonly disposition: Disposition;
  readonly observation: Observation;
  readonly report: Report;
  /** Why it moves no published score: `throttled`, or a fault of ours. */
  readonly setAside: string | null;
  /** The status of its remotes alone, when the report's may be a package's. */
  readonly remoteStatus?: Status;
  /** The report is published, but its status comes from an earlier run's look at a package. */
  readonly stale?: boolean;
  /** Its remotes were up when last observed. */
  readonly wasUp: boolean;
  /** A remote failed in a way that a second try might overturn. */
  readonly failed: boolean;
  readonly memory: ServerMemory;
  readonly events: readonly NewEvent[];
  readonly corrections: readonly NewCorrection[];
}

/** The result of a server whose published report stands, apart from its dates and measurements. */
export interface RenewedResult extends Pick<RunResult, 'serverId' | 'failed' | 'memory'> {
  readonly published: PublishedResult;
  readonly observedAt: string;
  readonly observation: Packed;
  readonly report: PackedReport;
}

/** Results as the rows that will hold them: plain data, which one thread can make and another save. */
export interface PackedResults {
  readonly staged: readonly StagedResultTable[];
  readonly history: readonly ReturnType<typeof historyRows>[];
  readonly blobs: readonly BlobRow[];
}

export function packResults(
  runId: number,
  results: readonly (RunResult | RenewedResult)[],
  blobs: Blobs,
): PackedResults {
  const staged = results.map((one) =>
    'published' in one ? stagedRenewal(runId, one) : stagedRow(runId, one),
  );
  const history = results.flatMap((result) => {
    if ('published' in result) return historyRows(runId, { ...result, setAside: null });
    const { serverId, disposition, setAside, observation, report } = result;
    if (disposition === 'keep' || setAside === PACKAGES_NOT_CHECKED) return [];
    const packed = { observation: packObservation(observation, blobs), report: packReport(report, blobs) };
    return historyRows(runId, { serverId, setAside, observedAt: observation.observedAt, ...packed });
  });
  return { staged, history, blobs: blobs.unsaved };
}

function historyRows(
  runId: number,
  result: Pick<RenewedResult, 'serverId' | 'observedAt' | 'observation' | 'report'> &
    Pick<RunResult, 'setAside'>,
) {
  const { serverId, observedAt, observation, report, setAside } = result;
  const key = { server_id: serverId, run_id: runId };
  return {
    observation: {
      ...key,
      observed_at: new Date(observedAt),
      set_aside: setAside && storable(setAside),
      ...observation,
    },
    report: { ...key, revision: 0, ...report },
  };
}

function stagedRenewal(runId: number, result: RenewedResult): StagedResultTable {
  const { published, memory, report } = result;
  return {
    server_id: result.serverId,
    run_id: runId,
    disposition: 'replace',
    status: report.status,
    reason: published.reason,
    band: published.band,
    tools_listed: Boolean(published.tool_count),
    attempted_at: new Date(result.observedAt),
    set_aside: null,
    was_up: UP_STATUSES.includes(memory.remoteStatus ?? report.status),
    failed: result.failed,
    remote_status: memory.remoteStatus ?? null,
    package_outcomes: published.package_outcomes,
    current_row: null,
    renews_run_id: published.run_id,
    renewed_memory: JSON.stringify(memory),
    events: null,
    corrections: null,
  };
}

function stagedRow(runId: number, result: RunResult): StagedResultTable {
  const { report, events, corrections } = result;
  const key = { server_id: result.serverId, run_id: runId };
  const at = new Date(result.observation.observedAt);
  const setAside = result.setAside && storable(result.setAside);
  const cause = result.stale ? PACKAGES_NOT_CHECKED : setAside;
  const currentRow = {
    ...key,
    revision: 0,
    ...reportColumns(report),
    stale: result.stale ?? false,
    last_attempt_at: cause ? at : null,
    last_attempt_cause: cause,
    delisted_at: null,
    memory: JSON.stringify(result.memory),
  };
  return {
    ...key,
    disposition: result.disposition,
    status: report.status,
    reason: currentRow.reason,
    band: report.band,
    tools_listed: Boolean(report.tools?.length),
    attempted_at: at,
    set_aside: setAside,
    was_up: result.wasUp,
    failed: result.failed,
    remote_status: result.remoteStatus ?? null,
    package_outcomes: currentRow.package_outcomes,
    current_row: result.disposition === 'replace' ? currentRow : null,
    renews_run_id: null,
    renewed_memory: null,
    events: orNull(events.map((event) => ({ ...key, at, ...eventColumns(event) }))),
    corrections: orNull(
      corrections.map(({ reason, ...detail }) => ({
        ...key,
        revision: 0,
        at,
        reason: storable(reason),
        detail: JSON.stringify(detail),
      })),
    ),
  };
}

function orNull<Item>(items: Item[]): Item[] | null {
  return items.length > 0 ? items : null;
}
