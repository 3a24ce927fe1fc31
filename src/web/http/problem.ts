import { STATUS_CODES } from 'node:http';
import { HTTPException } from 'hono/http-exception';
import { codeOf } from '../../common/errors.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { isDatabaseError, StoreError } from '../../store/errors.js';
import { CursorError } from '../../store/queries/index.js';

export const PROBLEM_TYPE = 'application/problem+json';

/** Room for every value that a parameter allows. */
const MAX_DETAIL_LENGTH = 2000;
const OUTAGE_RETRY_SECONDS = 10;
/** SQLSTATE classes that mean a faulty query, not a database in trouble. */
const OUR_QUERY = /^(22|42)/;

/** Hono refuses these bodies before a schema sees them. */
const BODY_PROBLEMS = new Map([
  ['Malformed JSON in request body', 'the body must be JSON, and what you gave does not parse'],
  ['Unsupported Media Type', 'the body must be sent with Content-Type: application/json'],
]);

/** An RFC 9457 error. `detail` may quote the request. */
export function problem(status: number, detail: string, headers: Record<string, string> = {}): Response {
  const body = {
    type: 'about:blank',
    title: STATUS_CODES[status],
    status,
    detail: visibleLine(detail, MAX_DETAIL_LENGTH),
  };
  return new Response(JSON.stringify(body), {
    status,
    headers: { 'content-type': PROBLEM_TYPE, 'cache-control': 'no-store', ...headers },
  });
}

/** What a client is told of an error. A fault on our side is never described: it could name our database. */
export function problemFor(error: unknown): Response {
  if (error instanceof HTTPException)
    return problem(error.status, BODY_PROBLEMS.get(error.message) ?? error.message);
  if (error instanceof CursorError) return problem(400, error.message);
  if (!isStoreDown(error)) return problem(500, 'a fault of our own stopped this request');
  return problem(503, 'the database is not answering', { 'retry-after': String(OUTAGE_RETRY_SECONDS) });
}

export function isStoreDown(error: unknown): boolean {
  // The database is all that a request contacts, so a failed system call is the database's too.
  if (error instanceof StoreError || (error instanceof Error && 'syscall' in error)) return true;
  return isDatabaseError(error) && !OUR_QUERY.test(codeOf(error) ?? '');
}
