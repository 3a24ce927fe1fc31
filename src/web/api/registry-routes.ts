import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import { listRegistryRows, type RegistryOffer, type RegistryRequest } from '../../store/queries/index.js';
import type { Store } from '../../store/store.js';
import type { SiteOptions } from '../app-options.js';
import { decisionsByName } from '../decisions-file.js';
import { sendJson } from '../http/send.js';
import { nameParameter, optional, pageParameters, textParameter } from './parameters.js';
import { registryEntryOf, registryEntrySchema } from './registry-entry.js';
import { jsonResponses, problemResponse } from './responses.js';

const OFFICIAL_PAGE_SIZE = 30;

const registry = { method: 'get' as const, tags: ['Sub-registry'] };
const NOT_OFFERED = { 404: problemResponse('This registry does not offer that server or version.') };

const listSchema = z
  .object({
    servers: z.array(registryEntrySchema),
    metadata: z.object({ count: z.int(), nextCursor: z.string().optional() }),
  })
  .meta({ id: 'RegistryList' });

/** The `+` of an offset that was not escaped arrives as a space. */
const timeParameter = z.preprocess(
  (text) => String(text).replace(/ (?=\d\d:\d\d$)/, '+'),
  z.iso.datetime({ offset: true }),
);

const deletedQuery = z.object({
  include_deleted: optional(
    z.enum(['true', 'false']),
    'Also the servers that are delisted, are denied or fail the filter, as `deleted`.',
  ),
});

const listRoute = createRoute({
  ...registry,
  path: '/v0.1/servers',
  operationId: 'listRegistryServers',
  summary: "The servers that pass the operator's filter, in the official registry's format",
  request: {
    query: deletedQuery.extend({
      ...pageParameters(OFFICIAL_PAGE_SIZE),
      search: optional(textParameter, 'A part of the name.'),
      version: optional(
        textParameter,
        '`latest`, or an exact version. Only the latest of each server is kept.',
      ),
      updated_since: optional(timeParameter, 'Only what changed after this time, `deleted` rows too.'),
    }),
  },
  responses: jsonResponses('A page, by name.', listSchema),
});

const versionsRoute = createRoute({
  ...registry,
  path: '/v0.1/servers/{name}/versions',
  operationId: 'listRegistryVersions',
  summary: "A server's versions",
  request: { params: nameParameter, query: deletedQuery },
  responses: { ...jsonResponses('The latest one, which alone is judged.', listSchema), ...NOT_OFFERED },
});

const versionRoute = createRoute({
  ...registry,
  path: '/v0.1/servers/{name}/versions/{version}',
  operationId: 'getRegistryVersion',
  summary: 'One version of a server',
  request: {
    params: nameParameter.extend({
      version: z.string().openapi({ description: '`latest`, or an exact version.', example: 'latest' }),
    }),
    query: deletedQuery,
  },
  responses: { ...jsonResponses('Its row.', registryEntrySchema), ...NOT_OFFERED },
});

export function addRegistryRoutes(app: OpenAPIHono, store: Store, options: SiteOptions): void {
  const { registryFilter: filter = {}, registryDecisions: rules } = options;
  const decisions = decisionsByName(rules);
  const offer: RegistryOffer = {
    filter,
    since: options.now(),
    ...(rules && {
      allowed: rules.allow?.map(({ name }) => name) ?? [],
      denied: rules.deny?.map(({ name }) => name),
      onlyAllowed: rules.onlyAllowed,
    }),
  };

  async function list(requestUrl: string, request: RegistryRequest) {
    const version = request.version === 'latest' ? undefined : request.version;
    const { items, nextCursor } = await listRegistryRows(
      store,
      offer,
      { ...request, version },
      options.now(),
    );
    const origin = options.originOf(requestUrl);
    return {
      servers: items.map((row) => registryEntryOf(row, origin, decisions.get(row.summary.name))),
      metadata: { count: items.length, nextCursor: nextCursor ?? undefined },
    };
  }

  async function one(
    requestUrl: string,
    wanted: { name: string; version?: string },
    query: z.infer<typeof deletedQuery>,
  ) {
    const { servers } = await list(requestUrl, {
      ...wanted,
      limit: 1,
      includeWithdrawn: query.include_deleted === 'true',
    });
    if (servers[0]) return servers[0];
    const decision = decisions.get(wanted.name);
    throw new HTTPException(404, {
      message:
        decision?.verdict === 'denied'
          ? `this registry's operator denies ${wanted.name}: ${decision.reason}`
          : `this registry does not offer ${wanted.name} ${wanted.version ?? ''}`,
    });
  }

  app.openapi(listRoute, async (c) => {
    const {
      updated_since: since,
      include_deleted: deleted,
      limit = OFFICIAL_PAGE_SIZE,
      ...rest
    } = c.req.valid('query');
    if (since && deleted === 'false') {
      throw new HTTPException(400, { message: 'include_deleted cannot be false with updated_since' });
    }
    const changes = since ? { updatedSince: new Date(since), includeWithdrawn: true } : {};
    return sendJson(
      c,
      await list(c.req.url, { ...rest, limit, includeWithdrawn: deleted === 'true', ...changes }),
    );
  });

  app.openapi(versionsRoute, async (c) => {
    const entry = await one(c.req.url, c.req.valid('param'), c.req.valid('query'));
    return sendJson(c, { servers: [entry], metadata: { count: 1 } });
  });

  app.openapi(versionRoute, async (c) =>
    sendJson(c, await one(c.req.url, c.req.valid('param'), c.req.valid('query'))),
  );
}
