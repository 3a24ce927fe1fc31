import type { Change } from '../../../scoring/diff/change.js';
import { gainOf } from '../../../scoring/diff/gains.js';
import { MAX_REPORTED_CHANGES } from '../../../scoring/drift/assess-drift.js';
import { shortName } from '../../../scoring/quote.js';
import type { Report } from '../../../scoring/report.js';
import type { ClaimRevision, StoredClaim } from '../../store/alerts/escalations.js';
import type { NewEvent, RecordedChange } from '../../store/alerts/events.js';

/** A claim's night as it is judged now. */
export interface Replayed {
  readonly report: Report;
  /** The changes of the claim's endpoint. */
  readonly changes: readonly Change[];
}

/** Withdraws the gains that the replay does not show, and restores those that it shows again. */
export function reviseClaim(
  of: StoredClaim,
  replayed: Replayed,
  at: string,
  reason?: string,
): ClaimRevision | undefined {
  const withdrawn: RecordedChange[] = [];
  const restored: RecordedChange[] = [];
  const changes = of.event.changes.map((recorded): RecordedChange => {
    const { withdrawn: mark, ...change } = recorded;
    const holds = stillHolds(change, replayed);
    if (holds === undefined || holds === !mark) return recorded;
    const revised = holds
      ? change
      : { ...change, withdrawn: { at, reason: reason ?? whyWithdrawn(change, replayed.report) } };
    (holds ? restored : withdrawn).push(revised);
    return revised;
  });
  if (withdrawn.length + restored.length === 0) return undefined;

  const claims = changes.filter(gainOf);
  const whole = claims.every((change) => change.withdrawn) ? { at, reason: reasonsOf(claims) } : undefined;
  const event = { ...of.event, changes, withdrawn: whole, revisedAt: at };
  // A restoration repeats claims of an escalation, and that escalation's notice covers both.
  if (event.alert !== 'escalation' || event.kind === 'declared_changed') return { of, event, notices: [] };

  const about = { eventId: of.id, observedAt: of.at.toISOString(), url: event.url, package: event.package };
  const whyRestored =
    reason ?? `The evidence shows it under method ${replayed.report.method}, and no override denies it.`;
  const notices = [
    {
      kind: 'alert_withdrawn',
      alert: 'withdrawal',
      ...about,
      reason: reasonsOf(withdrawn),
      changes: withdrawn,
    },
    { kind: 'alert_restored', alert: 'restoration', ...about, reason: whyRestored, changes: restored },
  ] satisfies NewEvent[];
  return { of, event, notices: notices.filter((notice) => notice.changes.length > 0) };
}

/** `undefined` when the change claims no gain, or the replay was cut short and so can't tell. */
function stillHolds(change: Change, { report, changes }: Replayed): boolean | undefined {
  const gain = gainOf(change);
  if (!gain) return undefined;
  const escalations = changes.filter(gainOf);
  const gains = escalations
    .filter(({ subject, tool }) => subject === change.subject && tool === change.tool)
    .map(gainOf);
  if (gains.includes(gain) || (gain === 'write' && gains.includes('destructive'))) return true;
  const isCut = gains.includes('other') || escalations.length >= MAX_REPORTED_CHANGES;
  return isCut && !overridesOf(change, report).some(({ label, value }) => label === gain && !value)
    ? undefined
    : false;
}

function overridesOf(change: Change, { overrides }: Report): Report['overrides'] {
  return overrides.filter(({ tool }) => change.subject === 'tool' && tool === shortName(change.tool));
}

function whyWithdrawn(change: Change, report: Report): string {
  const ofTool = overridesOf(change, report);
  // An effect can fall with the override of another label.
  const isEffect = gainOf(change) === 'write' || gainOf(change) === 'destructive';
  const override = ofTool.find(({ label }) => label === gainOf(change)) ?? (isEffect ? ofTool[0] : undefined);
  return override?.reason ?? `Method ${report.method} does not find it.`;
}

function reasonsOf(changes: readonly RecordedChange[]): string {
  return [...new Set(changes.flatMap(({ withdrawn }) => withdrawn?.reason ?? []))].join(' ');
}
