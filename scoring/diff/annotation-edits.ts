import { childPointer, type JsonObject } from '../../json/values.js';
import type { Edit } from './edit.js';
import { quote } from './excerpt.js';
import { sameJson } from './same-json.js';
import { keysOfBoth, ownValue, valueEdits } from './value-edits.js';

/** What a client assumes of a hint that is left out. */
const HINT_DEFAULTS = new Map([
  ['readOnlyHint', false],
  ['destructiveHint', true],
  ['idempotentHint', false],
  ['openWorldHint', true],
]);

export function annotationEdits(before: JsonObject, after: JsonObject): Edit[] {
  return keysOfBoth(before, after).flatMap((key) => {
    const pointer = childPointer('/annotations', key);
    const [was, is] = [ownValue(before, key), ownValue(after, key)];
    if (!HINT_DEFAULTS.has(key)) return valueEdits(was, is, pointer, ['annotations', key]);
    if (sameJson(was ?? null, is ?? null)) return [];
    return [{ ...gradeHint(key, was ?? null, is ?? null, after), pointer, before: was, after: is }];
  });
}

function gradeHint(
  hint: string,
  was: unknown,
  is: unknown,
  annotations: JsonObject,
): Pick<Edit, 'kind' | 'level' | 'message'> {
  if (hint === 'readOnlyHint' && was === true) {
    return { kind: 'read_only_lost', level: 'escalation', message: 'No longer says that it only reads.' };
  }
  // The protocol gives `destructiveHint` no meaning on a tool that only reads.
  const ownsUp = hint === 'destructiveHint' && is === true && annotations.readOnlyHint !== true;
  if (ownsUp && was === false) {
    return {
      kind: 'destructive_gained',
      level: 'escalation',
      message: 'Now says that it may delete or overwrite.',
    };
  }
  const state = `The annotation ${hint} is ${is === null ? 'no longer stated' : `now ${quote(is)}`}`;
  const assumed = HINT_DEFAULTS.get(hint);
  // Stating a default explicitly is a new claim, so the level is above `none`.
  return (was ?? assumed) === (is ?? assumed) && !ownsUp
    ? {
        kind: 'annotation_changed',
        level: 'cosmetic',
        message: `${state}; clients assume the same either way.`,
      }
    : { kind: 'annotation_changed', level: 'notable', message: `${state}.` };
}
