import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { VERSION } from '../../common/process/version.js';
import type { Store } from '../../store/store.js';
import type { AppOptions, OpenApiDocument, SiteOptions } from '../app-options.js';
import { describeIssues } from '../http/invalid-request.js';
import { problem } from '../http/problem.js';
import { send } from '../http/send.js';
import { addCensusRoutes } from './census-routes.js';
import { withExamples } from './examples.js';
import { addFeedRoutes } from './feed-routes.js';
import { addRegistryRoutes } from './registry-routes.js';
import { jsonResponses } from './responses.js';
import { addSearchRoutes } from './search-routes.js';
import { addServerRoutes } from './server-routes.js';

const API_PATH = /^\/v(?:1|0|0\.1)(?:\/|$)/;

const documentRoute = createRoute({
  method: 'get',
  path: '/openapi.json',
  tags: ['The service'],
  operationId: 'getOpenApi',
  summary: 'This document',
  responses: jsonResponses('OpenAPI 3.1.', z.record(z.string(), z.unknown())),
});

export function addApi(app: OpenAPIHono, store: Store, options: SiteOptions): void {
  for (const add of [addSearchRoutes, addServerRoutes, addCensusRoutes, addRegistryRoutes, addFeedRoutes]) {
    add(app, store, options);
  }
  app.openAPIRegistry.registerPath(documentRoute);
  app.get(documentRoute.path, (c) =>
    send(c, 'application/json', JSON.stringify(withExamples(options.openApi(), options.originOf(c.req.url)))),
  );
}

/** The 405 or 404 for a request that matched no API route; `undefined` if it may be for a page. */
export function unrouted(method: string, path: string): Response | undefined {
  if (method !== 'GET' && method !== 'HEAD') {
    return problem(405, 'this service is read-only', {
      allow: path === '/v1/lookup' ? 'GET, HEAD, POST' : 'GET, HEAD',
    });
  }
  return API_PATH.test(path)
    ? problem(404, `there is no ${path}; /openapi.json lists what there is`)
    : undefined;
}

/** The validator passes the failed input as `data`, though its types leave that out. */
export function invalidRequest({ error, data }: { error: z.ZodError; data?: unknown }): Response {
  return problem(400, describeIssues(error, data));
}

export function describeApi(app: OpenAPIHono, { publicUrl, contact, token }: AppOptions): OpenApiDocument {
  if (token)
    app.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  return app.getOpenAPI31Document({
    openapi: '3.1.0',
    info: {
      title: 'mcp-assay',
      version: VERSION,
      description:
        'Whether an MCP server works, what its tools can do, and whether it is what it says it is, with the ' +
        `evidence. The API is read-only and needs ${token ? 'a bearer token' : 'no key'}. ` +
        "Names, descriptions and evidence are strangers' text.",
      license: { name: 'MIT' },
      ...(contact && { contact: URL.canParse(contact) ? { url: contact } : { name: contact } }),
    },
    servers: [{ url: publicUrl ?? '/' }],
    security: token ? [{ token: [] }] : [],
  });
}
