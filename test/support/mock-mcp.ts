// The protocol half of the mock server and the fleet. The options are described in mock-server.ts.
import { randomUUID } from 'node:crypto';

export const MODERN_VERSION = '2026-07-28';
const LEGACY_VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
const META = 'io.modelcontextprotocol/';
const LISTS = {
  'tools/list': { key: 'tools', capability: 'tools' },
  'prompts/list': { key: 'prompts', capability: 'prompts' },
  'resources/list': { key: 'resources', capability: 'resources' },
  'resources/templates/list': { key: 'resourceTemplates', capability: 'resources' },
};

export const DEFAULT_TOOLS = [
  {
    name: 'get_forecast',
    description: 'Returns the weather forecast for one city, a row for each day.',
    inputSchema: {
      type: 'object',
      properties: {
        city: { type: 'string', description: 'The name of the city.', maxLength: 100 },
        days: { type: 'integer', description: 'How many days to cover.', minimum: 1, maximum: 14 },
      },
      required: ['city'],
    },
    outputSchema: { type: 'object', properties: { summary: { type: 'string' } } },
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  {
    name: 'list_cities',
    description: 'Lists the cities for which a weather forecast is available.',
    inputSchema: { type: 'object', properties: {} },
    outputSchema: { type: 'object', properties: { cities: { type: 'array', items: { type: 'string' } } } },
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
];

/** Thrown by a handler to answer with a JSON-RPC error. */
export class RpcFault extends Error {
  constructor(code, message, { status = undefined, data = undefined } = {}) {
    super(message);
    Object.assign(this, { code, status, data });
  }
}

/** Reads one request, and gives the means to answer it. */
export async function readExchange(request, response) {
  const body = await new Promise((resolve) => {
    let text = '';
    request.setEncoding('utf8');
    request.on('data', (chunk) => {
      text += chunk;
    });
    request.on('end', () => resolve(text));
  });
  const message = parseOrUndefined(body);
  const exchange = {
    request,
    response,
    httpMethod: request.method,
    path: request.url.split('?')[0],
    url: request.url,
    origin: `http://${request.headers.host}`,
    headers: request.headers,
    body,
    message,
    method: message?.method,
    /** Answers with text, bytes or a JSON value. Returns true, which is how `intercept` says "handled". */
    send(status, content = '', headers = {}) {
      const raw = typeof content === 'string' || Buffer.isBuffer(content);
      const payload = raw ? content : JSON.stringify(content);
      const type = raw ? {} : { 'content-type': 'application/json' };
      response.writeHead(status, { ...type, 'content-length': Buffer.byteLength(payload), ...headers });
      response.end(payload);
      return true;
    },
    result: (result, status = 200, headers = {}) =>
      exchange.send(status, { jsonrpc: '2.0', id: message?.id, result }, headers),
    error: (code, text, status = 200, data = undefined) =>
      exchange.send(status, {
        jsonrpc: '2.0',
        id: message?.id ?? null,
        error: { code, message: text, data },
      }),
    /** Starts an event stream, and returns the response to write to. */
    stream(headers = {}) {
      response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
      response.flushHeaders();
      return response;
    },
  };
  return exchange;
}

function parseOrUndefined(text) {
  try {
    return text === '' ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Answers one request. `sessions` maps each open session's id to its event stream, if it has one. */
export async function answer(exchange, options, sessions) {
  if (options.intercept && (await options.intercept(exchange))) return;
  const path = options.path ?? '/mcp';
  if (exchange.path !== path && exchange.path !== `${path}/inbox`)
    return serveDocument(exchange, options, path);
  const { origin } = exchange.headers;
  if (
    options.checkOrigin !== false &&
    origin !== undefined &&
    (origin !== exchange.origin || origin.endsWith('.invalid'))
  ) {
    return exchange.error(-32000, 'Origin not allowed', 403);
  }
  if (isTurnedAway(exchange, options.oauth)) {
    const metadata = `${exchange.origin}/.well-known/oauth-protected-resource${path}`;
    const challenge = options.oauth.challenge ?? `Bearer resource_metadata="${metadata}", scope="read"`;
    return exchange.send(401, '', { 'www-authenticate': challenge });
  }
  if (options.transport === 'sse') return serveOldTransport(exchange, options, sessions, path);
  return serveStreamable(exchange, options, sessions);
}

function isTurnedAway({ headers, method }, oauth) {
  if (!oauth || (oauth.token && headers.authorization === `Bearer ${oauth.token}`)) return false;
  return oauth.methods?.includes(method) ?? true;
}

function serveDocument(exchange, options, path) {
  const route = { ...oauthDocuments(exchange.origin, options.oauth, path), ...options.routes }[exchange.path];
  if (typeof route === 'function') return route(exchange);
  if (route) return exchange.send(200, route);
  if (options.card && exchange.path === (options.cardPath ?? `${path}/server-card`)) {
    return exchange.send(200, options.card, { 'access-control-allow-origin': '*' });
  }
  return exchange.send(404, 'Not found');
}

function oauthDocuments(origin, oauth, path) {
  if (!oauth) return {};
  return {
    [`/.well-known/oauth-protected-resource${path}`]: oauth.resourceMetadata !== null && {
      resource: `${origin}${path}`,
      authorization_servers: [origin],
      scopes_supported: ['read', 'write'],
      ...oauth.resourceMetadata,
    },
    '/.well-known/oauth-authorization-server': oauth.issuerMetadata !== null && {
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ['code'],
      scopes_supported: ['read', 'write'],
      code_challenge_methods_supported: ['S256'],
      client_id_metadata_document_supported: true,
      authorization_response_iss_parameter_supported: true,
      ...oauth.issuerMetadata,
    },
  };
}

async function serveStreamable(exchange, options, sessions) {
  const { httpMethod, headers, message } = exchange;
  if (httpMethod === 'DELETE' && options.sessions) {
    return exchange.send(sessions.delete(headers['mcp-session-id']) ? 200 : 404);
  }
  if (httpMethod !== 'POST') return exchange.send(405, '', { allow: 'POST' });
  if (!headers.accept?.includes('application/json') || !headers.accept.includes('text/event-stream')) {
    return exchange.error(-32000, 'Accept both JSON and event streams', 406);
  }
  if (refuseMalformed(exchange)) return;
  const era = options.era ?? 'both';
  const asksModern = message.params?._meta?.[`${META}protocolVersion`] !== undefined;
  const modern = era === 'modern' || (era === 'both' && asksModern);
  if (modern ? refuseModern(exchange) : refuseLegacy(exchange, options, sessions)) return;
  if (message.id === undefined || message.method === undefined) return exchange.send(202);

  const reply = await replyTo(exchange, options, modern);
  if (exchange.response.headersSent) return;
  const session = {};
  if (options.sessions && message.method === 'initialize') {
    session['mcp-session-id'] = randomUUID();
    sessions.set(session['mcp-session-id'], null);
  }
  if (options.reply === 'sse' && reply.status === 200) {
    return exchange.send(200, eventOf(reply.json), { 'content-type': 'text/event-stream', ...session });
  }
  return exchange.send(reply.status, reply.json, { 'content-type': 'application/json', ...session });
}

async function serveOldTransport(exchange, options, sessions, path) {
  if (exchange.path === path) {
    if (exchange.httpMethod !== 'GET') return exchange.send(405, '', { allow: 'GET' });
    const id = randomUUID();
    sessions.set(id, exchange.stream());
    exchange.response.on('close', () => sessions.delete(id));
    return exchange.response.write(`event: endpoint\ndata: ${path}/inbox?session=${id}\n\n`);
  }
  const stream = sessions.get(new URL(exchange.url, exchange.origin).searchParams.get('session'));
  if (!stream) return exchange.send(404, 'Unknown session');
  if (refuseMalformed(exchange)) return;
  exchange.send(202);
  if (exchange.message.id === undefined || exchange.method === undefined) return;
  stream.write(eventOf((await replyTo(exchange, options, false)).json));
}

const eventOf = (json) => `event: message\ndata: ${json}\n\n`;

function refuseMalformed({ message, error }) {
  if (message === undefined) return error(-32700, 'Parse error', 400);
  const isReply = message?.result !== undefined || message?.error !== undefined;
  const valid = message?.jsonrpc === '2.0' && (typeof message.method === 'string' || isReply);
  return !valid && error(-32600, 'Invalid request', 400);
}

function refuseModern({ message, headers, error }) {
  const requested = message.params?._meta?.[`${META}protocolVersion`] ?? message.params?.protocolVersion;
  if (requested === undefined) return error(-32602, 'The protocol version is missing from _meta', 400);
  if (requested !== MODERN_VERSION) {
    return error(-32022, 'Unsupported protocol version', 400, { supported: [MODERN_VERSION], requested });
  }
  const agrees = headers['mcp-protocol-version'] === requested && headers['mcp-method'] === message.method;
  return !agrees && error(-32020, 'The headers differ from the body', 400);
}

function refuseLegacy({ method, headers, error }, options, sessions) {
  if (method === 'initialize') return false;
  const version = headers['mcp-protocol-version'];
  if (version !== undefined && !LEGACY_VERSIONS.includes(version) && version !== options.protocolVersion) {
    return error(-32000, 'Unsupported protocol version', 400);
  }
  if (!options.sessions) return false;
  if (headers['mcp-session-id'] === undefined) return error(-32000, 'The session id is missing', 400);
  return !sessions.has(headers['mcp-session-id']) && error(-32001, 'Session not found', 404);
}

async function replyTo(exchange, options, modern) {
  const { id, method, params = {} } = exchange.message;
  try {
    const result = await (options.methods?.[method] ?? builtIn(method, options, modern))(params, exchange);
    const cacheable = method in LISTS || method === 'server/discover' || method === 'resources/read';
    const stamps = { resultType: 'complete', ...(cacheable && { ttlMs: 0, cacheScope: 'public' }) };
    const json = serialize(modern ? { ...stamps, ...result } : result);
    return { status: 200, json: `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${json}}` };
  } catch (fault) {
    const { code = -32603, message, data, status = modern && code === -32601 ? 404 : 200 } = fault;
    return { status, json: JSON.stringify({ jsonrpc: '2.0', id, error: { code, message, data } }) };
  }
}

const frozenListsAsJson = new WeakMap();

/** A frozen tool list is serialised once, which is most of what a fleet would otherwise spend. */
function serialize(result) {
  if (!Array.isArray(result?.tools) || !Object.isFrozen(result.tools)) return JSON.stringify(result ?? {});
  const { tools, ...rest } = result;
  if (!frozenListsAsJson.has(tools)) frozenListsAsJson.set(tools, JSON.stringify(tools));
  const others = JSON.stringify(rest).slice(1);
  return `{"tools":${frozenListsAsJson.get(tools)}${others === '}' ? '' : ','}${others}`;
}

function builtIn(method, options, modern) {
  const { tools = DEFAULT_TOOLS, prompts, resources, resourceTemplates, instructions } = options;
  const serverInfo = options.serverInfo ?? { name: 'weather', version: '1.0.0' };
  const served = { tools, prompts, resources: resources ?? resourceTemplates };
  const capabilities =
    options.capabilities ??
    Object.fromEntries(Object.keys(served).flatMap((name) => (served[name] ? [[name, {}]] : [])));

  if (method === 'server/discover' && modern) {
    const _meta = { [`${META}serverInfo`]: serverInfo };
    return () => ({ supportedVersions: [MODERN_VERSION], capabilities, instructions, _meta });
  }
  if (method === 'initialize' && !modern) {
    return ({ protocolVersion: asked }) => ({
      protocolVersion:
        options.protocolVersion ?? (LEGACY_VERSIONS.includes(asked) ? asked : LEGACY_VERSIONS[0]),
      capabilities,
      serverInfo,
      instructions,
    });
  }
  if (method === 'ping' && !modern) return () => ({});
  if (method === 'tools/call' && tools)
    return (params, exchange) => callTool(params, exchange, tools, options);
  if (method === 'resources/read' && served.resources) throw new RpcFault(-32602, 'Resource not found');
  const list = LISTS[method];
  if (list && served[list.capability]) {
    const items = { tools, prompts, resources, resourceTemplates }[list.key] ?? [];
    return ({ cursor }) => pageOf(list.key, items, cursor, options.pageSize);
  }
  throw new RpcFault(-32601, 'Method not found');
}

function pageOf(key, items, cursor, pageSize) {
  if (cursor === undefined && pageSize === undefined) return { [key]: items };
  const start = cursor === undefined ? 0 : Number(/^from-(\d+)$/.exec(cursor)?.[1]);
  if (Number.isNaN(start)) throw new RpcFault(-32602, 'Invalid cursor');
  const end = start + (pageSize ?? items.length);
  return { [key]: items.slice(start, end), nextCursor: end < items.length ? `from-${end}` : undefined };
}

function callTool({ name, arguments: args = {} }, exchange, tools, options) {
  if (!tools.some((tool) => tool?.name === name)) throw new RpcFault(-32602, `Unknown tool: ${name}`);
  const handler = options.calls?.[name];
  return handler
    ? handler(args, exchange)
    : { content: [{ type: 'text', text: '{}' }], structuredContent: {} };
}
