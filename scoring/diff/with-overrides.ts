import { nameOf } from '../../json/values.js';
import { toolDigest } from '../digest.js';
import type { LabelOverride } from '../report.js';
import type { Change } from './change.js';

/** Lowers an escalation to notable when the operator has corrected the label that caused it. */
export function withOverrides(
  changes: Change[],
  tools: readonly unknown[],
  overrides: readonly LabelOverride[],
): Change[] {
  if (overrides.length === 0) return changes;
  return changes.map((change) => {
    if (change.level !== 'escalation' || change.subject !== 'tool') return change;
    const denying = overrides.filter((override) => denies(override, change)).map((o) => o.toolDigest);
    const namesakes = tools.filter((tool) => nameOf(tool) === change.tool);
    const corrected = namesakes.length > 0 && namesakes.every((tool) => denying.includes(toolDigest(tool)));
    if (!corrected) return change;
    return { ...change, level: 'notable', message: `${change.message} The operator corrected this label.` };
  });
}

function denies({ label, value }: LabelOverride, { kind, after }: Change): boolean {
  if (kind === 'poisoning_gained') return label === 'poisoned' && !value;
  if (kind === 'read_only_lost') return label === 'read' && value;
  const setsLesserEffect = value && (label === 'read' || label === 'write');
  if (kind === 'destructive_gained' && setsLesserEffect) return true;
  return (kind === 'capability_gained' || kind === 'destructive_gained') && label === after && !value;
}
