import { eventsOf, isDead, packageChangesOf } from '../../scoring/index.js';
import type { Observation } from '../../scoring/observation/observation.js';
import type { Report } from '../../scoring/report.js';
import type { NewEvent } from '../store/events.js';
import { UP_STATUSES } from '../store/runs/run-summary.js';
import type { ServerMemory } from '../store/server-memory.js';

/** What changed since the server was last assessed. A first sight of it changes nothing. */
export function serverEvents(
  observation: Observation,
  report: Report,
  memory: ServerMemory,
  checkedPackages: boolean,
): NewEvent[] {
  const [before, after] = [memory.status, report.status];
  if (before === null) return [];
  const events: NewEvent[] = [];
  if (before !== after) {
    // A package that stood in for a dead remote has not gone down just because we stopped looking at it.
    const comparable = checkedPackages ? before : (memory.remoteStatus ?? before);
    const alert = UP_STATUSES.includes(comparable) && isDead(after) ? 'outage' : null;
    events.push({ kind: 'status_changed', before, after, reason: report.reason, alert });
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
  if (hasCardDrifted(report, memory) && !memory.cardDrifted) {
    events.push({ kind: 'card_drifted', card: report.card, alert: 'card_drift' });
  }
  return events;
}

/** A night on which no card was compared leaves the answer as it was. */
export function hasCardDrifted({ card, findings }: Report, memory: ServerMemory): boolean {
  if (card.status === 'missing') return memory.cardDrifted;
  return findings.some(({ code }) => code === 'server_card_schema_drifted');
}
