import type { JsonObject } from '../../json/values.js';
import type { ProbeFailure } from '../../scoring/observation/probe-result.js';
import { REPLY_SCHEMAS } from '../../scoring/replies/reply-schemas.js';
import { MEBIBYTE } from '../common/units.js';
import { failed } from '../net/index.js';
import type { SentRequest } from './conversation.js';
import { isId } from './json-rpc.js';
import { MAX_LIST_BYTES, MAX_LIST_ITEMS, MAX_LIST_PAGES } from './limits.js';
import { asFailure, resultOf } from './outcome.js';
import { modernVersionOf, RPC_CODES } from './protocol.js';
import type { ListKind, ListResult } from './types.js';

const LIST_METHODS: Readonly<Record<ListKind, string>> = {
  tools: 'tools/list',
  prompts: 'prompts/list',
  resources: 'resources/list',
  resourceTemplates: 'resources/templates/list',
};

export interface PageSource {
  ask(method: string, params: JsonObject | undefined): Promise<SentRequest>;
  onInvalidCursor(method: string, cursor: unknown): void;
  onEmptyCursorRefused?(method: string): void;
  /** For all the pages together. */
  readonly timeoutMs: number;
}

/** Reads a list to its last page, or to the first cursor that comes twice. */
export async function readList(kind: ListKind, source: PageSource): Promise<ListResult> {
  const method = LIST_METHODS[kind];
  const cursors = new Set<unknown>();
  const total = { pages: 0, size: 0, elapsedMs: 0 };
  let items: unknown[] = [];
  let odd: { oddPage: JsonObject } | undefined;
  for (let params: JsonObject | undefined; ; ) {
    const { sent, outcome, exchange } = await source.ask(method, params);
    const result = resultOf(outcome);
    if (!result) {
      const failure = asFailure(outcome);
      if (params?.cursor !== '' || !refusesParams(failure)) return failure;
      // The server meant the empty cursor as the end of its list.
      source.onEmptyCursorRefused?.(method);
      return { state: 'ok', value: { items, pages: total.pages, cursorLoop: false, ...odd } };
    }
    const { [kind]: page, nextCursor: cursor } = result;
    if (!Array.isArray(page))
      return failed('invalid_reply', `the result of ${method} has no "${kind}" array`);

    const cursorLoop = cursors.has(cursor);
    items = items.concat(cursorLoop ? unseen(page, items) : page);
    odd ??= oddPageOf(sent, result);
    total.pages++;
    total.size += exchange?.size ?? 0;
    total.elapsedMs += outcome.elapsedMs;
    if (items.length > MAX_LIST_ITEMS)
      return failed('too_many_items', `${method} has more than ${MAX_LIST_ITEMS} items`);
    if (total.size > MAX_LIST_BYTES)
      return failed('too_large', `${method} is over the limit of ${MAX_LIST_BYTES / MEBIBYTE} MiB`);

    const isLast = cursor === undefined || cursor === null || cursor === false;
    if (cursor === false || (!isLast && typeof cursor !== 'string')) source.onInvalidCursor(method, cursor);
    if (isLast || cursorLoop)
      return { state: 'ok', value: { items, pages: total.pages, cursorLoop, ...odd } };
    const failure = nextPageFailure(method, cursor, total, source.timeoutMs);
    if (failure) return failure;
    cursors.add(cursor);
    params = { cursor };
  }
}

/** A valid cursor or lifetime may differ each time, so it is kept as a constant. */
function oddPageOf(request: JsonObject, result: JsonObject): { oddPage: JsonObject } | undefined {
  const { page } = REPLY_SCHEMAS[modernVersionOf(request) ? 'modern' : 'legacy'];
  if (page.safeParse(result).success) return undefined;
  const { resultType, ttlMs, cacheScope, nextCursor } = result;
  const fields = {
    resultType,
    cacheScope,
    ttlMs: Number.isSafeInteger(ttlMs) ? Math.sign(Number(ttlMs)) : ttlMs,
    nextCursor: typeof nextCursor === 'string' ? undefined : nextCursor,
  };
  return { oddPage: Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) };
}

function refusesParams({ cause, rpcCode, httpStatus }: ProbeFailure): boolean {
  if (cause === 'http_error') return httpStatus === 400 || httpStatus === 422;
  return cause === 'rpc_error' && rpcCode !== RPC_CODES.internalError;
}

function nextPageFailure(
  method: string,
  cursor: unknown,
  total: { readonly pages: number; readonly elapsedMs: number },
  timeoutMs: number,
): ProbeFailure | undefined {
  if (!isId(cursor)) return failed('invalid_reply', `${method} gave a cursor that cannot be followed`);
  if (total.pages >= MAX_LIST_PAGES)
    return failed('too_many_pages', `${method} has more than ${MAX_LIST_PAGES} pages`);
  if (total.elapsedMs > timeoutMs)
    return failed('timeout', `${method} did not end within ${timeoutMs / 1000} s`);
  return undefined;
}

/** A page that repeats a cursor may be an earlier page again, or a last page of its own. */
function unseen(page: readonly unknown[], items: readonly unknown[]): unknown[] {
  const seen = new Set(items.map((item) => JSON.stringify(item)));
  return page.filter((item) => !seen.has(JSON.stringify(item)));
}
