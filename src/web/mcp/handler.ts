import { type CallToolResult, createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { InputError } from '../../common/errors.js';
import { VERSION } from '../../common/process/version.js';
import { CursorError } from '../../store/queries/index.js';
import type { Store } from '../../store/store.js';
import type { SiteOptions } from '../app-options.js';
import { isStoreDown, problem } from '../http/problem.js';
import type { AgentTool } from './define-tool.js';
import { explainScore } from './explain-score.js';
import { lookUpServer } from './look-up-server.js';
import { QUOTING_NOTICE } from './quote.js';
import { searchServersTool } from './search-servers.js';

export type McpFetch = (request: Request) => Promise<Response>;

const TOOLS: readonly AgentTool[] = [lookUpServer, searchServersTool, explainScore];
const READ_ONLY = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };
export const MAX_BODY_BYTES = 64 * 1024;

const INSTRUCTIONS =
  'Stored results of a census of MCP servers. A score rates how well a server is made, and risk rates what its ' +
  `tools can do. Unknown means not observed, which is neither good nor bad. ${QUOTING_NOTICE}`;

/** Answers both eras of the protocol, and keeps no session. */
export function createHandler(store: Store, site: SiteOptions): McpFetch {
  const handler = createMcpHandler(() => createServer(store, site), {
    legacy: 'stateless',
    maxRequestBodySize: MAX_BODY_BYTES,
    // Nothing here ever changes, so an open stream would only hold a socket.
    maxSubscriptions: 0,
  });
  return async (request) =>
    (await isBatch(request)) ? problem(400, 'send one JSON-RPC message a request') : handler.fetch(request);
}

/** A batch would be many calls for one request of the rate limit. It reads no further than the first character. */
async function isBatch(request: Request): Promise<boolean> {
  const decoder = new TextDecoder();
  let bytes = 0;
  for await (const chunk of request.clone().body?.values({ preventCancel: true }) ?? []) {
    const text = decoder.decode(chunk, { stream: true }).trimStart();
    bytes += chunk.length;
    if (text !== '' || bytes > MAX_BODY_BYTES) return text.startsWith('[');
  }
  return false;
}

function createServer(store: Store, site: SiteOptions): McpServer {
  const server = new McpServer(
    { name: 'mcp-assay', title: 'mcp-assay', version: VERSION },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  for (const { name, run, ...definition } of TOOLS) {
    server.registerTool(name, { ...definition, annotations: READ_ONLY }, (input: unknown) =>
      run(input, store, site.now()).then(resultOf, (error: unknown) => failureOf(error, site)),
    );
  }
  return server;
}

function resultOf(structuredContent: Record<string, unknown>): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
}

/** A fault on our side is never described, since its message could name our database. */
function failureOf(error: unknown, { onError }: SiteOptions): CallToolResult {
  const isTheirs = error instanceof InputError || error instanceof CursorError;
  if (!isTheirs) onError?.(error);
  const ours = isStoreDown(error) ? 'the database is not answering' : 'a fault of our own stopped this call';
  return { content: [{ type: 'text', text: isTheirs ? error.message : ours }], isError: true };
}
