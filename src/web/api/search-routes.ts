import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import {
  FILTER_NAMES,
  LOOKUP_KINDS,
  type Lookup,
  lookUpServers,
  MAX_MATCHES,
  searchServers,
} from '../../store/queries/index.js';
import type { Store } from '../../store/store.js';
import type { SiteOptions } from '../app-options.js';
import { problem } from '../http/problem.js';
import { sendJson } from '../http/send.js';
import { EXAMPLE_SERVER, exampleQueries } from './examples.js';
import { exactly, optional, textParameter } from './parameters.js';
import { FAILURES, jsonResponses, problemResponse } from './responses.js';
import { pageSchema, summarySchema } from './schemas.js';
import { searchQuerySchema } from './search-query.js';

export const MAX_BATCH = 100;
export const MAX_BODY_KB = 256;
const EXAMPLE_PACKAGE = 'npm:@example/weather';
const tags = ['Finding servers'];

const foundSchema = summarySchema
  .extend({
    matchedTools: z
      .array(z.object({ name: z.string(), description: z.string().describe('Its first 300 characters.') }))
      .describe('As many as three of its tools that have the words, the best first. Never a poisoned one.'),
  })
  .meta({ id: 'FoundServer', description: 'The head of a report, with the tools that a search matched.' });

const searchResultSchema = pageSchema(foundSchema).extend({
  total: z.int().describe('How many servers match, on all pages.'),
  totalIsExact: z.boolean().describe('Otherwise counting stopped early, and `total` or more match.'),
  excluded: z
    .object({ name: z.string(), fails: z.array(z.enum(FILTER_NAMES)) })
    .nullable()
    .describe('The listed server whose name is `q`, when the filters leave it out.'),
});

const matchSchema = summarySchema
  .extend({
    checkedVersion: z.string().optional().describe('The version of the package that we looked at.'),
  })
  .meta({
    id: 'LookupMatch',
    description:
      'The head of a report. For a URL or a package, the result is of that remote or package alone.',
  });

const lookupResultSchema = z
  .object({
    by: z.enum(LOOKUP_KINDS),
    value: z.string().describe('As it was asked.'),
    servers: z
      .array(matchSchema)
      .describe("Listed ones first, then by their listing's rank. Empty when we know of none."),
    truncated: z.boolean().describe(`There are more than ${MAX_MATCHES}.`),
  })
  .meta({ id: 'LookupResult', description: 'The servers of one name, endpoint or package.' });

const values = z.array(textParameter).max(MAX_BATCH).optional();
const batchSchema = exactly({ names: values, urls: values, packages: values })
  .refine(
    (batch) => Object.values(batch).flat().length <= MAX_BATCH,
    `a batch holds at most ${MAX_BATCH} values`,
  )
  .meta({
    id: 'Batch',
    example: { names: [EXAMPLE_SERVER.name], urls: [EXAMPLE_SERVER.url], packages: [EXAMPLE_PACKAGE] },
  });

const searchRoute = createRoute({
  method: 'get',
  path: '/v1/servers',
  tags,
  operationId: 'searchServers',
  summary: 'Search, filter and rank the listed servers',
  description:
    'A server must meet every parameter. A list is written with commas, or by repeating its parameter.',
  ...exampleQueries({ q: 'weather' }, { status: 'live', lacks: 'exec,financial', minScore: '70' }),
  request: { query: searchQuerySchema },
  responses: jsonResponses('A page of servers.', searchResultSchema),
});

const lookupRoute = createRoute({
  method: 'get',
  path: '/v1/lookup',
  tags,
  operationId: 'lookUp',
  summary: 'Look up a name, an endpoint URL or a package',
  description: 'Give one parameter. Anyone can list any address or package, so several servers may match.',
  ...exampleQueries({ name: EXAMPLE_SERVER.name }, { url: EXAMPLE_SERVER.url }, { package: EXAMPLE_PACKAGE }),
  request: {
    query: exactly({
      name: optional(textParameter, 'The exact name.'),
      url: optional(
        textParameter,
        "An endpoint. The host's case, a default port and a closing `/` do not count.",
      ),
      package: optional(
        textParameter,
        'A package, such as `npm:name@1.2.0` or `name`. Any version finds the listing, but only the one that ran has a result.',
      ),
    }),
  },
  responses: jsonResponses('The matches, which may be none.', lookupResultSchema),
});

const batchRoute = createRoute({
  method: 'post',
  path: '/v1/lookup',
  tags,
  operationId: 'lookUpBatch',
  summary: `Look up as many as ${MAX_BATCH} names, URLs and packages`,
  middleware: bodyLimit({
    maxSize: MAX_BODY_KB * 1024,
    onError: () => problem(413, `the body is over ${MAX_BODY_KB} KB`, { connection: 'close' }),
  }),
  request: { body: { required: true, content: { 'application/json': { schema: batchSchema } } } },
  responses: {
    200: {
      description: 'A result for each value, in order: names, then URLs, then packages.',
      content: { 'application/json': { schema: z.object({ results: z.array(lookupResultSchema) }) } },
    },
    413: problemResponse(`The body is over ${MAX_BODY_KB} KB.`),
    415: problemResponse('The body is not `application/json`.'),
    ...FAILURES,
  },
});

export function addSearchRoutes(app: OpenAPIHono, store: Store, { now }: SiteOptions): void {
  app.openapi(searchRoute, async (c) => sendJson(c, await searchServers(store, c.req.valid('query'), now())));

  app.openapi(lookupRoute, async (c) => {
    const query = c.req.valid('query');
    const lookups = lookupsOf((kind) => query[kind]);
    const [result] = lookups.length === 1 ? await lookUpServers(store, lookups, now()) : [];
    if (!result) throw new HTTPException(400, { message: 'give exactly one of name, url and package' });
    return sendJson(c, result);
  });

  app.openapi(batchRoute, async (c) => {
    const batch = c.req.valid('json');
    const results = await lookUpServers(
      store,
      lookupsOf((kind) => batch[`${kind}s`]),
      now(),
    );
    return c.json({ results }, 200, { 'cache-control': 'no-store' });
  });
}

function lookupsOf(valuesOf: (kind: Lookup['by']) => string | string[] | undefined): Lookup[] {
  return LOOKUP_KINDS.flatMap((by) => [valuesOf(by) ?? []].flat().map((value) => ({ by, value })));
}
