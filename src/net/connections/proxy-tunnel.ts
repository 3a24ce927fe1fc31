import { request } from 'node:http';
import type { Socket } from 'node:net';
import { bareHost } from '../addresses/address-guard.js';
import { resolveHost } from '../addresses/resolve-host.js';
import { NetError, netError } from '../net-error.js';
import type { Deadline } from '../requests/deadline.js';
import type { Resolver } from '../types.js';
import { openSocket, secureSocket } from './open-socket.js';
import type { ProxyServer } from './proxy-settings.js';

/** Connects to the proxy itself. Whatever goes wrong on the way there is our fault. */
export async function reachProxy(
  { url }: ProxyServer,
  resolver: Resolver | undefined,
  deadline: Deadline,
): Promise<Socket> {
  try {
    const socket = await openSocket(
      url,
      await resolveHost(bareHost(url.hostname), resolver, deadline),
      deadline,
    );
    return url.protocol === 'https:' ? await secureSocket(socket, url, undefined, deadline) : socket;
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    throw netError('local_network', `the proxy cannot be reached: ${error.message}`);
  }
}

/** Asks a proxy to join an open socket to `authority`, which is `host:port`. */
export function openTunnel(
  socket: Socket,
  proxy: ProxyServer,
  authority: string,
  deadline: Deadline,
): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const fail = (reason: unknown) => {
      socket.destroy();
      reject(reason);
    };
    const headers = { host: authority, ...proxy.headers };
    request({ method: 'CONNECT', path: authority, headers, createConnection: () => socket })
      .on('connect', ({ statusCode = 0 }) =>
        statusCode === 200 ? resolve(socket) : fail(proxyError(statusCode)),
      )
      .on('error', (error) => fail(netError('local_network', `the proxy broke off: ${error.message}`)))
      .end();
    deadline.whenAborted(fail);
  });
}

/** What a proxy's own status means. Only 502, 503 and 504 say anything about the server. */
export function proxyError(status: number): NetError {
  if (status === 504) return netError('timeout', 'the proxy had no answer from the server');
  if (status === 502 || status === 503) return netError('refused', 'the proxy could not reach the server');
  return netError('local_network', `the proxy refused the connection with HTTP ${status}`);
}
