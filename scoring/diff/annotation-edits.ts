import { childPointer, type JsonObject } from '../../classifier/json.js';
import type { Edit } from './edit.js';
import { quote } from './excerpt.js';
import { sameJson } from './same-json.js';
import { keysOfBoth, ownValue, valueEdits } from './value-edits.js';

/** To write `false` for one of these claims no more than to leave it out. */
const FALSE_BY_DEFAULT = new Set(['readOnlyHint', 'idempotentHint']);
const HINTS = new Set([...FALSE_BY_DEFAULT, 'destructiveHint', 'openWorldHint']);

export function annotationEdits(before: JsonObject, after: JsonObject): Edit[] {
  return keysOfBoth(before, after).flatMap((key) => {
    const pointer = childPointer('/annotations', key);
    const [was, is] = [ownValue(before, key), ownValue(after, key)];
    if (!HINTS.has(key)) return valueEdits(was, is, pointer, ['annotations', key]);
    const unstated = FALSE_BY_DEFAULT.has(key) ? false : null;
    if (sameJson(was ?? unstated, is ?? unstated)) return [];
    return [{ ...gradeHint(key, was, is, after), pointer, before: was, after: is }];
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
  if (hint === 'destructiveHint' && was === false && is === true && annotations.readOnlyHint !== true) {
    return {
      kind: 'destructive_gained',
      level: 'escalation',
      message: 'Now says that it may delete or overwrite.',
    };
  }
  const state = is === undefined || is === null ? 'no longer stated' : `now ${quote(is)}`;
  return { kind: 'annotation_changed', level: 'notable', message: `The annotation ${hint} is ${state}.` };
}
