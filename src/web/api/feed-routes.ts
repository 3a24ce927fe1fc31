import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { ALERTS, getSummary, listEvents, MAX_PAGE_SIZE } from '../../store/queries/index.js';
import type { Store } from '../../store/store.js';
import type { SiteOptions } from '../app-options.js';
import { renderFeed } from '../feeds/atom.js';
import { renderBadge } from '../feeds/badge.js';
import { send } from '../http/send.js';
import { serverApiPath, serverPagePath } from '../paths.js';
import { alertKinds } from './census-routes.js';
import { nameParameter } from './parameters.js';
import { NOT_FOUND, responsesOf, unknownServer } from './responses.js';

const SVG = 'image/svg+xml';
const ATOM = 'application/atom+xml';
const UTF8 = '; charset=utf-8';
const CACHE_LONGER = 'public, max-age=300';

const feeds = { method: 'get' as const, tags: ['Badge and feeds'] };
const feedResponses = responsesOf(`The latest ${MAX_PAGE_SIZE} alerts.`, ATOM, z.string());

const badgeRoute = createRoute({
  ...feeds,
  path: '/v1/servers/{name}/badge.svg',
  operationId: 'getBadge',
  summary: "A server's badge",
  request: { params: nameParameter },
  responses: {
    ...responsesOf("A live server's score and band, or else its status.", SVG, z.string()),
    404: { description: 'A badge that says "not listed".', content: { [SVG]: { schema: z.string() } } },
  },
});

const feedRoute = createRoute({
  ...feeds,
  path: '/v1/feed.atom',
  operationId: 'getFeed',
  summary: 'An Atom feed of escalations, card drift and outages',
  request: { query: z.object({ alert: alertKinds }) },
  responses: feedResponses,
});

const serverFeedRoute = createRoute({
  ...feeds,
  path: '/v1/servers/{name}/feed.atom',
  operationId: 'getServerFeed',
  summary: "An Atom feed of one server's alerts",
  request: { params: nameParameter },
  responses: { ...feedResponses, ...NOT_FOUND },
});

export function addFeedRoutes(app: OpenAPIHono, store: Store, { now, originOf }: SiteOptions): void {
  app.openapi(badgeRoute, async (c) => {
    const server = await getSummary(store, c.req.valid('param').name, now());
    if (server) return send(c, SVG + UTF8, renderBadge(server), CACHE_LONGER);
    return c.body(renderBadge(null), 404, { 'content-type': SVG + UTF8, 'cache-control': 'no-store' });
  });

  app.openapi(feedRoute, async (c) => {
    const { alert = [] } = c.req.valid('query');
    const { items: events } = await listEvents(store, {
      alerts: alert.length > 0 ? alert : ALERTS,
      limit: MAX_PAGE_SIZE,
    });
    const self = feedRoute.path + (alert.length > 0 ? `?alert=${alert.join(',')}` : '');
    const feed = { title: 'MCP assay: alerts', origin: originOf(c.req.url), self, page: '/', events };
    return send(c, ATOM + UTF8, renderFeed(feed), CACHE_LONGER);
  });

  app.openapi(serverFeedRoute, async (c) => {
    const { name } = c.req.valid('param');
    if (!(await getSummary(store, name))) throw unknownServer(name);
    const { items: events } = await listEvents(store, { server: name, alerts: ALERTS, limit: MAX_PAGE_SIZE });
    const paths = {
      origin: originOf(c.req.url),
      self: serverApiPath(name, 'feed.atom'),
      page: serverPagePath(name),
    };
    return send(
      c,
      ATOM + UTF8,
      renderFeed({ title: `MCP assay: alerts for ${name}`, ...paths, events }),
      CACHE_LONGER,
    );
  });
}
