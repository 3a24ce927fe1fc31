import { isObject } from '../../../json/values.js';
import { remarkIn } from '../deployment/error-inside.js';
import { type ReportedError, saysAny, saysNotFound } from '../deployment/refusal.js';
import type { ErrorReply, SuccessReply } from '../deployment/reply.js';
import type { Expectation } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import { matches, shown } from '../values/matching.js';
import { find, WHOLE } from '../values/paths.js';
import { search } from './content.js';

const OK_FLAG = /^(?:ok|success)$/i;
const COUNT = /^(?:total_?)?(?:count|total)$/i;
const DELETED_FLAG = /^(?:is_?)?(?:deleted|removed)(?:_?(?:at|on))?$/i;
const STATE_KEY = /^(?:status|state)$/i;
const FOUND_FLAG = /^(?:found|exists)$/i;

/** Read after delete: the item is not found, or is marked deleted. Any other error proves nothing. */
export function goneProblems(expect: Expectation, reply: SuccessReply | ErrorReply): Problem[] {
  const { gone, marked, message: ownWords } = expect;
  const isAbsence = (error: ReportedError) =>
    ownWords === undefined ? saysNotFound(error) : saysAny(error.message, [ownWords]);
  if (reply.error) {
    if (isAbsence(reply.error)) return [];
    const message = `it failed without saying that the item is not found: ${shown(reply.error.message)}`;
    return [{ outcome: 'wrong_error', message }];
  }
  // What follows a colon may be the item's own title.
  const remark = remarkIn(reply.value)?.split(': ')[0];
  if (gone === true && remark !== undefined && isAbsence({ message: remark, channel: 'error_text' }))
    return [];
  const candidates = candidatesIn(reply.value, expect);
  if (!Array.isArray(candidates)) return [candidates];
  const isMarked = (item: unknown) => (marked ? matches(item, marked) : hasUsualMark(item));
  const left = candidates.filter((item) => !isNothing(item) && !isMarked(item));
  return left.length === 0
    ? []
    : [{ outcome: 'still_present', message: `it is still there: ${shown(left[0])}` }];
}

function candidatesIn(value: unknown, { gone = true, in: path }: Expectation): unknown[] | Problem {
  if (gone !== true) return search(value, path, gone);
  if (isNothing(value)) return [];
  const found = find(value, path ?? WHOLE);
  return 'missing' in found ? { outcome: 'missing_keys', message: found.missing } : [...found.values];
}

/** `null`, no text, or a wrapper such as `{ok: true, note: null}` or `{rows: [], total: 0}`. */
function isNothing(item: unknown): boolean {
  if (Array.isArray(item)) return item.length === 0;
  if (!isObject(item)) return item == null || item === '';
  return Object.entries(item).every(
    ([key, value]) =>
      isNothing(value) || (OK_FLAG.test(key) && value === true) || (COUNT.test(key) && value === 0),
  );
}

function hasUsualMark(item: unknown): boolean {
  if (!isObject(item)) return false;
  const fields = Object.entries(item);
  if (fields.length === 1 && hasUsualMark(fields[0]?.[1])) return true;
  return fields.some(
    ([key, value]) =>
      (DELETED_FLAG.test(key) && Boolean(value) && value !== 'false') ||
      (STATE_KEY.test(key) && /^(?:deleted|removed)$/i.test(String(value))) ||
      (FOUND_FLAG.test(key) && value === false),
  );
}
