// The process under load: the real app, and beside it a bare route on the same stack and store.
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { openStore } from '../../src/store/open-store.js';
import { startServer } from '../../src/web/index.js';

const store = await openStore({ databaseUrl: process.argv[2], access: 'read' });

// The limiter does its work, but is never reached.
const app = await startServer(store, { port: 0, rateLimit: 1e9 });

const bare = new Hono().get('/:name', async (c) => {
  const query = store.db.selectFrom('current_reports').selectAll().where('name', '=', c.req.param('name'));
  return c.json(await query.executeTakeFirstOrThrow());
});
serve({ fetch: bare.fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) => {
  process.send?.({ app: app.url, bare: `http://127.0.0.1:${port}` });
});
process.on('disconnect', () => process.exit());
