import type { IncomingHttpHeaders } from 'node:http';
import { isLoopbackHost } from '../../net/index.js';

const HOST = /^([\w.-]+|\[[\da-f:.]+\])(?::\d{1,5})?$/i;

/**
 * Why a request may come from a web page that is not the user's own. A page that rebinds its name to this
 * machine still sends that name as `Host`.
 */
export function callerProblem(
  { host = '', origin }: IncomingHttpHeaders,
  allowedOrigins: readonly string[],
): 'Host' | 'Origin' | undefined {
  if (!namesThisMachine(host)) return 'Host';
  if (origin === undefined || allowedOrigins.includes(origin)) return undefined;
  return namesThisMachine(/^https?:\/\/(.*)$/.exec(origin)?.[1] ?? '') ? undefined : 'Origin';
}

function namesThisMachine(host: string): boolean {
  const name = HOST.exec(host)?.[1];
  return name !== undefined && isLoopbackHost(name);
}
