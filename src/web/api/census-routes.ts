import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { buildComponents } from '../../../registry/components.js';
import { componentsSchema } from '../../../registry/schema.js';
import { ALERTS, getStats, listCorrections, listEvents, ping } from '../../store/queries/index.js';
import type { Store } from '../../store/store.js';
import type { SiteOptions } from '../app-options.js';
import { readBuildInfo } from '../build-info.js';
import { sendJson } from '../http/send.js';
import { alertQuerySchema } from './alert-query.js';
import { pageParameters } from './parameters.js';
import { FAILURES, jsonResponses } from './responses.js';
import { buildSchema, correctionSchema, eventSchema, pageSchema, statsSchema } from './schemas.js';

const census = { method: 'get' as const, tags: ['The census'] };
const service = { method: 'get' as const, tags: ['The service'] };

const statsRoute = createRoute({
  ...census,
  path: '/v1/stats',
  operationId: 'getStats',
  summary: 'The funnel, the counts and the last run',
  responses: jsonResponses('As of the latest publication.', statsSchema),
});

const alertsRoute = createRoute({
  ...census,
  path: '/v1/alerts',
  operationId: 'listAlerts',
  summary: 'Escalations, card drift and outages of listed servers, and our withdrawals',
  request: { query: alertQuerySchema.extend(pageParameters()) },
  responses: jsonResponses('Newest first.', pageSchema(eventSchema)),
});

const correctionsRoute = createRoute({
  ...census,
  path: '/v1/corrections',
  operationId: 'listCorrections',
  summary: 'Every correction that we have published',
  request: { query: z.object(pageParameters()) },
  responses: jsonResponses('Newest first.', pageSchema(correctionSchema)),
});

const componentsRoute = createRoute({
  ...census,
  path: '/v1/components',
  operationId: 'getComponents',
  summary: 'The scoring method: every category and dimension',
  responses: jsonResponses(
    'The content of `registry/components.json`.',
    componentsSchema.meta({ id: 'Components' }),
  ),
});

const buildRoute = createRoute({
  ...service,
  path: '/v1/build',
  operationId: 'getBuild',
  summary: 'The version, commit, method and schema',
  responses: jsonResponses('What is running.', buildSchema),
});

const healthRoute = createRoute({
  ...service,
  path: '/healthz',
  operationId: 'getHealth',
  summary: 'Whether the service and its database answer',
  description: 'It is never cached or rate-limited.',
  responses: {
    200: {
      description: 'They do.',
      content: { 'application/json': { schema: z.object({ status: z.literal('ok') }) } },
    },
    503: FAILURES[503],
  },
});

export function addCensusRoutes(app: OpenAPIHono, store: Store, { now, env }: SiteOptions): void {
  const components = buildComponents();
  const build = readBuildInfo(env);

  app.openapi(statsRoute, async (c) => sendJson(c, await getStats(store, now())));
  app.openapi(alertsRoute, async (c) => {
    const { alert, ...rest } = c.req.valid('query');
    return sendJson(c, await listEvents(store, { alerts: alert?.length ? alert : ALERTS, ...rest }));
  });
  app.openapi(correctionsRoute, async (c) => sendJson(c, await listCorrections(store, c.req.valid('query'))));
  app.openapi(componentsRoute, (c) => sendJson(c, components));
  app.openapi(buildRoute, (c) => sendJson(c, build, 'no-cache'));
  app.openapi(healthRoute, async (c) => {
    await ping(store);
    return c.json({ status: 'ok' as const }, 200, { 'cache-control': 'no-store' });
  });
}
