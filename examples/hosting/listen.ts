import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { codeOf } from '../../src/common/errors.js';
import type { App } from '../example.js';

export interface Site {
  readonly app: App;
  readonly origin: string;
  readonly port: number;
  close(): Promise<void>;
}

/** Serves a new, empty app on loopback: on `port` if that can be had, and otherwise on any free one. */
export async function listen(port: number): Promise<Site> {
  const app: App = new Hono();
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const bound = await bind(server, port).catch((error) => {
    if (codeOf(error) !== 'EADDRINUSE' && codeOf(error) !== 'EACCES') throw error;
    return bind(server, 0);
  });
  const close = async () => {
    server.close().closeAllConnections();
    await once(server, 'close');
  };
  return { app, origin: `http://127.0.0.1:${bound}`, port: bound, close };
}

async function bind(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}
