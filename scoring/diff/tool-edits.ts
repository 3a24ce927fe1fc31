import { childPointer, isObject, type JsonObject } from '../../json/values.js';
import { annotationEdits } from './annotation-edits.js';
import type { Edit } from './edit.js';
import { quote } from './excerpt.js';
import { sameJson } from './same-json.js';
import type { SchemaSide } from './schema/difference.js';
import { schemaEdits } from './schema/schema-edits.js';
import { keysOfBoth, ownValue, valueEdits } from './value-edits.js';

type FieldComparer = (before: JsonObject, after: JsonObject) => Edit[];

/** The fields for which absent, `null` and `{}` say the same. */
const OBJECT_FIELDS = new Map<string, FieldComparer>([
  ['annotations', annotationEdits],
  ['execution', executionEdits],
  ['_meta', (before, after) => valueEdits(before, after, '/_meta', ['_meta'])],
]);

/** How a tool's fields changed. Its keys must be in the protocol's spelling. */
export function toolEdits(before: JsonObject, after: JsonObject): Edit[] {
  return keysOfBoth(before, after).flatMap((key) => {
    const [was, is] = [ownValue(before, key), ownValue(after, key)];
    if (sameJson(was, is)) return [];
    if (key === 'inputSchema') return schemaFieldEdits(was ?? undefined, is ?? undefined, 'input');
    if (key === 'outputSchema') return schemaFieldEdits(was ?? undefined, is ?? undefined, 'output');
    const compare = OBJECT_FIELDS.get(key);
    const [earlier, later] = [was ?? {}, is ?? {}];
    if (compare && isObject(earlier) && isObject(later)) return compare(earlier, later);
    return valueEdits(was, is, childPointer('', key), [key]);
  });
}

function schemaFieldEdits(before: unknown, after: unknown, side: SchemaSide): Edit[] {
  if (isObject(before) && isObject(after)) return schemaEdits(before, after, side);
  const key = `${side}Schema`;
  const edit = { pointer: `/${key}`, before, after };
  if (isObject(before)) {
    return [
      { kind: `${side}_schema_removed`, level: 'breaking', message: `Removed the ${side} schema.`, ...edit },
    ];
  }
  if (!isObject(after)) return valueEdits(before, after, edit.pointer, [key]);
  return [
    { kind: `${side}_schema_added`, level: 'notable', message: `Added an ${side} schema.`, ...edit },
    // With no input schema any call was valid; with no output schema nothing was promised.
    ...(side === 'input' ? schemaEdits({}, after, side) : []),
  ];
}

function executionEdits(before: JsonObject, after: JsonObject): Edit[] {
  const { taskSupport: earlier, ...otherBefore } = before;
  const { taskSupport: later, ...otherAfter } = after;
  const [was, is] = [earlier ?? 'forbidden', later ?? 'forbidden'];
  const others = valueEdits(otherBefore, otherAfter, '/execution', ['execution']);
  if (sameJson(was, is)) return others;
  const edit: Edit = {
    kind: 'task_support_changed',
    // `optional` is the one value that takes both plain calls and tasks.
    level: is === 'optional' ? 'notable' : 'breaking',
    pointer: '/execution/taskSupport',
    message: `Running it as a task is now ${quote(is)}.`,
    before: was,
    after: is,
  };
  return [edit, ...others];
}
