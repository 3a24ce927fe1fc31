import type { LookupAddress } from 'node:dns';
import type { Socket } from 'node:net';
import { assertPublicAddresses, bareHost } from '../addresses/address-guard.js';
import { resolveHost } from '../addresses/resolve-host.js';
import type { Deadline } from '../requests/deadline.js';
import type { Credentials, Resolver } from '../types.js';
import { openSocket, secureSocket } from './open-socket.js';
import { type ProxyServer, portOf } from './proxy-settings.js';
import { openTunnel, reachProxy } from './proxy-tunnel.js';

/** How to reach the origin of one hop. */
export interface DialPlan {
  readonly url: URL;
  /** The address must be public. */
  readonly guarded: boolean;
  readonly proxy: ProxyServer | undefined;
  /** Set only when they hold a certificate or an authority. */
  readonly tlsCredentials: Credentials | undefined;
  readonly resolver: Resolver | undefined;
}

/** Whether requests are handed to the proxy by their full URL. Only a tunnel can pin an address. */
export function isForwarded({ url, guarded, proxy }: DialPlan): boolean {
  return proxy !== undefined && !guarded && url.protocol === 'http:';
}

/** Opens a socket that is ready for HTTP. A name is resolved once, checked, and dialled by address. */
export async function dial(
  plan: DialPlan,
  deadline: Deadline,
): Promise<{ socket: Socket; tlsProtocol: string | null }> {
  const { url, proxy } = plan;
  const socket = proxy
    ? await dialThrough(proxy, plan, deadline)
    : await openSocket(url, await checkedAddresses(plan, deadline), deadline);
  if (url.protocol === 'http:') return { socket, tlsProtocol: null };
  const secure = await secureSocket(socket, url, plan.tlsCredentials, deadline);
  return { socket: secure, tlsProtocol: secure.getProtocol() };
}

async function checkedAddresses({ url, guarded, resolver }: DialPlan, deadline: Deadline) {
  const addresses = await resolveHost(bareHost(url.hostname), resolver, deadline);
  if (guarded) assertPublicAddresses(url.hostname, addresses);
  return addresses;
}

async function dialThrough(proxy: ProxyServer, plan: DialPlan, deadline: Deadline): Promise<Socket> {
  // Given the name, the proxy would resolve it again, and might be told a private address.
  const [pinned] = plan.guarded ? await checkedAddresses(plan, deadline) : [];
  const socket = await reachProxy(proxy, plan.resolver, deadline);
  if (isForwarded(plan)) return socket;
  return openTunnel(socket, proxy, tunnelAuthority(plan.url, pinned), deadline);
}

/** What a proxy is asked to connect to: the address that was checked, if one was. */
export function tunnelAuthority(url: URL, pinned: LookupAddress | undefined): string {
  const host = pinned?.family === 6 ? `[${pinned.address}]` : (pinned?.address ?? url.hostname);
  return `${host}:${portOf(url)}`;
}
