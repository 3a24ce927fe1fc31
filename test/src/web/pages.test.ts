import { spawnSync } from 'node:child_process';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { buildComponents } from '../../../registry/components.js';
import { startServer } from '../../../src/web/index.js';
import { useSite } from '../../support/site.js';

const CHROMIUM =
  process.env.CHROMIUM ?? spawnSync('which', ['chromium'], { encoding: 'utf8' }).stdout?.trim();
const serverPage = (name) => `/servers/com.example/${name}`;
const PAGES = [
  '/',
  '/methodology',
  '/corrections',
  '/docs',
  '/servers/nobody',
  '/servers/io.github.someone/package',
  ...['escalating', 'drifting', 'gated', 'fallen', 'hostile'].map(serverPage),
];
const VIEWS = {
  desktop: { viewport: { width: 1280, height: 800 }, colorScheme: 'light' },
  phone: { viewport: { width: 360, height: 740 }, colorScheme: 'dark' },
};
const WCAG = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];

const options = { contact: 'disputes@example.com' };
const site = useSite(options);
const textOf = async (path) =>
  (await (await site.get(path)).text()).replace(/<[^>]+>/g, ' ').replace(/\s+/g, ' ');

describe('the pages', () => {
  it('give every component of the registry on the methodology page, with its reason', async () => {
    const text = await textOf('/methodology');
    for (const { id, zeroPointReason } of buildComponents().components) {
      expect(text).toContain(id);
      expect(text).toContain(zeroPointReason.split(/['"&<`]/)[0].trim());
    }
    expect(text).toContain('model-labelled');
  });

  it('mark the text that a label rests on, and say where to dispute it', async () => {
    const html = await (await site.get(serverPage('shell'))).text();
    expect(html).toMatch(/<mark>[^<]*command/);
    expect(html).toContain('mailto:disputes@example.com');
  });

  it('say what was not seen of a gated or unprobed server, and how to look', async () => {
    expect(await textOf(serverPage('gated'))).toMatch(/sign-in required.*assay check/i);
    expect(await textOf('/servers/io.github.someone/package')).toMatch(
      /(?=.*Some_Package)(?=.*API_KEY).*assay check/,
    );
  });

  it('list a correction with its reason', async () => {
    expect(await textOf('/corrections')).toContain('The script is that of a play.');
  });
});

describe.skipIf(!CHROMIUM && !process.env.ASSAY_REQUIRE_ALL)('in Chromium', () => {
  let browser = null;
  let server = null;
  let tab = null;
  beforeAll(async () => {
    server = await startServer(site.store, { ...options, port: 0 });
    const onlyLoopback = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
    // Even when headless, Chromium emulates a GPU and renders its own toolbar and pop-ups for each window.
    const lessCpu = [
      '--disable-gpu',
      '--disable-software-rasterizer',
      '--disable-features=InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess',
    ];
    browser = await chromium.launch({ executablePath: CHROMIUM, args: [...onlyLoopback, ...lessCpu] });
    tab = await browser.newPage({ baseURL: server.url });
    await tab.addInitScript(axe.source);
  });
  afterAll(() => Promise.all([browser?.close(), server?.close()]));

  // Loading axe and warming it up is much of the cost, so one load of a page serves both views.
  it.for(PAGES)('%s fits a desktop and a phone, passes axe and loads nothing foreign', async (path) => {
    const faults = [];
    const onRequest = (request) => request.url().startsWith(server.url) || faults.push(request.url());
    const onConsole = (message) =>
      /Content.Security.Policy/i.test(message.text()) && faults.push(message.text());
    tab.on('request', onRequest).on('console', onConsole);
    onTestFinished(() => void tab.off('request', onRequest).off('console', onConsole));

    await tab.goto(path);
    for (const [view, { viewport, colorScheme }] of Object.entries(VIEWS)) {
      await tab.setViewportSize(viewport);
      await tab.emulateMedia({ colorScheme });
      const { violations, overflow } = await tab.evaluate(async (values) => {
        const overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
        const result = await globalThis.axe.run({
          runOnly: { type: 'tag', values },
          resultTypes: ['violations'],
          preload: false,
        });
        return {
          overflow,
          violations: result.violations.map(({ id, nodes }) => `${id} at ${nodes[0].html}`),
        };
      }, WCAG);
      faults.push(...violations.map((violation) => `${view}: ${violation}`));
      if (overflow > 0) faults.push(`${view}: ${overflow}px too wide`);
    }
    expect(faults).toEqual([]);
  });

  it('a keyboard with no JavaScript finds a server, and its answer is on the first screen', async () => {
    const page = await browser.newPage({ ...VIEWS.desktop, baseURL: server.url, javaScriptEnabled: false });
    const tabTo = async (selector) => {
      for (
        let presses = 0;
        presses < 80 && (await page.locator(`${selector}:focus`).count()) === 0;
        presses++
      ) {
        await page.keyboard.press('Tab');
      }
    };
    await page.goto('/');
    await tabTo('input[name=q]');
    await page.keyboard.type('payments');
    await Promise.all([page.waitForURL(/q=payments/), page.keyboard.press('Enter')]);
    await tabTo('#servers a[href$=payments]');
    await Promise.all([page.waitForURL(/servers\/com.example.*payments/), page.keyboard.press('Enter')]);
    for (const words of [/^live$/i, /ceiling/i, /coverage/i, /financial/i, /UTC/]) {
      const box = await page.locator('main').getByText(words).first().boundingBox();
      expect(box.y + box.height, String(words)).toBeLessThan(VIEWS.desktop.viewport.height);
    }
    await page.close();
  });

  it("a stranger's text stays text, even without the CSP", async () => {
    const page = await browser.newPage({ baseURL: server.url, bypassCSP: true });
    const paths = ['/', `/?q=${encodeURIComponent('"><img src=x>')}`, serverPage('hostile')];
    for (const path of paths) {
      await page.goto(path);
      expect(await page.locator('script, [onerror], img[src=x], a[href^="javascript" i]').count(), path).toBe(
        0,
      );
      expect(await page.content(), path).not.toMatch(/\u202E|\u200B/);
    }
    expect(await page.locator('main').innerText()).toContain('<script>alert(1)</script>');
    await page.close();
  });
});
