import { type Change, LEVELS, type Level, worstLevel } from '../diff/change.js';
import { isSameKey, keyOf } from '../observation/endpoint-key.js';
import type { Observation } from '../observation/observation.js';
import { ourFault } from '../our-fault.js';
import type { Report, Status } from '../report.js';
import { goodSurfaceOf } from './baselines.js';
import { ChangeLog, type DriftStep } from './change-log.js';
import { wasReadAlike } from './surface.js';

/** Past this many changes, only the most serious are kept. */
export const MAX_REPORTED_CHANGES = 100;

/** The graded changes of one endpoint against its baseline. */
export interface DriftEvent {
  readonly url: string | null;
  readonly package?: string;
  /** When the baseline was observed. */
  readonly since: string;
  readonly level: Level;
  readonly changes: Change[];
}

/** Tonight's changes over all of a server's endpoints. */
export function assessDrift(
  observation: Observation,
  steps: readonly DriftStep[],
  status: Status,
): Report['drift'] {
  const [since] = steps.map(({ before }) => before.observedAt).sort();
  if (since === undefined) return { state: 'not_assessed', reason: whyNotAssessed(observation, status) };
  const changes = worstFirst(steps.flatMap((step) => step.changes));
  return { state: 'assessed', since, level: worstLevel(steps), changes };
}

/** An event for each endpoint that changed. There are none when the observation failed by our own fault. */
export function eventsOf(observation: Observation, report: Report): DriftEvent[] {
  const { drift } = report;
  if (drift.state !== 'assessed' || !hasChanged(observation, report)) return [];
  // With one endpoint the report's drift is the event, and nothing need be graded again.
  const [only, ...others] = observation.endpoints;
  if (only && others.length === 0) {
    return [{ ...keyOf(only), since: drift.since, level: drift.level, changes: drift.changes }];
  }
  return changedSteps(observation, report).map(({ before, after, level, changes }) => ({
    url: after.url,
    ...(after.package !== undefined && { package: after.package }),
    since: before.observedAt,
    level,
    changes: worstFirst(changes),
  }));
}

export function changedSteps(observation: Observation, report: Report): DriftStep[] {
  if (!hasChanged(observation, report)) return [];
  return new ChangeLog(observation, report.overrides).tonight().filter(({ level }) => level !== 'none');
}

function hasChanged(observation: Observation, report: Report): boolean {
  const { drift } = report;
  return drift.state === 'assessed' && drift.level !== 'none' && ourFault(observation, report) === null;
}

function whyNotAssessed(observation: Observation, status: Status): string {
  const { history, endpoints } = observation;
  if (!history?.baselines.length) return 'there is no earlier tool list to compare with';
  if (status === 'empty') return 'the server listed nothing, so the last good tool list stands';
  const read = endpoints.some((endpoint) => goodSurfaceOf(observation, endpoint));
  if (!read) return 'its tools were not read';
  const isSwitched = endpoints.some((endpoint) =>
    history.baselines.some((old) => isSameKey(old, keyOf(endpoint)) && !wasReadAlike(old, endpoint)),
  );
  return isSwitched
    ? 'a list that was read with credentials is not compared with one that was read without'
    : 'the remotes that listed tools have no earlier list';
}

/** Remotes often change in the same way, so each change is listed once. */
export function worstFirst(changes: readonly Change[]): Change[] {
  const distinct = new Map(changes.map((c) => [[c.subject, c.tool, c.pointer, c.message].join('\n'), c]));
  return [...distinct.values()]
    .sort((a, b) => LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level))
    .slice(0, MAX_REPORTED_CHANGES);
}
