import ipaddr from 'ipaddr.js';
import { InputError } from '../../common/errors.js';
import type { AppOptions } from '../app-options.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** Where a proxy on the same machine or network connects from. */
export const LOCAL_PROXIES = [
  '127.0.0.0/8',
  '::1',
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  'fc00::/7',
];

/**
 * Makes the function that identifies a client. `X-Forwarded-For` is read from its end, and only through
 * trusted proxies, because a client writes what it likes at the start.
 */
export function clientKeyReader(trustProxy: AppOptions['trustProxy'] = 0) {
  const ranges = typeof trustProxy === 'number' ? [] : trustProxy.map(rangeOf);
  const isTrusted = (address: Address, hop: number) =>
    typeof trustProxy === 'number'
      ? hop < trustProxy
      : ranges.some((range) => range[0].kind() === address.kind() && address.match(range));

  return (peer = '', forwardedFor = ''): string => {
    let client = addressOf(peer);
    const chain = forwardedFor.split(',');
    for (let hop = 0; client && isTrusted(client, hop); hop++) {
      const behind = addressOf(chain.pop() ?? '');
      if (!behind) break;
      client = behind;
    }
    // One subscriber has a whole IPv6 /64.
    return client?.toByteArray().slice(0, 8).join('.') ?? '';
  };
}

/** Some proxies add the port. */
function addressOf(text: string): Address | undefined {
  const bare = text.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
  if (ipaddr.IPv4.isValid(bare)) return ipaddr.IPv4.parse(bare);
  return ipaddr.IPv6.isValid(bare) ? ipaddr.process(bare) : undefined;
}

function rangeOf(text: string): [Address, number] {
  if (ipaddr.isValidCIDR(text)) return ipaddr.parseCIDR(text);
  if (!ipaddr.isValid(text))
    throw new InputError(`a trusted proxy must be an IP address or a CIDR range: ${text}`);
  const address = ipaddr.process(text);
  return [address, address.kind() === 'ipv4' ? 32 : 128];
}
