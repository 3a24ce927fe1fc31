import { z } from 'zod';
import { type Report, reportSchema } from '../../../scoring/report.js';
import { InputError } from '../../common/errors.js';
import { DECLARED_CAVEAT, DECLARED_TITLE, declaredSentence } from '../../common/text/declared-words.js';
import { getReport, LOOKUP_KINDS, lookUpServers, MAX_MATCHES } from '../../store/queries/index.js';
import { defineTool } from './define-tool.js';
import { MAX_NAME_LENGTH, serverView, serverViewSchema } from './server-view.js';
import { MAX_TOOLS, toolsView, toolsViewSchema } from './tools-view.js';

const MAX_URL_LENGTH = 2000;

const text = (maxLength: number, description: string) =>
  z.string().min(1).max(maxLength).optional().describe(description);

const detailSchema = z.object({
  ...reportSchema.pick({ basis: true, signedIn: true }).shape,
  observed: toolsViewSchema.optional().describe('The tools that the server listed.'),
  declared: toolsViewSchema
    .extend({ summary: z.string() })
    .optional()
    .describe("The tools on the server's own card: declared, not observed."),
});

export const lookUpServer = defineTool(
  {
    name: 'look_up_server',
    title: 'Look up a server',
    description:
      'Looks up the stored result for an MCP server. Use it before connecting to a server whose name, URL or ' +
      'package you know; give exactly one of the three. Returns status, score, risk and capabilities for up to ' +
      `${MAX_MATCHES} listings, or an empty list when none is known. A lookup by name also returns the ` +
      `${MAX_TOOLS} riskiest tools with their labels. Other lookups describe that one endpoint or package alone.`,
    inputSchema: z.strictObject({
      name: text(MAX_NAME_LENGTH, 'The exact registry name, such as "com.example/weather".'),
      url: text(
        MAX_URL_LENGTH,
        'A filter: keeps the stored listings that name this MCP endpoint, such as "https://mcp.example.com/mcp". The address is never contacted.',
      ),
      package: text(
        MAX_NAME_LENGTH,
        'A package, with or without a version, such as "npm:@example/weather@1.2.0".',
      ),
    }),
    outputSchema: z.object({
      servers: z.array(serverViewSchema.extend(detailSchema.shape)),
      truncated: z.boolean(),
    }),
  },
  async (input, store, now) => {
    const lookups = LOOKUP_KINDS.flatMap((by) => (input[by] === undefined ? [] : { by, value: input[by] }));
    if (lookups.length !== 1) throw new InputError('give exactly one of name, url and package');
    const [found] = await lookUpServers(store, lookups, now);
    const report = input.name === undefined ? null : await getReport(store, input.name, now);
    return {
      servers: (found?.servers ?? []).map((server) => ({
        ...serverView(server),
        ...(report && detailOf(report)),
      })),
      truncated: found?.truncated ?? false,
    };
  },
);

function detailOf({ basis, signedIn, tools, declared }: Report): z.infer<typeof detailSchema> {
  return {
    basis,
    signedIn,
    observed: tools ? toolsView(tools) : undefined,
    declared: declared && {
      summary: `${DECLARED_TITLE}. ${declaredSentence(declared)} ${DECLARED_CAVEAT}`,
      ...toolsView(declared.tools),
    },
  };
}
