import type { LabelOverride } from '../../../scoring/report.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { counted } from '../../common/text/wording.js';
import type { EscalationReview } from '../../pipeline/alerts/review-escalations.js';
import type { RescoreOutcome } from '../../pipeline/rescore/rescore.js';
import type { Style } from '../context.js';
import { table } from './layout.js';

const LABELS_SHOWN = 50;
const DIGITS_SHOWN = 12;

export function renderRescoreOutcome(outcome: RescoreOutcome, style: Style): string {
  const { examined, changed, changedReports, restamped, errors, applied, method } = outcome;
  const reports = changedReports > changed ? ` (${counted(changedReports, 'report')})` : '';
  const heading = `${counted(changed, 'server')}${reports} ${applied ? 'changed' : 'would change'}`;
  return [
    `${style.colors.bold(heading)}, of ${counted(examined, 'observation')} replayed under method ${method}.`,
    scoreMoves(outcome, style),
    accusations(outcome, style),
    renderEscalationReview(outcome.escalations, applied),
    outcome.alerts?.delivered && `${counted(outcome.alerts.delivered, 'alert')} went to the webhook.`,
    renderUnusedOverrides(outcome.unusedOverrides, style),
    restamped > 0 &&
      `${counted(restamped, 'report')} ${applied ? 'got' : 'would get'} only the new version number.`,
    errors > 0 && `${counted(errors, 'report')} stayed as published, because our own code failed on them.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Empty when no escalation changed. */
export function renderEscalationReview({ withdrawn, restored }: EscalationReview, applied = true): string {
  return Object.entries({ withdrawn, restored })
    .filter(([, count]) => count > 0)
    .map(
      ([what, count]) =>
        `Claims ${applied ? 'were' : 'would be'} ${what} in ${counted(count, 'published escalation')}.`,
    )
    .join('\n');
}

/** Empty when there are none. */
export function renderUnusedOverrides(overrides: readonly LabelOverride[], style: Style): string {
  if (overrides.length === 0) return '';
  const rows = overrides.map(({ server, label, toolDigest }) => [
    visibleLine(server),
    label,
    visibleLine(toolDigest.slice(0, DIGITS_SHOWN)),
  ]);
  return [
    `No tool fits ${counted(overrides.length, 'override')}: the name or digest is wrong, or the tool changed or was not read.`,
    table(rows, style, { indent: '  ' }),
  ].join('\n');
}

function scoreMoves({ scores }: RescoreOutcome, style: Style): string {
  const { up, down, meanChange, bandChanges, largest } = scores;
  if (largest.length === 0) return '';
  const rows = largest.map(({ server, before, after }) => [
    String(before ?? '-'),
    String(after ?? '-'),
    visibleLine(server),
  ]);
  return [
    `Scores: ${up} up, ${down} down, by ${meanChange > 0 ? '+' : ''}${meanChange} on average; ${bandChanges} in another band.`,
    table(rows, style, { header: ['Before', 'After', 'Largest moves'], indent: '  ', alignRight: [0, 1] }),
  ].join('\n');
}

function accusations(
  { accusations: { gained, lost, labels }, changed }: RescoreOutcome,
  style: Style,
): string {
  if (changed === 0) return '';
  const rows = labels
    .slice(0, LABELS_SHOWN)
    .map(({ change, label, server, tool }) => [change, label, visibleLine(server), visibleLine(tool, 100)]);
  const more = gained + lost - rows.length;
  return [
    `Accusatory labels (exec, financial, poisoned): ${gained} gained, ${lost} lost.`,
    table(rows, style, { indent: '  ' }),
    more > 0 && `  and ${more} more; --json lists them`,
  ]
    .filter(Boolean)
    .join('\n');
}
