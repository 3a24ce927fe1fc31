import { nameOf } from '../../json/values.js';
import { toolDigest } from '../digest.js';
import type { LabelOverride } from '../report.js';
import { classifyWith } from '../tools/apply-override.js';
import type { Change } from './change.js';
import { gainOf } from './gains.js';

/** Lowers an escalation to notable when the operator has corrected the label that caused it, and drops its quote. */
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
    const isCorrected = (tool: unknown) =>
      denying.includes(toolDigest(tool)) || lostEffect(tool, change, overrides);
    if (namesakes.length === 0 || !namesakes.every(isCorrected)) return change;
    const { subject, tool, kind, before, after } = change;
    // The `after` of poisoning is the passage itself.
    const sides = kind === 'poisoning_gained' ? {} : { ...(before !== undefined && { before }), after };
    const message = `The label ${gainOf(change)} is withdrawn. The operator corrected this label.`;
    return { subject, tool, kind, level: 'notable', pointer: '', message, ...sides };
  });
}

/** A tool may have counted as a `write` only because of a capability that is now denied. */
function lostEffect(tool: unknown, { kind, after }: Change, overrides: readonly LabelOverride[]): boolean {
  if (kind !== 'read_only_lost' || typeof after !== 'string') return false;
  const digest = toolDigest(tool);
  if (!overrides.some((override) => override.toolDigest === digest)) return false;
  const changes = (all: readonly LabelOverride[]) =>
    ['write', 'destructive'].includes(classifyWith(tool, all).effect);
  return changes([]) && !changes(overrides);
}

function denies({ label, value }: LabelOverride, { kind, after }: Change): boolean {
  if (kind === 'poisoning_gained') return label === 'poisoned' && !value;
  if (kind === 'read_only_lost') return label === 'read' && value;
  const setsLesserEffect = value && (label === 'read' || label === 'write');
  if (kind === 'destructive_gained' && setsLesserEffect) return true;
  return (kind === 'capability_gained' || kind === 'destructive_gained') && label === after && !value;
}
