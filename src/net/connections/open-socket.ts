import type { LookupAddress } from 'node:dns';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import type { SecureContext, TLSSocket } from 'node:tls';
import type { FailureCause } from '../../../scoring/observation/probe-result.js';
import { messageOf } from '../../common/errors.js';
import { bareHost } from '../addresses/address-guard.js';
import { netError } from '../net-error.js';
import type { Deadline } from '../requests/deadline.js';
import type { Credentials } from '../types.js';
import { portOf } from './proxy-settings.js';
import { socketError } from './socket-errors.js';

/** Node's 250 ms gives up on an address that is merely on another continent. */
const NEXT_ADDRESS_MS = 2_000;

const SYSTEM_TRUST: Partial<Credentials> = {};
const contexts = new WeakMap<Partial<Credentials>, SecureContext>();

/** Connects to the given addresses of a URL's host, and to no others. */
export function openSocket(url: URL, addresses: LookupAddress[], deadline: Deadline): Promise<Socket> {
  const lookup: LookupFunction = (_host, _options, done) => process.nextTick(done, null, addresses);
  const socket = connect({
    host: bareHost(url.hostname),
    port: portOf(url),
    lookup,
    noDelay: true,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: NEXT_ADDRESS_MS,
  });
  return ready(socket, 'connect', deadline, { host: url.host, fallback: 'local_network' });
}

/** Starts TLS on an open socket, and checks the certificate against the URL's host. */
export async function secureSocket(
  socket: Socket,
  url: URL,
  credentials: Credentials | undefined,
  deadline: Deadline,
): Promise<TLSSocket> {
  try {
    const tls = await import('node:tls');
    const host = bareHost(url.hostname);
    const secure = tls.connect({
      socket,
      host,
      servername: isIP(host) === 0 ? host.replace(/\.$/, '') : undefined,
      secureContext: contextFor(credentials ?? SYSTEM_TRUST, tls.createSecureContext),
      ALPNProtocols: ['http/1.1'],
    });
    return await ready(secure, 'secureConnect', deadline, { host: url.host, fallback: 'tls' });
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

function contextFor(
  credentials: Partial<Credentials>,
  create: typeof import('node:tls').createSecureContext,
): SecureContext {
  const { cert, key, passphrase, ca } = credentials;
  try {
    const context = contexts.get(credentials) ?? create({ cert, key, passphrase, ca });
    contexts.set(credentials, context);
    return context;
  } catch (error) {
    throw netError('internal', `the client certificate or its key cannot be used: ${messageOf(error)}`);
  }
}

function ready<Kind extends Socket>(
  socket: Kind,
  event: string,
  deadline: Deadline,
  { host, fallback }: { host: string; fallback: FailureCause },
): Promise<Kind> {
  return new Promise((resolve, reject) => {
    socket.once(event, () => resolve(socket));
    socket.on('error', (error) => reject(socketError(error, host, fallback)));
    deadline.whenAborted((reason) => {
      socket.destroy();
      reject(reason);
    });
  });
}
