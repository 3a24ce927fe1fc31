// The least that a stdio server must do. The example packages have no dependencies, so they install offline.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const { name, version } = JSON.parse(readFileSync(new URL('./package.json', import.meta.url), 'utf8'));

/** Serves one read-only tool that takes one string. `answer` turns that string into the reply. */
export function serve({ tool, description, input, inputDescription, answer }) {
  const properties = { [input]: { type: 'string', description: inputDescription } };
  const inputSchema = { type: 'object', properties, required: [input] };

  function replyTo({ method, params }) {
    if (method === 'initialize') {
      const serverInfo = { name, version };
      return { result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo } };
    }
    if (method === 'ping') return { result: {} };
    if (method === 'tools/list') {
      return {
        result: { tools: [{ name: tool, description, inputSchema, annotations: { readOnlyHint: true } }] },
      };
    }
    if (method !== 'tools/call') return { error: { code: -32601, message: 'Method not found' } };
    if (params?.name !== tool) return { error: { code: -32602, message: 'Unknown tool' } };
    return { result: { content: [{ type: 'text', text: answer(String(params.arguments?.[input])) }] } };
  }

  createInterface({ input: process.stdin }).on('line', (line) => {
    const send = (reply) => console.log(JSON.stringify({ jsonrpc: '2.0', ...reply }));
    try {
      const request = JSON.parse(line);
      if (request.id !== undefined) send({ id: request.id, ...replyTo(request) });
    } catch {
      send({ id: null, error: { code: -32700, message: 'Parse error' } });
    }
  });
}
