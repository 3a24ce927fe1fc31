import { OpenAPIHono } from '@hono/zod-openapi';
import type { Store } from '../store/store.js';
import { addApi, describeApi, invalidRequest, unrouted } from './api/index.js';
import type { AppOptions, OpenApiDocument, SiteOptions } from './app-options.js';
import { problem, problemFor } from './http/problem.js';
import { rateLimit } from './http/rate-limit.js';
import { requireToken } from './http/require-token.js';
import { routePath } from './http/route-path.js';
import { standardHeaders } from './http/standard-headers.js';
import { mcpEndpoint } from './mcp/index.js';
import { createPages, errorPages } from './pages/index.js';

/** The site and the API over a store. It only reads, and contacts nothing but the store. */
export function createApp(store: Store, options: AppOptions = {}): OpenAPIHono {
  const app = new OpenAPIHono({
    getPath: routePath,
    defaultHook: (result) => (result.success ? undefined : invalidRequest(result)),
  });
  let document: OpenApiDocument | undefined;
  const site: SiteOptions = {
    ...options,
    now: options.now ?? (() => new Date()),
    originOf: (requestUrl) => new URL(options.publicUrl ?? requestUrl).origin,
    openApi: () => (document ??= describeApi(app, options)),
  };

  app.use(standardHeaders, errorPages, rateLimit(site), requireToken(site));
  addApi(app, store, site);
  app.all('/mcp', mcpEndpoint(store, site));
  if (options.routes) app.route('/', options.routes);
  app.use(async (c, next) => unrouted(c.req.method, c.req.path) ?? next());
  app.route('/', createPages(store, site));

  app.notFound((c) => problem(404, `there is no ${c.req.path}`));
  app.onError((error) => {
    const response = problemFor(error);
    if (response.status >= 500) options.onError?.(error);
    return response;
  });
  return app;
}
