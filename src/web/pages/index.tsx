import { Hono } from 'hono';
import { listCorrections } from '../../store/queries/index.js';
import type { Store } from '../../store/store.js';
import type { SiteOptions } from '../app-options.js';
import { send } from '../http/send.js';
import { alertsPage } from './alerts/alerts-page.js';
import { ASSETS } from './assets.js';
import { correctionsPage } from './corrections-page.js';
import { addCrawlerRoutes } from './crawlers.js';
import { homePage } from './home/home-page.js';
import { sendPage } from './layout.js';
import { methodologyPage } from './methodology/methodology-page.js';
import { exampleServer } from './reference/example-server.js';
import { referencePage } from './reference/reference-page.js';
import { serverPage } from './server/server-page.js';

export { errorPages } from './error-pages.js';

const CACHE_FOR_GOOD = 'public, max-age=31536000, immutable';

export function createPages(store: Store, site: SiteOptions): Hono {
  const pages = new Hono();
  pages.get('/', async (c) => sendPage(c, await homePage(store, c.req.queries(), site.now())));
  pages.get('/servers/:name', async (c) => {
    const request = {
      name: c.req.param('name'),
      tools: c.req.query('tools'),
      origin: site.originOf(c.req.url),
    };
    return sendPage(c, await serverPage(store, request, site));
  });
  pages.get('/alerts', async (c) => sendPage(c, await alertsPage(store, c.req.queries())));
  pages.get('/methodology', async (c) => sendPage(c, await methodologyPage(store, site)));
  pages.get('/corrections', async (c) => {
    const corrections = await listCorrections(store, { cursor: c.req.query('cursor') || undefined });
    return sendPage(c, correctionsPage(corrections, site));
  });
  pages.get('/docs', async (c) =>
    sendPage(c, referencePage(site.openApi(), site.originOf(c.req.url), await exampleServer(store, site))),
  );
  addCrawlerRoutes(pages, store, site);

  for (const path of ['/servers', '/servers/'])
    pages.get(path, (c) => c.redirect(`/${new URL(c.req.url).search}`));
  for (const path of ['/alerts', '/methodology', '/corrections', '/docs'])
    pages.get(`${path}/`, (c) => c.redirect(path));
  for (const { path, type, body } of Object.values(ASSETS)) {
    pages.get(path, (c) => send(c, type, body, CACHE_FOR_GOOD));
  }
  return pages;
}
