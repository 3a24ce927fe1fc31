import { unescape as decodePercents } from 'node:querystring';
import { isObject, nameOf } from '../../json/values.js';
import { UnobservableError } from '../common/errors.js';
import { type Credentials, createHttp, type Http } from '../net/index.js';
import type { CatalogOptions, SourcePage, SourceRow } from './catalog.js';
import { fetchPage } from './fetch-page.js';
import { lacksLatestFlag, readRow } from './read-row.js';
import { firstPageUrl, withoutPassword } from './registry-url.js';
import { serverOf } from './server-json.js';

export const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_CURSOR_LENGTH = 2048;
/** Ends a list that never would. It is five times what 100,000 servers need with all their versions. */
export const MAX_PAGES = 50_000;
export const MAX_ROWS = 2_000_000;

/** The rows of a registry, a page at a time. The next page is fetched only when it is asked for. */
export async function* apiPages(listUrl: URL, options: CatalogOptions): AsyncGenerator<SourcePage> {
  const url = firstPageUrl(withoutPassword(listUrl), options.updatedSince);
  const http = createHttp({
    allowedOrigins: [url.origin],
    credentials: credentialsIn(listUrl),
    // Pages are fetched one at a time, so they need no pacing.
    hostRate: 0,
    timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    contact: options.contact,
    env: options.env,
    signal: options.signal,
  });
  try {
    const withDeletions = new Set<string>();
    for await (const page of walk(http, url, options)) {
      if (page.changesOnly)
        for (const name of page.rows.flatMap(nameOfDeletedVersion)) withDeletions.add(name);
      if (!page.changesOnly || !page.rows.some((row) => 'value' in row && lacksLatestFlag(row.value))) {
        yield page;
        continue;
      }
      // Without flags a changed old version looks like a new latest one. Only the whole list tells them apart.
      url.searchParams.delete('updated_since');
      yield* walk(http, firstPageUrl(url), options);
      return;
    }
    yield* allVersionsOf(withDeletions, http, url, options);
  } finally {
    await http.close();
  }
}

/** A deleted version that is not flagged as the latest may have been so until it was deleted. */
function nameOfDeletedVersion(source: SourceRow): string[] {
  const row = 'value' in source ? readRow(source.value) : source;
  return 'entry' in row && row.isLatest === false && row.entry.listing.status === 'deleted'
    ? [row.entry.listing.name]
    : [];
}

/** Every row of these servers. The version that takes a deleted one's place is not reported as changed. */
async function* allVersionsOf(
  names: ReadonlySet<string>,
  http: Http,
  changesUrl: URL,
  options: CatalogOptions,
): AsyncGenerator<SourcePage> {
  const url = new URL(changesUrl);
  url.searchParams.delete('updated_since');
  url.searchParams.set('include_deleted', 'true');
  const unread = new Set(names);
  for (const name of unread) {
    url.searchParams.set('search', name);
    for await (const { rows } of walk(http, url, options)) {
      const own = rows.filter((row) => names.has(nameIn(row)));
      // A registry that ignores `search` sends the whole list, which is then read only once.
      for (const row of own) unread.delete(nameIn(row));
      yield { rows: own, changesOnly: false };
    }
  }
}

function nameIn(row: SourceRow): string {
  return 'value' in row && isObject(row.value) ? nameOf(serverOf(row.value)) : '';
}

async function* walk(http: Http, firstPage: URL, options: CatalogOptions): AsyncGenerator<SourcePage> {
  const url = new URL(firstPage);
  const changesOnly = url.searchParams.has('updated_since');
  const cursors = new Set<string>();
  let rowCount = 0;
  for (let number = 1; ; number++) {
    const where = `${url.origin}${url.pathname}, page ${number}`;
    const broken = (cause: string) => new UnobservableError(`cannot read ${where}: ${cause}`);
    const reply = readReply(await fetchPage(http, url, where, options));
    if (typeof reply === 'string') throw broken(reply);
    const { servers, cursor } = reply;
    yield {
      rows: servers.map((value, index) => ({ where: `page ${number}, row ${index + 1}`, value })),
      changesOnly,
    };

    rowCount += servers.length;
    if (cursor === '') return;
    if (cursors.has(cursor)) throw broken('the registry repeats a cursor, so its list never ends');
    if (number === MAX_PAGES || rowCount > MAX_ROWS)
      throw broken(`the list has not ended after ${rowCount} rows`);
    cursors.add(cursor);
    url.searchParams.set('cursor', cursor);
  }
}

/** A reply's rows and next cursor, which is empty at the end; or why it is no reply. */
function readReply(body: unknown): { servers: unknown[]; cursor: string } | string {
  if (body === undefined) return 'the reply is not JSON, so this is not a registry';
  const { servers, metadata } = isObject(body) ? body : {};
  // Go, in which the official registry is written, encodes an empty list as null.
  const rows = servers === null && isObject(metadata) ? [] : servers;
  if (!Array.isArray(rows)) return 'the reply has no "servers" list, so this is not a registry';
  const cursor = (isObject(metadata) ? (metadata.nextCursor ?? metadata.next_cursor) : '') ?? '';
  const usable =
    typeof cursor === 'number' || (typeof cursor === 'string' && cursor.length <= MAX_CURSOR_LENGTH);
  return usable ? { servers: rows, cursor: String(cursor) } : 'the reply has a cursor that cannot be used';
}

function credentialsIn({ origin, username, password }: URL): Credentials[] {
  if (username === '' && password === '') return [];
  const pair = Buffer.from(`${decodePercents(username)}:${decodePercents(password)}`);
  return [{ origin, headers: { authorization: `Basic ${pair.toString('base64')}` } }];
}
