// Usage: node sdk-stdio-server.mjs legacy|modern|both
import { createSdkServer } from './sdk-server-factory.mjs';

const era = process.argv[2];

if (era === 'legacy') {
  const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
  await (await createSdkServer('legacy')).connect(new StdioServerTransport());
} else {
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
  serveStdio(() => createSdkServer('modern'), { legacy: era === 'both' ? 'serve' : 'reject' });
}
