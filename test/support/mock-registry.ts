import { once } from 'node:events';
import { createServer } from 'node:http';

export const OFFICIAL_META = 'io.modelcontextprotocol.registry/official';

const DEFAULT_PAGE_SIZE = 30;
const MAX_PAGE_SIZE = 100;
const EPOCH = '2026-01-01T00:00:00Z';

/**
 * A row as the official registry serves it. `url` is short for one Streamable HTTP remote; `status`,
 * `statusMessage`, `isLatest`, `publishedAt` and `updatedAt` go in `_meta`, and the rest in server.json.
 */
export function registryRow(name, fields = {}) {
  const { url, status = 'active', statusMessage, isLatest = true, publishedAt = EPOCH, ...rest } = fields;
  const { updatedAt = publishedAt, ...server } = rest;
  const remotes = url ? { remotes: [{ type: 'streamable-http', url }] } : {};
  return {
    server: { name, description: 'A server for tests.', version: '1.0.0', ...remotes, ...server },
    _meta: { [OFFICIAL_META]: { status, statusMessage, isLatest, publishedAt, updatedAt } },
  };
}

/**
 * Serves the official registry's API on loopback. Every option can be changed later on the returned object.
 *
 * - `rows`: an array, or a function from an index to a row, with `count`. Malformed rows are served as given.
 * - `pageSize`: the most rows in a page, whatever `limit` asks for.
 * - `ignores`: query parameters to pay no heed to, such as `version` or `updated_since`.
 * - `fault(request)`: called for each request, as it is logged in `requests`. It returns nothing to answer
 *   as usual, `{status, headers, body}` to answer so, `'reset'` to drop the connection, `'truncate'` to drop
 *   it half-way through the page, or `'hang'` never to answer.
 */
export async function startMockRegistry(options = {}) {
  const server = createServer((request, response) => answer(registry, request, response));
  const registry = {
    rows: [],
    pageSize: MAX_PAGE_SIZE,
    ignores: [],
    ...options,
    requests: [],
    url: '',
    close,
  };
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  registry.url = `http://127.0.0.1:${server.address().port}`;
  return registry;

  async function close() {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  }
}

async function answer(registry, request, response) {
  const url = new URL(request.url, registry.url);
  const logged = {
    index: registry.requests.length,
    at: performance.now(),
    path: url.pathname,
    query: Object.fromEntries(url.searchParams),
    headers: request.headers,
  };
  registry.requests.push(logged);

  const fault = await registry.fault?.(logged);
  if (fault === 'hang') return;
  if (fault === 'reset') return void request.socket.destroy();
  const { status = 200, headers, body = '' } = fault instanceof Object ? fault : replyTo(registry, logged);
  const text = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  if (fault === 'truncate') response.write(text.slice(0, text.length / 2), () => request.socket.destroy());
  else response.end(text);
}

function replyTo(registry, { path, query }) {
  if (!/\/v0(\.1)?\/servers$/.test(path)) return refusal(404, 'Not Found');
  const heeded = Object.fromEntries(Object.entries(query).filter(([key]) => !registry.ignores.includes(key)));
  const limit = Number(heeded.limit ?? DEFAULT_PAGE_SIZE);
  const start = heeded.cursor ? Number(/^row:(\d+)$/.exec(heeded.cursor)?.[1]) : 0;
  if (!(limit >= 1 && limit <= MAX_PAGE_SIZE)) return refusal(422, 'limit must be from 1 to 100');
  if (Number.isNaN(start)) return refusal(400, 'invalid cursor');
  if (heeded.updated_since !== undefined) {
    if (!/^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(heeded.updated_since)) {
      return refusal(400, 'updated_since must be an RFC 3339 time');
    }
    if (heeded.include_deleted === 'false') return refusal(400, 'updated_since includes deleted rows');
  }
  return { body: pageOf(registry, heeded, start, Math.min(limit, registry.pageSize)) };
}

function pageOf({ rows, count }, query, start, size) {
  const [rowAt, total] = Array.isArray(rows) ? [(index) => rows[index], rows.length] : [rows, count];
  const servers = [];
  let next = start;
  while (next < total && servers.length < size) {
    const row = rowAt(next++);
    if (matches(row, query)) servers.push(row);
  }
  return {
    servers,
    metadata: { count: servers.length, nextCursor: next < total ? `row:${next}` : undefined },
  };
}

function matches(row, { version, search, updated_since: since, include_deleted: includeDeleted }) {
  const meta = row?._meta?.[OFFICIAL_META] ?? {};
  if (version === 'latest' ? meta.isLatest === false : version && row?.server?.version !== version)
    return false;
  if (search && !String(row?.server?.name).toLowerCase().includes(search.toLowerCase())) return false;
  if (since) return !(Date.parse(meta.updatedAt) <= Date.parse(since));
  return meta.status !== 'deleted' || includeDeleted === 'true';
}

function refusal(status, detail) {
  return { status, body: { status, detail } };
}
