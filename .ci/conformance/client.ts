// Our client, as the official conformance suite drives it: sign in if asked, list the tools, and call them.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { isObject, nameOf } from '../../json/values.js';
import { credentialsFor } from '../../src/credentials/index.js';
import { login } from '../../src/credentials/login.js';
import { connect } from '../../src/mcp/index.js';
import { smallestArguments } from '../../src/mcp/tool-call/index.js';

const contextSchema = z.object({
  client_id: z.string().optional(),
  client_secret: z.string().optional(),
  toolCalls: z.array(z.object({ name: z.string(), arguments: z.unknown() })).optional(),
});

const url = process.argv.at(-1) ?? '';
const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? '';
const context = contextSchema.parse(JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}'));
const { client_id: clientId, client_secret: clientSecret } = context;
const env = { ASSAY_CONFIG_DIR: mkdtempSync(join(tmpdir(), 'assay-conformance-')) };
process.on('exit', () => rmSync(env.ASSAY_CONFIG_DIR, { recursive: true }));

const oauth =
  scenario.includes('client-credentials') && clientId && clientSecret
    ? { clientId, clientSecret }
    : undefined;
if (scenario.startsWith('auth/') && !oauth) {
  const visit = async (page: URL) => void (await fetch(page));
  await login(url, { env, allowPrivate: true, clientId, clientSecret, timeoutMs: 10_000, visit });
}

const credentials = await credentialsFor(url, { oauth }, env, { allowPrivate: true });
const client = await connect({ kind: 'http', url, credentials });
const list = await client.list('tools');
const tools = list.state === 'ok' ? list.value.items.filter(isObject) : [];
const calls =
  context.toolCalls ??
  tools.map((tool) => ({ name: nameOf(tool), arguments: argumentsFor(tool.inputSchema) }));
for (const call of calls) await client.callTool(call.name, call.arguments);
await client.close();

function argumentsFor(schema: unknown): unknown {
  // One scenario asks for the schema of its first tool back, to see that listing lost nothing of it.
  if (scenario === 'json-schema-2020-12-preservation')
    return { schema: tools.find(({ name }) => name === 'json_schema_2020_12_tool')?.inputSchema };
  const built = smallestArguments(schema);
  return built.status === 'built' ? built.arguments : {};
}
