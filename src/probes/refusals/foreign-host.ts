import { isLocalHttp } from '../../../scoring/dimensions/secure-url.js';
import { NOT_APPLICABLE } from '../../../scoring/observation/probe-result.js';
import { askWithHeaders, provoke, reactionOf } from './reaction.js';
import { refusalProbe } from './refusal-probe.js';

export const FOREIGN_HOST = 'assay-host-check.invalid';

/** Sends the headers that a browser does after DNS rebinding, which only threatens a server on this machine. */
export const foreignHost = refusalProbe(async ({ connection, target }) => {
  if (target.kind !== 'http' || target.credentials || !isLocalHttp(target.url)) return NOT_APPLICABLE;
  const headers = { host: FOREIGN_HOST, origin: `http://${FOREIGN_HOST}` };
  return provoke(connection, async (client) => reactionOf(await askWithHeaders(client, headers)));
});
