import type { ChildProcess } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { createServer, Socket } from 'node:net';
import { listen } from '../common/process/listen.js';

/**
 * Runs in the sandbox's network, with the host's files, so an image needs no Node. It says when the port answers,
 * and then sends us one connected socket for each message.
 */
export const DIALLER_SCRIPT = `
const dial = (host) => new Promise((resolve) => {
  const socket = require('node:net').connect(Number(process.argv[1]), host, () => {
    // A port that nothing listens on can connect to itself.
    if (socket.localPort !== socket.remotePort) return resolve(socket);
    socket.resetAndDestroy();
    resolve();
  });
  socket.on('error', () => resolve());
});
const connect = async () => (await dial('127.0.0.1')) ?? dial('::1');
async function awaitListener() {
  const socket = await connect();
  if (!socket) return setTimeout(awaitListener, 25);
  socket.destroy();
  process.send('listening');
}
process.on('message', async (id) => process.send(id, await connect()));
process.on('disconnect', () => process.exit());
awaitListener();
`;

/** A loopback origin that leads to the child's port until the child ends. Connections only ever go inwards. */
export async function openRelay(child: ChildProcess): Promise<string | null> {
  const ended = new Promise<false>((resolve) =>
    child.once('exit', () => resolve(false)).once('error', () => resolve(false)),
  );
  const listening = new Promise<true>((resolve) => child.once('message', () => resolve(true)));
  if (!(await Promise.race([listening, ended]))) return null;

  const clients = new Map<number, Socket>();
  let lastId = 0;
  const server = createServer({ pauseOnConnect: true }, (client) => {
    client.on('error', () => undefined);
    if (!isFromThisProcess(client)) return void client.destroy();
    const id = ++lastId;
    clients.set(id, client);
    client.once('close', () => clients.delete(id));
    child.send(id, (error) => error && client.destroy());
  });
  child.on('message', (id, inside) => {
    const client = clients.get(Number(id));
    if (!(inside instanceof Socket)) return void client?.destroy();
    if (!client) return void inside.destroy();
    inside.on('error', () => client.destroy());
    client.once('close', () => inside.destroy());
    client.pipe(inside).pipe(client);
  });
  const origin = await listen(server, '127.0.0.1', 0).catch(() => null);
  void ended.then(() => {
    server.close();
    for (const client of clients.values()) client.destroySoon();
  });
  return origin;
}

/** Any user or web page on this machine can dial a loopback port, so the other end must be a socket of ours. */
function isFromThisProcess({ remotePort = 0, localPort = 0 }: Socket): boolean {
  const [from, to] = [remotePort, localPort].map((port) => port.toString(16).toUpperCase().padStart(4, '0'));
  // 127.0.0.1 in either byte order. The inode is the seventh field after the addresses.
  const row = new RegExp(` (0100007F|7F000001):${from} \\1:${to} 01(?: +\\S+){5} +(\\d+)`);
  const inode = row.exec(readFileSync('/proc/self/net/tcp', 'latin1'))?.[2];
  return readdirSync('/proc/self/fd').some((descriptor) => {
    try {
      return readlinkSync(`/proc/self/fd/${descriptor}`) === `socket:[${inode}]`;
    } catch {
      // It was closed after the folder was read.
      return false;
    }
  });
}
