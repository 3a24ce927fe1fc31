import { childPointer, isObject, type JsonObject } from '../../classifier/json.js';
import { annotationEdits } from './annotation-edits.js';
import type { Edit } from './edit.js';
import { quote } from './excerpt.js';
import { sameJson } from './same-json.js';
import { schemaEdits } from './schema/schema-edits.js';
import { keysOfBoth, ownValue, valueEdits } from './value-edits.js';

type FieldComparer = (before: JsonObject, after: JsonObject) => Edit[];

/** The fields that hold an object, for which absent, `null` and `{}` say the same. */
const OBJECT_FIELDS = new Map<string, FieldComparer>([
  ['annotations', annotationEdits],
  ['execution', executionEdits],
  ['inputSchema', (before, after) => schemaEdits(before, after, 'input')],
  ['outputSchema', outputEdits],
  ['_meta', (before, after) => valueEdits(before, after, '/_meta', ['_meta'])],
]);

/** How a tool's fields changed. Its keys must be in the protocol's spelling. */
export function toolEdits(before: JsonObject, after: JsonObject): Edit[] {
  return keysOfBoth(before, after).flatMap((key) => {
    const [was, is] = [ownValue(before, key), ownValue(after, key)];
    if (sameJson(was, is)) return [];
    const compare = OBJECT_FIELDS.get(key);
    const [earlier, later] = [was ?? {}, is ?? {}];
    if (compare && isObject(earlier) && isObject(later)) return compare(earlier, later);
    const edits = valueEdits(was, is, childPointer('', key), [key]);
    const isSchemaLost = compare && key.endsWith('Schema') && isObject(was);
    return isSchemaLost ? edits.map((edit) => ({ ...edit, level: 'breaking' })) : edits;
  });
}

function outputEdits(before: JsonObject, after: JsonObject): Edit[] {
  const pointer = '/outputSchema';
  const [had, has] = [before, after].map((schema) => Object.keys(schema).length > 0);
  if (had === has) return schemaEdits(before, after, 'output');
  return has
    ? [{ kind: 'output_schema_added', level: 'notable', pointer, message: 'Added an output schema.', after }]
    : [
        {
          kind: 'output_schema_removed',
          level: 'breaking',
          pointer,
          message: 'Removed the output schema.',
          before,
        },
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
