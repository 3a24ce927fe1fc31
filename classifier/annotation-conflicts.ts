import { isObject } from '../json/values.js';
import type { RuleId } from './explanations.js';
import type { Effect, Evidence } from './types.js';

/** The annotations that the evidence contradicts. They are reported, and change no label. */
export function annotationConflicts(annotations: unknown, effect: Effect): Evidence[] {
  if (!isObject(annotations)) return [];
  const { readOnlyHint, destructiveHint } = annotations;
  const changes = effect === 'write' || effect === 'destructive';
  const conflicts: Evidence[] = [];
  const report = (rule: RuleId, key: string) =>
    conflicts.push({ label: 'annotation_conflict', rule, pointer: `/annotations/${key}`, text: key });
  if (readOnlyHint === true && changes) report('claims_read_only', 'readOnlyHint');
  else if (destructiveHint === false && effect === 'destructive')
    report('claims_not_destructive', 'destructiveHint');
  return conflicts;
}
