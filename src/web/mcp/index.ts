import type { Handler } from 'hono';
import { isLoopbackHost } from '../../net/index.js';
import type { Store } from '../../store/store.js';
import type { SiteOptions } from '../app-options.js';
import { problem } from '../http/problem.js';
import type { McpFetch } from './handler.js';

/** Serves MCP. The SDK is loaded at the first request, so that a site without agents never pays for it. */
export function mcpEndpoint(store: Store, site: SiteOptions): Handler {
  let loading: Promise<McpFetch> | undefined;
  return async (c) => {
    if (!isAllowedOrigin(c.req.header('origin'), site))
      return problem(403, 'a page of another site may not use this endpoint');
    loading ??= import('./handler.js').then(({ createHandler }) => createHandler(store, site));
    return (await loading)(c.req.raw);
  };
}

/** The request's own host is not trusted, because after DNS rebinding it is the attacker's. */
function isAllowedOrigin(origin: string | undefined, { publicUrl }: SiteOptions): boolean {
  if (origin === undefined) return true;
  if (!URL.canParse(origin)) return false;
  const url = new URL(origin);
  return (
    isLoopbackHost(url.hostname) || (publicUrl !== undefined && url.origin === new URL(publicUrl).origin)
  );
}
