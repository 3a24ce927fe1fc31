import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import type { Report } from '../../../scoring/report.js';
import {
  getHistory,
  getReplayBundle,
  getReportJson,
  getSummary,
  listCorrections,
  listEvents,
} from '../../store/queries/index.js';
import type { Store } from '../../store/store.js';
import type { SiteOptions } from '../app-options.js';
import { sendJson, sendJsonText } from '../http/send.js';
import { SERVER_PARTS, serverApiPath } from '../paths.js';
import { nameParameter, pageParameters } from './parameters.js';
import { jsonResponses, NOT_FOUND, unknownServer } from './responses.js';
import {
  correctionSchema,
  eventSchema,
  historyEntrySchema,
  pageSchema,
  publishedReportSchema,
  replayBundleSchema,
} from './schemas.js';

const oneServer = { method: 'get' as const, tags: ['One server'], request: { params: nameParameter } };
const paged = { ...oneServer, request: { params: nameParameter, query: z.object(pageParameters()) } };

const reportRoute = createRoute({
  ...oneServer,
  path: '/v1/servers/{name}',
  operationId: 'getReport',
  summary: "A server's report",
  description: 'A delisted server keeps its last report, with `delistedAt`.',
  responses: { ...jsonResponses('The published report.', publishedReportSchema), ...NOT_FOUND },
});

const historyRoute = createRoute({
  ...paged,
  path: '/v1/servers/{name}/history',
  operationId: 'getHistory',
  summary: "A server's results, run by run",
  responses: { ...jsonResponses('Newest first.', pageSchema(historyEntrySchema)), ...NOT_FOUND },
});

const eventsRoute = createRoute({
  ...paged,
  path: '/v1/servers/{name}/events',
  operationId: 'getEvents',
  summary: "Changes in a server's status, tools, card and listing",
  responses: { ...jsonResponses('Newest first.', pageSchema(eventSchema)), ...NOT_FOUND },
});

const correctionsRoute = createRoute({
  ...paged,
  path: '/v1/servers/{name}/corrections',
  operationId: 'getCorrections',
  summary: "Our corrections of a server's reports",
  responses: { ...jsonResponses('Newest first.', pageSchema(correctionSchema)), ...NOT_FOUND },
});

const observationRoute = createRoute({
  ...oneServer,
  path: '/v1/servers/{name}/observation',
  operationId: 'getObservation',
  summary: "The observation behind a server's score",
  description: 'Save it to a file, and `assay replay FILE` recomputes the report.',
  responses: { ...jsonResponses('With the label overrides that applied.', replayBundleSchema), ...NOT_FOUND },
});

export function addServerRoutes(app: OpenAPIHono, store: Store, { now }: SiteOptions): void {
  const known = async (name: string) => {
    if (await getSummary(store, name)) return name;
    throw unknownServer(name);
  };

  app.openapi(reportRoute, async (c) => {
    const { name } = c.req.valid('param');
    const report = await getReportJson(store, name, now());
    if (report) return sendJsonText<Report>(c, report);
    // Not every registry puts a `/` in its names, so `x/history` may yet be the history of `x`.
    const part = SERVER_PARTS.find((one) => name.endsWith(`/${one}`));
    const owner = part && name.slice(0, -part.length - 1);
    if (!owner || !(await getSummary(store, owner))) throw unknownServer(name);
    return c.redirect(serverApiPath(owner, part) + new URL(c.req.url).search, 307);
  });

  app.openapi(historyRoute, async (c) => {
    const name = await known(c.req.valid('param').name);
    return sendJson(c, await getHistory(store, name, c.req.valid('query')));
  });

  app.openapi(eventsRoute, async (c) => {
    const server = await known(c.req.valid('param').name);
    return sendJson(c, await listEvents(store, { server, ...c.req.valid('query') }));
  });

  app.openapi(correctionsRoute, async (c) => {
    const server = await known(c.req.valid('param').name);
    return sendJson(c, await listCorrections(store, { server, ...c.req.valid('query') }));
  });

  app.openapi(observationRoute, async (c) => {
    const { name } = c.req.valid('param');
    const bundle = await getReplayBundle(store, name);
    if (!bundle) throw unknownServer(name);
    return sendJson(c, bundle);
  });
}
