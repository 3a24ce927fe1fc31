// Real MCP servers that we did not write, on loopback. Each `start…` gives `{ url, close() }`.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const EVERYTHING = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-everything/dist/index.js',
);
const sdkServers = () => import('./sdk-server-factory.mjs');

/** The tools of the official-SDK servers, which also have the prompt `plan_trip` and the resource `almanac`. */
export const SDK_TOOLS = ['get_forecast', 'save_note'];

async function listen(handler, path, cleanUp) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${path}`,
    async close() {
      await cleanUp();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** Serves one MCP server a session. `create()` gives `{ server, cleanup? }`. */
async function serveSessions(create, transportOptions = {}) {
  const { StreamableHTTPServerTransport } = await import(
    '@modelcontextprotocol/sdk/server/streamableHttp.js'
  );
  const sessions = new Map();
  const handle = async (request, response) => {
    const id = request.headers['mcp-session-id'];
    if (new URL(request.url, 'http://localhost').pathname !== '/mcp') return response.writeHead(404).end();
    if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end();
    const { server, cleanup } = await create();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (sessionId) => sessions.set(sessionId, transport),
      ...transportOptions,
    });
    transport.onclose = () => sessions.delete(transport.sessionId) && cleanup?.(transport.sessionId);
    await server.connect(transport);
    return transport.handleRequest(request, response);
  };
  return listen(handle, '/mcp', () => Promise.all([...sessions.values()].map((each) => each.close())));
}

async function serveSse(create) {
  const { SSEServerTransport } = await import('@modelcontextprotocol/sdk/server/sse.js');
  const sessions = new Map();
  const handle = async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const session = sessions.get(searchParams.get('sessionId'));
    if (request.method === 'POST' && session) return session.handlePostMessage(request, response);
    if (pathname !== '/sse') return response.writeHead(404).end();
    if (request.method !== 'GET') return response.writeHead(405).end();
    const { server, cleanup } = await create();
    const transport = new SSEServerTransport('/message', response);
    sessions.set(transport.sessionId, transport);
    transport.onclose = () => sessions.delete(transport.sessionId) && cleanup?.(transport.sessionId);
    return server.connect(transport);
  };
  return listen(handle, '/sse', () => Promise.all([...sessions.values()].map((each) => each.close())));
}

/** SDK 2, stateless. With `legacy: 'stateless'` it also answers `initialize`. */
export async function startModernSdkServer({ legacy = 'reject', extend = undefined, ...options } = {}) {
  const [{ createMcpHandler }, { toNodeHandler }, { createSdkServer }] = await Promise.all([
    import('@modelcontextprotocol/server'),
    import('@modelcontextprotocol/node'),
    sdkServers(),
  ]);
  const handler = createMcpHandler(() => createSdkServer('modern', extend), { legacy, ...options });
  const handle = toNodeHandler(handler);
  const route = (request, response) =>
    request.url === '/mcp' ? handle(request, response) : response.writeHead(404).end();
  return listen(route, '/mcp', () => handler.close());
}

/** SDK 1, with sessions. `extend(server)` may register more; other options go to the SDK's transport. */
export async function startLegacySdkServer({
  transport = 'streamable-http',
  extend = undefined,
  ...options
} = {}) {
  const { createSdkServer } = await sdkServers();
  const create = async () => ({ server: await createSdkServer('legacy', extend) });
  return transport === 'sse' ? serveSse(create) : serveSessions(create, options);
}

/** server-everything over `streamable-http` or `sse`. In this process: its own launcher binds every interface. */
export async function startEverything(transport = 'streamable-http') {
  const { createServer: create } = await import(
    '@modelcontextprotocol/server-everything/dist/server/index.js'
  );
  return transport === 'sse' ? serveSse(create) : serveSessions(create);
}

/** A stdio target: `everything`, or the SDK server of the era `legacy`, `modern` or `both`. */
export function stdioTarget(which = 'everything') {
  const script = fileURLToPath(new URL('./sdk-stdio-server.mjs', import.meta.url));
  return {
    kind: 'stdio',
    command: process.execPath,
    args: which === 'everything' ? [EVERYTHING, 'stdio'] : [script, which],
  };
}
