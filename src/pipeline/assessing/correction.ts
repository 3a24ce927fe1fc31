import type { Report } from '../../../scoring/report.js';
import { labelNamesOf } from '../../../scoring/tools/apply-override.js';
import type { LabelChange, NewCorrection, ReportOutline } from '../../store/reports/corrections.js';

/** The difference between two reports of one observation. */
export function correctionOf(before: Report, after: Report, reason: string): NewCorrection {
  return { reason, before: outlineOf(before), after: outlineOf(after), labels: labelChanges(before, after) };
}

function outlineOf({ method, status, score, band, risk, capabilities }: Report): ReportOutline {
  return { method, status, score, band, risk, capabilities };
}

function labelChanges(before: Report, after: Report): LabelChange[] {
  const [old, fresh] = [labelsByKey(before), labelsByKey(after)];
  const missingFrom = (one: typeof old, other: typeof old, change: LabelChange['change']) =>
    [...other].filter(([key]) => !one.has(key)).map(([, label]) => ({ ...label, change }));
  return [...missingFrom(old, fresh, 'gained'), ...missingFrom(fresh, old, 'lost')];
}

function labelsByKey({ tools, declared }: Report): Map<string, Omit<LabelChange, 'change'>> {
  const labels = (tools ?? declared?.tools ?? []).flatMap((tool) =>
    labelNamesOf(tool).map((label) => ({ tool: tool.name, label })),
  );
  return new Map(labels.map((label) => [`${label.label} ${label.tool}`, label]));
}
