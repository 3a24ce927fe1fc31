import { eventsOf, isDead } from '../../scoring/index.js';
import type { Observation } from '../../scoring/observation/observation.js';
import type { Report } from '../../scoring/report.js';
import type { NewEvent } from '../store/events.js';
import { UP_STATUSES } from '../store/runs/run-summary.js';
import type { ServerMemory } from '../store/server-memory.js';

/** What changed since the server was last assessed. A first sight of it changes nothing. */
export function serverEvents(observation: Observation, report: Report, memory: ServerMemory): NewEvent[] {
  const [before, after] = [memory.status, report.status];
  if (before === null) return [];
  const events: NewEvent[] = [];
  if (before !== after) {
    const alert = UP_STATUSES.includes(before) && isDead(after) ? 'outage' : null;
    events.push({ kind: 'status_changed', before, after, reason: report.reason, alert });
  }
  for (const { url, level, changes } of eventsOf(observation, report)) {
    events.push({ kind: 'tools_changed', url, level, changes, alert: level === 'escalation' ? level : null });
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
