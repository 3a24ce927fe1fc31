import { STATUS_CODES } from 'node:http';
import { HTTPException } from 'hono/http-exception';
import type { ZodError } from 'zod';
import { codeOf } from '../../common/errors.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { isDatabaseError, StoreError } from '../../store/errors.js';
import { CursorError } from '../../store/queries/index.js';

export const PROBLEM_TYPE = 'application/problem+json';

const MAX_ISSUES_NAMED = 3;
const OUTAGE_RETRY_SECONDS = 10;
/** SQLSTATE classes that mean a faulty query, not a database in trouble. */
const OUR_QUERY = /^(22|42)/;

/** An RFC 9457 error. `detail` may quote the request. */
export function problem(status: number, detail: string, headers: Record<string, string> = {}): Response {
  const body = { type: 'about:blank', title: STATUS_CODES[status], status, detail: visibleLine(detail) };
  return new Response(JSON.stringify(body), {
    status,
    headers: { 'content-type': PROBLEM_TYPE, 'cache-control': 'no-store', ...headers },
  });
}

/** What is wrong with a request, by parameter. */
export function describeIssues({ issues }: ZodError): string {
  return issues
    .slice(0, MAX_ISSUES_NAMED)
    .map(({ path, message }) => (path.length > 0 ? `${String(path[0])}: ${message}` : message))
    .join('; ');
}

/** What a client is told of an error. A fault on our side is never described: it could name our database. */
export function problemFor(error: unknown): Response {
  if (error instanceof HTTPException) return problem(error.status, error.message);
  if (error instanceof CursorError) return problem(400, error.message);
  if (!isStoreDown(error)) return problem(500, 'a fault of our own stopped this request');
  return problem(503, 'the database is not answering', { 'retry-after': String(OUTAGE_RETRY_SECONDS) });
}

export function isStoreDown(error: unknown): boolean {
  // The database is all that a request contacts, so a failed system call is the database's too.
  if (error instanceof StoreError || (error instanceof Error && 'syscall' in error)) return true;
  return isDatabaseError(error) && !OUR_QUERY.test(codeOf(error) ?? '');
}
