import { onTestFinished } from 'vitest';
import { connect } from '../../../src/mcp/index.js';
import { serve } from '../net/servers.js';

export const GREETING = {
  protocolVersion: '2025-11-25',
  capabilities: { tools: {} },
  serverInfo: { name: 'kiln', version: '1' },
};
export const JSON_TYPE = { 'content-type': 'application/json' };
const STREAM_TYPE = { 'content-type': 'text/event-stream' };

export const event = (message) => `data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;

const LEGACY = {
  initialize: ({ reply }) => reply({ result: GREETING }),
  '*': ({ id, reply, send }) =>
    id === undefined ? send(202) : reply({ error: { code: -32601, message: 'Unknown' } }),
};

/**
 * A server whose every byte the test decides. Handlers are keyed by JSON-RPC method, by HTTP method, or `*`;
 * those of `base` make a plain server of the `initialize` era.
 */
export async function scripted(handlers, base = LEGACY) {
  const messages = [];
  const script = { ...base, ...handlers };
  const server = await serve((response, request) => {
    const message = request.body ? JSON.parse(request.body) : {};
    messages.push({ ...message, headers: request.headers, httpMethod: request.method });
    const send = (status, body = '', headers = {}) =>
      response
        .writeHead(status, typeof body === 'string' ? headers : { ...JSON_TYPE, ...headers })
        .end(typeof body === 'string' ? body : JSON.stringify(body));
    const reply = (fields, status = 200, headers = {}) =>
      send(status, { jsonrpc: '2.0', id: message.id, ...fields }, headers);
    const stream = () => response.writeHead(200, STREAM_TYPE);
    const handler = script[message.method] ?? script[request.method] ?? script['*'];
    handler({ ...message, headers: request.headers, path: request.url, response, send, reply, stream });
  });
  const sent = (method) => messages.filter((message) => message.method === method);
  return { ...server, messages, sent };
}

export async function clientOf({ url }, { transport = undefined, credentials = undefined, ...options } = {}) {
  const client = await connect({ kind: 'http', url, transport, credentials }, options);
  onTestFinished(() => client.close());
  return client;
}

export function deviationsOf(client) {
  const { transportDeviations, envelopeDeviations } = client.traffic();
  return [...transportDeviations, ...envelopeDeviations].map(({ code }) => code);
}
