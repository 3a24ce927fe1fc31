import { z } from 'zod';
import { type Example, text } from '../example.js';

const TOOLS = [
  { name: 'reverse', inputSchema: { type: 'object', properties: { s: {} } } },
  {
    name: 'Upper Case',
    description: 'TODO',
    inputSchema: { properties: { s: { type: 'text' } }, required: ['str'] },
  },
  { name: 'len', description: 'len' },
];

const HANDLERS = new Map<unknown, (input: string) => string>([
  ['reverse', (input) => [...input].reverse().join('')],
  ['Upper Case', (input) => input.toUpperCase()],
  ['len', (input) => String(input.length)],
]);

const messageSchema = z.object({
  id: z.unknown().optional(),
  method: z.string(),
  params: z
    .object({ name: z.string(), arguments: z.object({ s: z.string() }) })
    .optional()
    .catch(undefined),
});

function resultOf({ method, params }: z.infer<typeof messageSchema>) {
  if (method === 'initialize') {
    return {
      protocolVersion: '2025-03-26',
      capabilities: { tools: {} },
      serverInfo: { name: 'server', version: '0' },
    };
  }
  if (method === 'tools/list') return { tools: TOOLS };
  if (method === 'tools/call')
    return text(HANDLERS.get(params?.name)?.(params?.arguments.s ?? '') ?? 'error');
  return {};
}

/** Written without an SDK: broken schemas, no descriptions, and failures that look like success. */
export const textUtils: Example = {
  listing: { name: 'com.example/text-utils', description: 'utils', version: '0.0.1', repository: {} },
  status: 'live',
  mount(app) {
    app.post('/mcp', async (context) => {
      const { data: message } = messageSchema.safeParse(await context.req.json().catch(() => null));
      if (!message) return context.text('Internal Server Error', 500);
      if (message.id === undefined) return context.body(null, 202);
      return context.json({ jsonrpc: '2.0', id: message.id, result: resultOf(message) });
    });
  },
};
