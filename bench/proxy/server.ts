// Usage: server.ts sdk|bare|long. All have get_forecast, with an input and an output schema.
// `long` is `bare` with 4 KB of documentation in each result.
import { readFileSync } from 'node:fs';
import { answer } from '../../test/support/mock-mcp.js';
import { listenOnLoopback } from '../../test/support/mock-server.js';
import { startLegacySdkServer } from '../../test/support/sdk-servers.js';

const object = (properties: object) => ({ type: 'object', properties, required: Object.keys(properties) });
const TOOL = {
  name: 'get_forecast',
  description: 'Returns the forecast for a town.',
  inputSchema: object({ town: { type: 'string' } }),
  outputSchema: object({ town: { type: 'string' }, sky: { type: 'string' } }),
};

// A pinned dependency's, so that the text stays the same while ours is edited.
const manual = readFileSync(new URL('../../node_modules/undici/README.md', import.meta.url), 'utf8').slice(
  0,
  4096,
);
const extra = process.argv[2] === 'long' ? [{ type: 'text', text: manual }] : [];

function forecast({ town }: { town: string }) {
  const structuredContent = { town, sky: 'clear' };
  return {
    content: [{ type: 'text', text: JSON.stringify(structuredContent) }, ...extra],
    structuredContent,
  };
}

async function startBare() {
  const options = { tools: [TOOL], calls: { get_forecast: forecast }, sessions: true };
  const sessions = new Map();
  const { origin } = await listenOnLoopback('127.0.0.1', 0, (exchange: unknown) =>
    answer(exchange, options, sessions),
  );
  return { url: `${origin}/mcp` };
}

const { url } = await (process.argv[2] === 'sdk' ? startLegacySdkServer() : startBare());
console.log(JSON.stringify({ url }));
