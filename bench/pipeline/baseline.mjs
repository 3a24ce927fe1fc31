// The baseline: the official SDK's client, which only connects to each server and lists its tools.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [registryUrl, concurrency] = process.argv.slice(2);

const urls = [];
for (let cursor = ''; cursor !== undefined; ) {
  const query = new URLSearchParams({ limit: '100', ...(cursor && { cursor }) });
  /** @type {{ servers: { server: { remotes: { url: string }[] } }[], metadata: { nextCursor: string } }} */
  const page = JSON.parse(await (await fetch(`${registryUrl}/v0.1/servers?${query}`)).text());
  urls.push(...page.servers.map(({ server }) => server.remotes[0].url));
  cursor = page.metadata.nextCursor;
}

const counts = { servers: urls.length, listed: 0 };
const queue = urls.values();

async function listTools() {
  for (const url of queue) {
    const client = new Client({ name: 'baseline', version: '1' });
    try {
      await client.connect(new StreamableHTTPClientTransport(new URL(url)));
      await client.listTools();
      counts.listed++;
    } catch {
      // A gated or dead server is done with too.
    }
    await client.close();
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, listTools));
console.log(JSON.stringify(counts));
process.exit();
