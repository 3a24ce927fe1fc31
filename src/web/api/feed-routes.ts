import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { NOTICES } from '../../store/alerts/events.js';
import { ALERTS, getSummary, listEvents, MAX_PAGE_SIZE, withLastSeen } from '../../store/queries/index.js';
import type { Store } from '../../store/store.js';
import type { SiteOptions } from '../app-options.js';
import { renderFeed } from '../feeds/atom.js';
import { renderBadge } from '../feeds/badge.js';
import { send } from '../http/send.js';
import { serverApiPath, serverPagePath } from '../paths.js';
import { type AlertQuery, alertQuerySchema, alertQueryString } from './alert-query.js';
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
  request: { query: alertQuerySchema },
  responses: feedResponses,
});

const serverFeedRoute = createRoute({
  ...feeds,
  path: '/v1/servers/{name}/feed.atom',
  operationId: 'getServerFeed',
  summary: "An Atom feed of one server's alerts",
  request: { params: nameParameter, query: alertQuerySchema },
  responses: { ...feedResponses, ...NOT_FOUND },
});

export function addFeedRoutes(app: OpenAPIHono, store: Store, { now, originOf }: SiteOptions): void {
  app.openapi(badgeRoute, async (c) => {
    const summary = await getSummary(store, c.req.valid('param').name, now());
    const [server] = await withLastSeen(store, summary ? [summary] : []);
    if (server) return send(c, SVG + UTF8, renderBadge(server), CACHE_LONGER);
    return c.body(renderBadge(null), 404, { 'content-type': SVG + UTF8, 'cache-control': 'no-store' });
  });

  app.openapi(feedRoute, async (c) => {
    const query = c.req.valid('query');
    const filter = alertQueryString(query);
    const feed = {
      title: titleOf(query),
      origin: originOf(c.req.url),
      self: feedRoute.path + filter,
      page: `/alerts${filter}`,
      events: await feedEvents(store, query),
    };
    return send(c, ATOM + UTF8, renderFeed(feed), CACHE_LONGER);
  });

  app.openapi(serverFeedRoute, async (c) => {
    const { name } = c.req.valid('param');
    if (!(await getSummary(store, name))) throw unknownServer(name);
    const query = c.req.valid('query');
    const events = await feedEvents(store, query, name);
    const paths = {
      origin: originOf(c.req.url),
      self: serverApiPath(name, 'feed.atom') + alertQueryString(query),
      page: serverPagePath(name),
    };
    return send(
      c,
      ATOM + UTF8,
      renderFeed({ title: `${titleOf(query)} for ${name}`, ...paths, events }),
      CACHE_LONGER,
    );
  });
}

/** A feed that gives escalations also gives their withdrawals, whatever its filter. */
async function feedEvents(store: Store, { alert = [], gained }: AlertQuery, server?: string) {
  const asked = alert.length > 0 ? alert : ALERTS;
  const alerts = asked.includes('escalation') ? [...asked, ...NOTICES] : asked;
  return (await listEvents(store, { server, alerts, gained, limit: MAX_PAGE_SIZE })).items;
}

function titleOf({ gained = [] }: AlertQuery): string {
  return `MCP assay: alerts${gained.length > 0 ? ` (gained ${gained.join(' or ')})` : ''}`;
}
