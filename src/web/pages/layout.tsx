import type { Context } from 'hono';
import type { Child } from 'hono/jsx';
import { METHOD } from '../../../scoring/method.js';
import { visibleLine, visibleText } from '../../common/text/visible-text.js';
import { send } from '../http/send.js';
import { ASSETS } from './assets.js';

export const HTML_TYPE = 'text/html; charset=utf-8';

export const NAVIGATION = {
  '/': 'Servers',
  '/alerts': 'Alerts',
  '/methodology': 'Methodology',
  '/corrections': 'Corrections',
  '/docs': 'API',
};

export interface SitePage {
  readonly title: string;
  readonly description: string;
  readonly body: Child;
  /** Its entry in the navigation. */
  readonly path?: keyof typeof NAVIGATION;
  /** Default: the feed of all alerts. */
  readonly feed?: string;
  /** Asks search engines to leave it out. */
  readonly noIndex?: boolean;
}

export function sendPage(c: Context, page: SitePage): Response {
  return send(c, HTML_TYPE, renderPage(page));
}

/** JSX escapes markup. Hidden characters are escaped here, once for the whole page. */
export function renderPage(page: SitePage): string {
  return visibleText(`<!doctype html>${<Layout {...page} />}`);
}

function Layout({ title, description, body, path, noIndex, feed = '/v1/feed.atom' }: SitePage) {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <meta name="description" content={visibleLine(description, 300)} />
        {noIndex && <meta name="robots" content="noindex" />}
        <title>{`${visibleLine(title, 200)} · MCP assay`}</title>
        <link rel="stylesheet" href={ASSETS.stylesheet.href} />
        <link rel="icon" href={ASSETS.icon.href} />
        <link rel="alternate" type="application/atom+xml" title="Alerts" href={feed} />
      </head>
      <body>
        <a class="skip" href="#main">
          Skip to the content
        </a>
        <header class="masthead">
          <div>
            <a class="brand" href="/">
              <img src={ASSETS.icon.href} alt="" width="22" height="22" />
              MCP assay
            </a>
            <nav aria-label="Site">
              {Object.entries(NAVIGATION).map(([href, label]) => (
                <a href={href} aria-current={href === path ? 'page' : undefined}>
                  {label}
                </a>
              ))}
            </nav>
          </div>
        </header>
        <main id="main">{body}</main>
        <footer>
          <p>
            We report what we observed, by <a href="/methodology#versions">method {METHOD}</a>. We call no
            real tool and read no source code. Names, descriptions and quotes are their publishers' words.
          </p>
          <p class="links">
            <a href="/methodology#limits">What we can't see</a>
            <a href="/v1/feed.atom">Feed of alerts</a>
            <a href="/openapi.json">OpenAPI</a>
          </p>
        </footer>
      </body>
    </html>
  );
}
