import { once } from 'node:events';
import { type AddressInfo, isIPv6, type Server } from 'node:net';
import { codeOf, InputError, messageOf } from '../errors.js';

const LISTEN_PROBLEMS: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is in use; stop what holds it, or choose another',
  EACCES: 'this user may not use that port',
  EADDRNOTAVAIL: 'that is not an address of this machine',
  ENOTFOUND: 'that host name does not resolve',
};

/** Starts an HTTP server listening, and gives its origin. Port 0 takes any free one. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  const shownHost = isIPv6(host) ? `[${host}]` : host;
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const cause = LISTEN_PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error);
    throw new InputError(`cannot listen on ${shownHost}:${port}: ${cause}`, { cause: error });
  }
  return `http://${shownHost}:${(server.address() as AddressInfo).port}`;
}
