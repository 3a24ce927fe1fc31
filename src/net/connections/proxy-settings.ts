import { isIP } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { bareHost, isInRange } from '../addresses/address-guard.js';
import { netError } from '../net-error.js';
import type { Environment } from '../types.js';

export interface ProxyServer {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
}

export function portOf(url: URL): number {
  return Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
}

/** Reads the usual variables once, and gives the proxy for each URL. */
export function proxySettings(env: Environment): (url: URL) => ProxyServer | undefined {
  const read = (name: string) => (env[name.toLowerCase()] ?? env[name])?.trim() || undefined;
  const plain = read('HTTP_PROXY') ?? read('ALL_PROXY');
  const secure = read('HTTPS_PROXY') ?? plain;
  const exemptions = (read('NO_PROXY') ?? '')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  return (url) => {
    const setting = url.protocol === 'https:' ? secure : plain;
    return setting && !exemptions.some((entry) => exempts(entry, url)) ? parseProxy(setting) : undefined;
  };
}

function exempts(entry: string, url: URL): boolean {
  const host = bareHost(url.hostname);
  if (entry === '*') return true;
  if (entry.includes('/')) return isInRange(host, entry);
  if (isIP(entry) !== 0) return entry === host;
  const [, name = '', port] = /^(?:\*?\.)?(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  if (port && Number(port) !== portOf(url)) return false;
  return host === bareHost(name) || (isIP(host) === 0 && host.endsWith(`.${name}`));
}

function parseProxy(setting: string): ProxyServer {
  const text = setting.includes('://') ? setting : `http://${setting}`;
  if (!/^https?:/i.test(text) || !URL.canParse(text)) {
    // The value may hold a password, so it is not quoted.
    throw netError('local_network', 'HTTP_PROXY, HTTPS_PROXY or ALL_PROXY is not an http or https URL');
  }
  const url = new URL(text);
  if (url.username === '') return { url, headers: {} };
  const login = Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64');
  return { url, headers: { 'proxy-authorization': `Basic ${login}` } };
}
