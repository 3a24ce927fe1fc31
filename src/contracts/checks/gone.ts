import { isObject } from '../../../classifier/json.js';
import { saysNotFound } from '../deployment/refusal.js';
import type { Failure, Success } from '../deployment/reply.js';
import type { Expectation } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import { matches, shown } from '../values/matching.js';
import { valueAtPath, WHOLE } from '../values/paths.js';
import { search } from './content.js';

const MAX_NOTICE_LENGTH = 160;
const DELETED_FLAG = /^(?:is_?)?(?:deleted|removed)(?:_?(?:at|on))?$/i;
const STATE_KEY = /^(?:status|state)$/i;
const FOUND_FLAG = /^(?:found|exists)$/i;

/** Read after delete: the item is not found, or is marked deleted. Any other error proves nothing. */
export function goneProblems({ gone, marked, in: path }: Expectation, reply: Success | Failure): Problem[] {
  if (reply.complaint) {
    if (saysNotFound(reply.complaint)) return [];
    const message = `it failed without saying that the item is not found: ${shown(reply.complaint.message)}`;
    return [{ outcome: 'wrong_error', message }];
  }
  const { value } = reply;
  if (gone === true && isNoticeOfAbsence(value)) return [];
  const candidates =
    gone === true || gone === undefined ? [valueAtPath(value, path ?? WHOLE)] : search(value, path, gone);
  if (!Array.isArray(candidates)) return [candidates];
  const isMarked = (item: unknown) => (marked ? matches(item, marked) : hasUsualMark(item));
  const left = candidates.filter((item) => !isNothing(item) && !isMarked(item));
  return left.length === 0
    ? []
    : [{ outcome: 'still_present', message: `it is still there: ${shown(left[0])}` }];
}

/** One short sentence. In anything longer, the words may be the item's own. */
function isNoticeOfAbsence(value: unknown): boolean {
  if (typeof value !== 'string' || value.length > MAX_NOTICE_LENGTH || /\n|[.!?] /.test(value.trim()))
    return false;
  return saysNotFound({ message: value, channel: 'error_text' });
}

/** `null`, no text, or a wrapper such as `{note: null}` or `{rows: []}`. */
function isNothing(item: unknown): boolean {
  if (Array.isArray(item)) return item.length === 0;
  return isObject(item) ? Object.values(item).every(isNothing) : item == null || item === '';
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
