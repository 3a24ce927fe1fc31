const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

/** HTTPS, or HTTP that never leaves the machine. */
export function isSecureUrl(value: unknown): boolean {
  if (typeof value !== 'string' || !URL.canParse(value)) return false;
  const { protocol, hostname } = new URL(value);
  return protocol === 'https:' || (protocol === 'http:' && LOOPBACK.test(hostname));
}

/** Plain HTTP on this machine, which is what DNS rebinding can reach from a web page. */
export function isLocalHttp(url: string | null): boolean {
  return isSecureUrl(url) && URL.parse(url ?? '')?.protocol === 'http:';
}
