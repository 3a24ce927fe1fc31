import { z } from 'zod';
import { CAPABILITIES, RISKS } from '../../../classifier/types.js';
import { STATUSES } from '../../../scoring/report.js';
import { searchServers } from '../../store/queries/index.js';
import { MAX_SEARCH_LENGTH } from '../api/search-query.js';
import { defineTool } from './define-tool.js';
import { quote, quotedSchema, quoteIfAny } from './quote.js';
import { serverView, serverViewSchema } from './server-view.js';

const DEFAULT_LIMIT = 10;
const MAX_LIMIT = 25;
const MAX_CURSOR_LENGTH = 2000;

const listOf = <const Values extends readonly string[]>(values: Values, description: string) =>
  z.array(z.enum(values)).max(values.length).optional().describe(description);

const matchedToolSchema = z.object({ name: quotedSchema, description: quotedSchema.optional() });

export const searchServersTool = defineTool(
  {
    name: 'search_servers',
    title: 'Search servers',
    description:
      'Searches the stored listings of MCP servers, and the names and descriptions of their tools. Use it to ' +
      'find a server for a job; when you already know which server, use look_up_server instead. Returns a page ' +
      'of servers, the most relevant first, each with its score, its risk and the tools that matched.',
    inputSchema: z.strictObject({
      query: z
        .string()
        .max(MAX_SEARCH_LENGTH)
        .optional()
        .describe(
          'Words that must all match, such as "create issue". Without it, the best scores come first.',
        ),
      status: listOf(STATUSES, 'Keeps servers that have any of these statuses.'),
      risk: listOf(RISKS, 'Keeps servers that have any of these levels of risk.'),
      capability: listOf(CAPABILITIES, 'Keeps servers that were seen to have all of these capabilities.'),
      lacks: listOf(CAPABILITIES, 'Keeps servers that were seen, in the last week, to have none of these.'),
      minScore: z.number().min(0).max(100).optional().describe('The lowest score to keep, from 0 to 100.'),
      limit: z.int().min(1).max(MAX_LIMIT).default(DEFAULT_LIMIT).describe('How many servers a page holds.'),
      cursor: z
        .string()
        .max(MAX_CURSOR_LENGTH)
        .optional()
        .describe('The nextCursor of the previous page of the same search.'),
    }),
    outputSchema: z.object({
      servers: z.array(serverViewSchema.extend({ matchedTools: z.array(matchedToolSchema) })),
      total: z.number(),
      totalIsExact: z.boolean().describe('If false, at least `total` servers match.'),
      nextCursor: z.string().nullable(),
    }),
  },
  async ({ query, ...request }, store, now) => {
    const { items, ...page } = await searchServers(store, { ...request, q: query, sort: 'relevance' }, now);
    const servers = items.map((server) => ({
      ...serverView(server),
      matchedTools: server.matchedTools.map(({ name, description }) => ({
        name: quote(name),
        description: quoteIfAny(description),
      })),
    }));
    return { ...page, servers };
  },
);
