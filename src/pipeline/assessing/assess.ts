import { judge, nextHistory, ourFault } from '../../../scoring/index.js';
import { judgeInDetail } from '../../../scoring/judge.js';
import type { Listing } from '../../../scoring/observation/listing.js';
import type { Endpoint, Observation } from '../../../scoring/observation/observation.js';
import { OBSERVATION_FORMAT } from '../../../scoring/observation/observation.js';
import type { LabelOverride, Report, Status } from '../../../scoring/report.js';
import type { Blobs } from '../../store/blobs.js';
import { unpackHistory } from '../../store/packing/history.js';
import type { NewCorrection } from '../../store/reports/corrections.js';
import type { RenewedResult, RunResult } from '../../store/runs/pack-results.js';
import { PACKAGES_NOT_CHECKED, UP_STATUSES } from '../../store/runs/run-summary.js';
import type { PublishedResult } from '../../store/runs/staging.js';
import { overrideKey, type ServerMemory } from '../../store/server-memory.js';
import { hasTransientFailure } from '../observing/transient-failure.js';
import { lastNightOf, renew } from '../quiet-night/renew.js';
import { correctionOf } from './correction.js';
import { nextPast } from './next-past.js';
import { hasCardDrifted, sentCredentials, serverEvents } from './server-events.js';

/** What probing found of one server. */
export interface Probed {
  readonly serverId: number;
  readonly observedAt: string;
  readonly endpoints: Endpoint[];
  /**
   * What the run did about its packages. `carried_over`: their endpoints are an earlier run's. `not_checked`
   * and `skipped` leave the published report in place, the first as stale.
   */
  readonly packages?: 'checked' | 'carried_over' | 'not_checked' | 'skipped';
}

export interface ServerContext {
  readonly listing: Listing;
  readonly memory: ServerMemory;
  readonly published?: PublishedResult;
}

/** Judges a server in the light of its past, and decides what publishing will do with the report. */
export function assess(
  { serverId, observedAt, endpoints, packages }: Probed,
  { listing, memory, published }: ServerContext,
  overrides: readonly LabelOverride[],
  blobs: Blobs,
): RunResult | RenewedResult {
  const history = memory.history && unpackHistory(memory.history, blobs);
  const observation: Observation = {
    format: OBSERVATION_FORMAT,
    name: listing.name,
    observedAt,
    listing,
    endpoints,
    history,
  };
  const isWhole = packages === undefined || packages === 'checked';
  const renewed = isWhole && renew(observation, { memory, published }, overrides, blobs);
  if (renewed) return { serverId, ...renewed };

  const judgement = judgeInDetail(observation, { overrides });
  const { report } = judgement;
  const setAside = ourFault(observation, report) ?? (report.status === 'throttled' ? 'throttled' : null);
  const wasObserved =
    (memory.status !== null && memory.status !== 'not_probed') || memory.packagesCheckedAt !== undefined;
  const remoteStatus = endpoints.some(({ kind }) => kind === 'package') ? remoteStatusOf(report) : undefined;
  const result = {
    ...{ serverId, observation, report, setAside, remoteStatus, memory, events: [], corrections: [] },
    wasUp: memory.status !== null && UP_STATUSES.includes(memory.remoteStatus ?? memory.status),
    failed: hasTransientFailure(endpoints.filter(({ kind }) => kind !== 'package')),
  };

  // A package is `skipped` when all that is left of it is an earlier run's evidence.
  if (packages === 'not_checked' || (report.reason === 'skipped' && report.package)) {
    return { ...result, disposition: 'mark_stale', setAside: PACKAGES_NOT_CHECKED };
  }
  const isSkipped = packages === 'skipped' || report.reason === 'skipped';
  if (isSkipped || setAside) {
    if (wasObserved) return { ...result, disposition: isSkipped ? 'keep' : 'mark_stale' };
    // `lastNight` describes the report that this one replaces, so it must not be used to renew this one.
    return { ...result, disposition: 'replace', memory: { ...memory, lastNight: undefined } };
  }

  const isCarried = packages === 'carried_over';
  const packagesCheckedAt = report.package && (isCarried ? memory.packagesCheckedAt : observedAt);
  // A result that is carried over says nothing of tonight's uptime.
  const statusTonight = (isCarried ? remoteStatus : undefined) ?? report.status;
  // Throttling says nothing of whether a remote is up.
  const settledRemoteStatus =
    remoteStatus === 'throttled' ? (memory.remoteStatus ?? memory.status ?? 'not_probed') : remoteStatus;
  return {
    ...result,
    disposition: 'replace',
    stale: isCarried && report.package !== undefined && report.url === null,
    memory: {
      ...nextMemory(observation, report, statusTonight, memory, blobs),
      packagesCheckedAt,
      remoteStatus: settledRemoteStatus,
      lastNight: lastNightOf(observation, judgement, overrides, memory, blobs),
    },
    events: serverEvents(observation, report, memory, packages === 'checked', settledRemoteStatus),
    corrections: correctionsForNewOverrides(observation, report, memory),
  };
}

function remoteStatusOf({ remotes }: Report): Status {
  const statuses = remotes.map(({ status }) => status).filter((status) => status !== 'not_probed');
  return (
    statuses.find((status) => UP_STATUSES.includes(status)) ??
    statuses.find((status) => status !== 'unreachable') ??
    statuses[0] ??
    'not_probed'
  );
}

function nextMemory(
  observation: Observation,
  report: Report,
  status: Status,
  memory: ServerMemory,
  blobs: Blobs,
): ServerMemory {
  return {
    status: report.status,
    ...nextPast(nextHistory(observation, report), status, memory, blobs),
    cardDrifted: hasCardDrifted(report, memory),
    method: report.method,
    ...(sentCredentials(observation) && { sentCredentials: true }),
    overrides:
      report.tools === null && !report.declared ? memory.overrides : report.overrides.map(overrideKey),
  };
}

function correctionsForNewOverrides(
  observation: Observation,
  report: Report,
  memory: ServerMemory,
): NewCorrection[] {
  return report.overrides
    .filter((override) => !memory.overrides.includes(overrideKey(override)))
    .map((override) => {
      const without = judge(observation, {
        overrides: report.overrides.filter((other) => other !== override),
      });
      return correctionOf(without, report, override.reason);
    });
}
