// Usage: node recording-server.mjs FILE [ARGUMENT…]. A stdio server that writes down how it was started.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [record, ...args] = process.argv.slice(2);
writeFileSync(record, JSON.stringify({ args, env: process.env, cwd: process.cwd() }));

const RESULTS = {
  initialize: {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'recording', version: '1.0.0' },
  },
  'tools/list': {
    tools: [{ name: 'list_notes', description: 'Lists notes.', inputSchema: { type: 'object' } }],
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = parsed(line);
  const answer = RESULTS[method]
    ? { result: RESULTS[method] }
    : { error: { code: -32601, message: 'Not found' } };
  if (id !== undefined) process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n`);
}

function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return {};
  }
}
