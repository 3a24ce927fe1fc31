import type { Hono } from 'hono';
import { xml } from '../../common/text/xml.js';
import { listIndexable, listIndexableParts } from '../../store/queries/index.js';
import type { Store } from '../../store/store.js';
import type { SiteOptions } from '../app-options.js';
import { send } from '../http/send.js';
import { serverPagePath } from '../paths.js';
import { NAVIGATION } from './layout.js';

const XML_TYPE = 'application/xml; charset=utf-8';
const NAMESPACE = 'http://www.sitemaps.org/schemas/sitemap/0.9';
const CACHE_AN_HOUR = 'public, max-age=3600';
/** The sitemap protocol's limit. */
const MAX_URL_LENGTH = 2047;

/** `robots.txt` and the sitemap. Its files are at the root, as each may name only the pages beneath it. */
export function addCrawlerRoutes(pages: Hono, store: Store, { originOf }: SiteOptions): void {
  pages.get('/robots.txt', (c) => {
    // Searches and their pages are endless. The API stays open, since agents and feed readers obey this file too.
    const lines = [
      'User-agent: *',
      'Disallow: /?',
      'Disallow: /alerts?',
      `Sitemap: ${originOf(c.req.url)}/sitemap.xml`,
    ];
    return send(c, 'text/plain; charset=utf-8', `${lines.join('\n')}\n`, CACHE_AN_HOUR);
  });

  pages.get('/sitemap.xml', async (c) => {
    const origin = originOf(c.req.url);
    const entries = ['pages', ...(await listIndexableParts(store))].map(
      (part) => xml`<sitemap><loc>${origin}/sitemap-${part}.xml</loc></sitemap>`,
    );
    return send(c, XML_TYPE, documentOf('sitemapindex', entries), CACHE_AN_HOUR);
  });

  pages.get('/sitemap-pages.xml', (c) => {
    const entries = Object.keys(NAVIGATION).map(
      (path) => xml`<url><loc>${originOf(c.req.url)}${path}</loc></url>`,
    );
    return send(c, XML_TYPE, documentOf('urlset', entries), CACHE_AN_HOUR);
  });

  pages.get('/:file{sitemap-\\d\\d?\\d?\\d?\\d?\\.xml}', async (c) => {
    const origin = originOf(c.req.url);
    const servers = await listIndexable(store, Number(c.req.param('file').replace(/\D/g, '')));
    if (servers.length === 0) return c.notFound();
    const entries = servers.flatMap(({ name, observedAt }) => {
      const url = origin + serverPagePath(name);
      if (url.length > MAX_URL_LENGTH) return [];
      return xml`<url><loc>${url}</loc><lastmod>${observedAt.toISOString()}</lastmod></url>`;
    });
    return send(c, XML_TYPE, documentOf('urlset', entries), CACHE_AN_HOUR);
  });
}

function documentOf(root: string, entries: readonly { markup: string }[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<${root} xmlns="${NAMESPACE}">`,
    ...entries.map(({ markup }) => markup),
    `</${root}>\n`,
  ].join('\n');
}
