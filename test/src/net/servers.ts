import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { createHttp } from '../../../src/net/index.js';

/** Listens on loopback until the test ends, and keeps the sockets that it accepts. */
export async function listen(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => undefined)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    for (const socket of sockets) socket.destroy();
    return new Promise((resolve) => server.close(resolve));
  };
  onTestFinished(close);
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, sockets, close };
}

/** An HTTP server whose handler gets the response, and the request with its `body` read. */
export async function serve(handler = (response) => response.end('hello')) {
  const requests = [];
  const server = createServer(async (request, response) => {
    request.body = await text(request).catch(() => '');
    requests.push(Object.assign(request, { at: performance.now() }));
    handler(response, request);
  });
  return { ...(await listen(server)), requests, server };
}

/** Writes for as long as the other side reads. */
export function flood(response, chunk) {
  const write = () => {
    while (!response.destroyed && response.write(chunk));
  };
  response.on('drain', write);
  write();
}

export function drip(response, chunk) {
  const timer = setInterval(() => response.write(chunk), 10);
  response.on('close', () => clearInterval(timer));
}

/** An unpaced client that may reach loopback, closed when the test ends. */
export function client(options = {}) {
  const http = createHttp({ allowPrivate: true, hostRate: 0, env: {}, ...options });
  onTestFinished(http.close);
  return { ...http, read: async (url, request) => (await http.request(url, request)).text() };
}

export const toLoopback = async () => [{ address: '127.0.0.1', family: 4 }];
export const failure = (cause, fault = 'theirs') => ({ failure: { cause, fault } });
