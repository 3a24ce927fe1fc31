import { Pool } from 'undici';

const CLIENT = {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'bench', version: '1' },
};

/** Opens a session with the lightest client there is, so that its own time hides little of a proxy's. */
export async function openAgent(url: string) {
  const { origin, pathname: path } = new URL(url);
  const pool = new Pool(origin);
  const headers: Record<string, string | string[] | undefined> = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  let lastId = 0;

  async function post(message: object) {
    const response = await pool.request({
      path,
      method: 'POST',
      headers,
      body: JSON.stringify({ jsonrpc: '2.0', ...message }),
    });
    return { headers: response.headers, text: await response.body.text() };
  }

  const greeting = await post({ id: 0, method: 'initialize', params: CLIENT });
  headers['mcp-session-id'] = greeting.headers['mcp-session-id'];
  headers['mcp-protocol-version'] = CLIENT.protocolVersion;
  await post({ method: 'notifications/initialized' });

  return {
    close: () => pool.close(),
    /** Makes one call, checks that the answer is its own, and gives its milliseconds. */
    async call() {
      const id = ++lastId;
      const startedAt = performance.now();
      const { text } = await post({
        id,
        method: 'tools/call',
        params: { name: 'get_forecast', arguments: { town: `Town ${id}` } },
      });
      const elapsedMs = performance.now() - startedAt;
      if (!text.includes(`"structuredContent":{"town":"Town ${id}"`))
        throw new Error(`${url} answered: ${text}`);
      return elapsedMs;
    },
  };
}
