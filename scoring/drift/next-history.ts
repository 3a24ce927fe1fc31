import { classifyTool, readableValues } from '../../classifier/index.js';
import { nameOf } from '../../json/values.js';
import { isSameKey, keyOf } from '../observation/endpoint-key.js';
import type { History, Surface } from '../observation/history.js';
import type { Observation } from '../observation/observation.js';
import { ourFault } from '../our-fault.js';
import { nextKnownPackages } from '../packages/package-history.js';
import type { Report } from '../report.js';
import { changedSteps } from './assess-drift.js';
import { baselineOf, goodSurfaceOf, isSameKind, unlistedBaselines } from './baselines.js';
import { ChangeLog, type DriftStep, isSerious, recentChanges } from './change-log.js';
import { declaredSurfaceOf } from './declared-drift.js';
import { hasNewVersion, wasReadAlike } from './surface.js';

/** Kept small because each change stores two tool lists and is graded again every night. */
export const MAX_KEPT_CHANGES = 12;

/** The history for the server's next observation. `uptime` is passed through, for the caller to fill. */
export function nextHistory(observation: Observation, report: Report): History {
  const uptime = observation.history?.uptime ?? { runs: 0, up: 0 };
  const earlier = recentChanges(observation);
  if (ourFault(observation, report) !== null) {
    return { baselines: [], ...observation.history, uptime, changes: earlier };
  }
  const worthKeeping = report.drift.state === 'assessed' && isSerious(report.drift);
  const all = [...earlier, ...(worthKeeping ? changedSteps(observation, report).filter(isSerious) : [])];
  const kept =
    all.length > MAX_KEPT_CHANGES ? mostSerious(new ChangeLog(observation, report.overrides).serious()) : all;
  const packages = nextKnownPackages(observation);
  const declared = declaredSurfaceOf(observation, report) ?? observation.history?.declared;
  return {
    uptime,
    ...(declared && { declared }),
    ...(packages.length > 0 && { packages }),
    baselines: nextBaselines(observation),
    changes: kept.map(({ before, after }) => ({ before, after })),
  };
}

export function nextBaselines(observation: Observation): Surface[] {
  const baselines = new Set<Surface>();
  for (const endpoint of observation.endpoints) {
    const old = baselineOf(observation, endpoint);
    const surface = goodSurfaceOf(observation, endpoint);
    if (surface) baselines.add({ ...surface, prompts: surface.prompts ?? old?.prompts ?? null });
    else if (old) baselines.add(old);
    // Kept, so that switching credentials off and on again hides no change.
    for (const other of observation.history?.baselines ?? []) {
      if (isSameKey(other, keyOf(endpoint)) && !wasReadAlike(other, endpoint)) baselines.add(other);
    }
  }
  // Keep a baseline while no remote is listed, or removing and restoring one would hide a change. Keep those of
  // packages likewise, through nights on which none is looked at.
  const kept = [...baselines];
  const dropped = unlistedBaselines(observation).filter((old) => !kept.some((one) => isSameKind(one, old)));
  const remote = dropped.find((old) => old.package === undefined);
  return [...kept, ...dropped.filter((old) => old === remote || old.package !== undefined)];
}

/** Keeps the steps that matter most, in their order, so that minor changes can't displace a serious one. */
function mostSerious(steps: readonly DriftStep[]): DriftStep[] {
  const seen = new Set<string>();
  const ranked = steps.toReversed().map((step) => {
    const messages = step.changes.filter(isSerious).map((change) => `${change.tool} ${change.message}`);
    const repeats = messages.every((item) => seen.has(item));
    for (const item of messages) seen.add(item);
    return { step, rank: rankOf(step, repeats) };
  });
  ranked.sort((a, b) => b.rank - a.rank);
  const kept = new Set(ranked.slice(0, MAX_KEPT_CHANGES).map(({ step }) => step));
  return steps.filter((step) => kept.has(step));
}

/** The criteria are binary digits, so each outweighs all that follow it. */
function rankOf(step: DriftStep, repeats: boolean): number {
  const escalates = step.level === 'escalation';
  const criteria = [
    escalates && !repeats,
    escalates && reachesHighRisk(step),
    !hasNewVersion(step.before, step.after),
    escalates,
  ];
  return criteria.reduce((rank, holds) => rank * 2 + Number(holds), 0);
}

/** Whether a tool became high risk, or a prompt or the instructions escalated. */
function reachesHighRisk({ before, after, changes }: DriftStep): boolean {
  const escalated = changes.filter(({ level }) => level === 'escalation');
  if (escalated.some(({ subject }) => subject !== 'tool')) return true;
  const names = new Set(escalated.map(({ tool }) => tool));
  const highRisk = ({ tools }: Surface) =>
    readableValues(tools).filter((tool) => names.has(nameOf(tool)) && classifyTool(tool).risk === 'high')
      .length;
  return highRisk(after) > highRisk(before);
}
