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
export interface Route {
  readonly url: URL;
  /** The address must be public. */
  readonly guarded: boolean;
  readonly proxy: ProxyServer | undefined;
  /** Set only when they hold a certificate or an authority. */
  readonly tlsCredentials: Credentials | undefined;
  readonly resolver: Resolver | undefined;
}

/** Whether requests are handed to the proxy by their full URL. Only a tunnel can pin an address. */
export function isForwarded({ url, guarded, proxy }: Route): boolean {
  return proxy !== undefined && !guarded && url.protocol === 'http:';
}

/** Opens a socket on which HTTP can be spoken. A name is resolved once, checked, and dialled by address. */
export async function dial(
  route: Route,
  deadline: Deadline,
): Promise<{ socket: Socket; tlsProtocol: string | null }> {
  const { url, proxy } = route;
  const socket = proxy
    ? await dialThrough(proxy, route, deadline)
    : await openSocket(url, await checkedAddresses(route, deadline), deadline);
  if (url.protocol === 'http:') return { socket, tlsProtocol: null };
  const secure = await secureSocket(socket, url, route.tlsCredentials, deadline);
  return { socket: secure, tlsProtocol: secure.getProtocol() };
}

async function checkedAddresses({ url, guarded, resolver }: Route, deadline: Deadline) {
  const addresses = await resolveHost(bareHost(url.hostname), resolver, deadline);
  if (guarded) assertPublicAddresses(url.hostname, addresses);
  return addresses;
}

async function dialThrough(proxy: ProxyServer, route: Route, deadline: Deadline): Promise<Socket> {
  // Given the name, the proxy would resolve it again, and might be told a private address.
  const [pinned] = route.guarded ? await checkedAddresses(route, deadline) : [];
  const socket = await reachProxy(proxy, route.resolver, deadline);
  if (isForwarded(route)) return socket;
  return openTunnel(socket, proxy, tunnelAuthority(route.url, pinned), deadline);
}

/** What a proxy is asked to connect to: the address that was checked, if one was. */
export function tunnelAuthority(url: URL, pinned: LookupAddress | undefined): string {
  const host = pinned?.family === 6 ? `[${pinned.address}]` : (pinned?.address ?? url.hostname);
  return `${host}:${portOf(url)}`;
}
