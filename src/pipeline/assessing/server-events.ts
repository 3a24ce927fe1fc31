import { declaredChangeOf, eventsOf, isDead, packageChangesOf } from '../../../scoring/index.js';
import type { Observation } from '../../../scoring/observation/observation.js';
import type { Report, Status } from '../../../scoring/report.js';
import type { NewEvent } from '../../store/alerts/events.js';
import { UP_STATUSES } from '../../store/runs/run-summary.js';
import type { ServerMemory } from '../../store/server-memory.js';

/** What changed since the server was last assessed. A first sight of it changes nothing. */
export function serverEvents(
  observation: Observation,
  report: Report,
  memory: ServerMemory,
  checkedPackages: boolean,
  remoteStatus?: Status,
): NewEvent[] {
  const [before, after] = [memory.status, report.status];
  if (before === null) return [];
  const events: NewEvent[] = [];
  // What follows from our starting or ceasing to sign in is no change of the server's.
  const isSwitched = sentCredentials(observation) !== (memory.sentCredentials ?? false);
  const isOurDoing = (one: Status, other: Status) =>
    isSwitched && UP_STATUSES.includes(one) && UP_STATUSES.includes(other);
  if (before !== after && !isOurDoing(before, after)) {
    // A package that stood in for a dead remote has not gone down just because we stopped looking at it.
    const comparable = checkedPackages ? before : (memory.remoteStatus ?? before);
    const alert = UP_STATUSES.includes(comparable) && isDead(after) ? 'outage' : null;
    events.push({ kind: 'status_changed', before, after, reason: report.reason, alert });
  }
  const isToldAlready = events.some(({ alert }) => alert) || (before !== after && after === remoteStatus);
  if (remoteStatus && !isToldAlready && !isOurDoing(memory.remoteStatus ?? before, remoteStatus)) {
    events.push(...remoteEvents(memory.remoteStatus ?? before, remoteStatus, report));
  }
  for (const { since: _since, ...change } of eventsOf(observation, report)) {
    events.push({
      kind: 'tools_changed',
      ...change,
      alert: change.level === 'escalation' ? 'escalation' : null,
    });
  }
  for (const change of packageChangesOf(observation)) {
    const alert = change.newInstallScripts.length > 0 ? 'escalation' : null;
    events.push({ kind: 'package_changed', ...change, alert });
  }
  const declaredChange = declaredChangeOf(observation, report);
  // An alert says what a server did, and a card is only what it says.
  if (declaredChange) events.push({ kind: 'declared_changed', ...declaredChange, alert: null });
  if (hasCardDrifted(report, memory) && !memory.cardDrifted) {
    // A new method may see a difference that was there all along, such as a tool that only now is shown to us.
    const alert = memory.method === report.method && !isSwitched ? 'card_drift' : null;
    events.push({ kind: 'card_drifted', card: report.card, alert });
  }
  return events;
}

export function sentCredentials({ endpoints }: Observation): boolean {
  return endpoints.some((endpoint) => endpoint.probed && endpoint.authenticated);
}

/** A package that still starts keeps the server `live`, but users of its remote have lost it. */
function remoteEvents(before: Status, after: Status, { remotes }: Report): NewEvent[] {
  if (before === after || before === 'not_probed' || after === 'not_probed') return [];
  const reason = remotes.find(({ status }) => status === after)?.reason;
  const alert = UP_STATUSES.includes(before) && isDead(after) ? 'outage' : null;
  return [{ kind: 'status_changed', before, after, reason, remotesOnly: true, alert }];
}

/** A night on which no card was compared leaves the answer as it was. */
export function hasCardDrifted({ card, findings }: Report, memory: ServerMemory): boolean {
  if (card.status === 'missing') return memory.cardDrifted;
  return findings.some(({ code }) => code === 'server_card_schema_drifted');
}
