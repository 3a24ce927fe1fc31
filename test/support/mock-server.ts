import { once } from 'node:events';
import { createServer } from 'node:http';
import { answer, readExchange } from './mock-mcp.js';

export { DEFAULT_TOOLS, MODERN_VERSION, RpcFault } from './mock-mcp.js';

/**
 * Starts an MCP server on loopback. With no options it is plain, healthy and compliant.
 *
 * - `era`: `both` (default), `modern` or `legacy`; `protocolVersion` fixes the legacy revision.
 * - `transport`: `streamable-http` (default) or `sse`. `reply`: `json` (default) or `sse`.
 * - `sessions`: issue and demand session ids (legacy). `checkOrigin: false` accepts any `Origin`.
 * - `tools` (`null` for none), `prompts`, `resources`, `resourceTemplates`, `pageSize`.
 * - `serverInfo`, `instructions`, `capabilities` (by default, those of the lists given).
 * - `calls`: `{ [tool]: (args, exchange) => result }`. `methods`: `{ [method]: (params, exchange) => result }`
 *   replaces or adds a method. Either may throw an `RpcFault`, or answer through `exchange` itself.
 * - `card`, served at `cardPath` (default `<path>/server-card`). `routes`: `{ [path]: json | (exchange) => … }`.
 * - `oauth`: `true`, or `{ token, methods, challenge, resourceMetadata, issuerMetadata }`. It turns away
 *   requests (all, or `methods`) without `Bearer <token>`. Metadata is merged over good defaults; `null` hides it.
 * - `intercept(exchange)` sees every request first, and returns true if it took the request over.
 * - `path` (default `/mcp`), `host` (127.x.y.z), `port`.
 *
 * An exchange has `httpMethod`, `path`, `headers`, `body`, `message`, `method`, `request` and `response`, and
 * answers with `send(status, body, headers)`, `result(value)`, `error(code, message, status)` or `stream()`.
 */
export async function startMockServer(initialOptions = {}) {
  let options = initialOptions;
  const requests = [];
  const sessions = new Map();
  const listener = await listenOnLoopback(options.host, options.port, (exchange) => {
    const { httpMethod, path, url, headers, body, message, method } = exchange;
    requests.push({ httpMethod, path, url, headers, body, message, method });
    return answer(exchange, options, sessions);
  });
  return {
    ...listener,
    url: `${listener.origin}${options.path ?? '/mcp'}`,
    /** Every request so far, oldest first. */
    requests,
    /** The open sessions, by id. */
    sessions,
    /** The `params` of each `tools/call` so far. */
    toolCalls: () =>
      requests.filter(({ method }) => method === 'tools/call').map(({ message }) => message.params),
    /** Changes options from the next request on. */
    set(changes) {
      options = { ...options, ...changes };
    },
  };
}

/** A mock server that is closed when the current test ends. */
export async function mockServer(options = {}) {
  const { onTestFinished } = await import('vitest');
  const server = await startMockServer(options);
  onTestFinished(server.close);
  return server;
}

export async function listenOnLoopback(host = '127.0.0.1', port = 0, onExchange) {
  if (!/^127(\.\d{1,3}){3}$/.test(host)) throw new Error(`${host} is not a loopback address`);
  const server = createServer({ keepAliveTimeout: 60_000, noDelay: true }, async (request, response) => {
    await onExchange(await readExchange(request, response));
  });
  await once(server.listen({ host, port, backlog: 4096 }), 'listening');
  return {
    origin: `http://${host}:${server.address().port}`,
    port: server.address().port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
