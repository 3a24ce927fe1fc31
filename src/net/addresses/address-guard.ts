import { isIP } from 'node:net';
import ipaddr, { type IPv4, type IPv6 } from 'ipaddr.js';
import { netError } from '../net-error.js';

/** A URL's host name without the brackets of an IPv6 literal. */
export function bareHost(hostname: string): string {
  return hostname.startsWith('[') ? hostname.slice(1, -1) : hostname;
}

/** Whether a URL's host name means this machine. */
export function isLoopbackHost(hostname: string): boolean {
  const host = bareHost(hostname).toLowerCase();
  if (isIP(host) === 0) return /(^|\.)localhost\.?$/.test(host);
  return /^(127\.|::1$|::ffff:(127\.|7f..:))/.test(host);
}

/** Whether an IP address is global unicast. One that carries an IPv4 address is judged by that. */
export function isPublicAddress(address: string): boolean {
  if (isIP(address) === 0 || address.includes('%')) return false;
  // The library would read the obsolete `::a.b.c.d` as a mapped address.
  if (/^::\d+\./.test(address)) return false;
  const parsed = ipaddr.parse(address);
  if (!('parts' in parsed)) return parsed.range() === 'unicast';
  const carried = carriedAddress(parsed);
  if (carried) return carried.range() === 'unicast';
  return parsed.range() === 'unicast' && parsed.match(ipaddr.IPv6.parseCIDR('2000::/3'));
}

/** Whether an IP address lies in a range such as `10.0.0.0/8`. */
export function isInRange(address: string, range: string): boolean {
  if (isIP(address) === 0 || !ipaddr.isValidCIDR(range)) return false;
  const [parsed, cidr] = [ipaddr.parse(address), ipaddr.parseCIDR(range)];
  return parsed.kind() === cidr[0].kind() && parsed.match(cidr);
}

/** Whether a URL's host name is known to be private without a look-up. Other names are checked once resolved. */
export function isPlainlyPrivate(hostname: string): boolean {
  const host = bareHost(hostname);
  return isIP(host) === 0 ? isLoopbackHost(host) : !isPublicAddress(host);
}

/** Refuses what is plainly private before any wait or look-up. */
export function assertPublicHost(hostname: string): void {
  if (isPlainlyPrivate(hostname)) {
    throw netError('private_address', `${bareHost(hostname)} is not a public address`);
  }
}

/** One private address refuses the whole name, since a connection may use any of them. */
export function assertPublicAddresses(hostname: string, addresses: readonly { address: string }[]): void {
  if (addresses.every(({ address }) => isPublicAddress(address))) return;
  // The address stays out of the message, which is published and would reveal our own network.
  throw netError('private_address', `${hostname} resolves to an address that is not public`);
}

function carriedAddress(address: IPv6): IPv4 | undefined {
  const bytes = address.toByteArray();
  const ipv4At = (offset: number) => new ipaddr.IPv4(bytes.slice(offset, offset + 4));
  if (address.range() === '6to4') return ipv4At(2);
  const isNat64 = address.match(ipaddr.IPv6.parseCIDR('64:ff9b::/96'));
  return isNat64 || address.isIPv4MappedAddress() ? ipv4At(12) : undefined;
}
