import { renewingBearer } from '../renewing-bearer.js';
import type { Bearer, OAuthClient, OAuthContext } from '../types.js';
import { discover } from './discover.js';
import { clientTokens } from './grants.js';
import { withBoundSecret } from './issuer-binding.js';

/** The client-credentials grant. The issuer is found once, and its tokens are kept in memory alone. */
export async function clientBearer(client: OAuthClient, context: OAuthContext): Promise<Bearer> {
  const discovery = await discover(context);
  const fetchTokens = () => clientTokens(client, discovery, context);
  const binding = { secret: client.clientSecret, issuer: discovery.authority.issuer };
  return renewingBearer(await withBoundSecret(binding, context, fetchTokens), fetchTokens, context);
}
