import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { buildComponents } from '../../../registry/components.js';
import { startServer } from '../../../src/web/index.js';
import { useSite } from '../../support/site.js';

const CHROMIUM =
  process.env.CHROMIUM ?? spawnSync('which', ['chromium'], { encoding: 'utf8' }).stdout?.trim();
const HAS_CURL = spawnSync('curl', ['--version']).status === 0 || process.env.ASSAY_REQUIRE_ALL;
const serverPage = (name) => `/servers/com.example/${name}`;
const PAGES = [
  '/',
  '/alerts',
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
const unescaped = (html) => html.replaceAll('&#39;', "'").replaceAll('&quot;', '"').replaceAll('&amp;', '&');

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

  it('explain a bad parameter in our own words', async () => {
    expect(unescaped(await textOf('/?minScore=high'))).toContain(
      'minScore: must be a number from 0 to 100, but you gave "high".',
    );
  });

  it('list a correction with its reason', async () => {
    expect(await textOf('/corrections')).toContain('The script is that of a play.');
  });
});

describe('the examples of the API', () => {
  let server = null;
  beforeAll(async () => {
    server = await startServer(site.store, { ...options, port: 0 });
  });
  afterAll(() => server?.close());

  /** Runs a command as a reader would, in a shell with curl, and gives the status and the body. */
  async function paste(command) {
    const script = `curl() { command curl -q -sS --noproxy '*' -w '\\n%{http_code}' "$@"; }\n${command}`;
    const { stdout } = await promisify(execFile)('sh', ['-c', script]);
    return { status: Number(stdout.slice(-3)), body: stdout.slice(0, -4) };
  }
  const fetched = (path) => fetch(new URL(path, server.url));
  const operations = async () =>
    Object.values((await (await fetched('/openapi.json')).json()).paths).flatMap(Object.values);

  it.skipIf(!HAS_CURL)(
    'on /docs cover every route, and work as pasted on a server that the site has',
    async () => {
      const html = await (await fetched('/docs')).text();
      const answers = {};
      for (const { operationId } of await operations()) {
        const entry = html.split(`<article id="${operationId}"`)[1].split('</article>')[0];
        const commands = [...entry.matchAll(/<textarea[^>]*>([^<]*)/g)].map(([, text]) => unescaped(text));
        expect(commands, operationId).not.toEqual([]);
        const results = await Promise.all(commands.map(paste));
        expect(
          results.map(({ status }) => status),
          commands.join('\n'),
        ).toEqual(commands.map(() => 200));
        answers[operationId] = results.map(({ body }) => body);
      }
      const lookups = [...answers.lookUp.map(JSON.parse), ...JSON.parse(answers.lookUpBatch[0]).results];
      expect(lookups.filter(({ servers }) => servers.length > 0).map(({ by }) => by)).toEqual([
        ...['name', 'url', 'package'],
        ...['name', 'url', 'package'],
      ]);
    },
  );

  it.skipIf(!HAS_CURL)('in /openapi.json cover every route, and work', async () => {
    for (const { operationId, 'x-codeSamples': samples } of await operations()) {
      expect(samples.length, operationId).toBeGreaterThan(0);
      for (const { source } of samples) expect((await paste(source)).status, source).toBe(200);
    }
  });
});

/** Runs in the page. Returns what axe finds, and how far the page is wider than its window. */
async function inspect(tags) {
  const { scrollWidth, clientWidth } = document.documentElement;
  const options = { resultTypes: ['violations'], preload: false };
  const run = async (context, more) =>
    (await globalThis.axe.run(context, { ...options, ...more })).violations;
  // Contrast is most of axe's time. Colours follow from tags and classes alone, so one text of each kind tells all.
  const kindOf = (element) =>
    element
      ? `${kindOf(element.parentElement)} ${element.tagName}.${element.getAttribute('class')}.${element.ariaCurrent}`
      : '';
  const texts = [...document.body.querySelectorAll('*')].filter(
    (element) =>
      element.checkVisibility() &&
      [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.textContent.trim()),
  );
  const samples = [...new Map(texts.map((element) => [kindOf(element), element])).values()];
  const violations = [
    ...(await run(document, {
      runOnly: { type: 'tag', values: tags },
      rules: { 'color-contrast': { enabled: false } },
    })),
    ...(await run(samples, { runOnly: ['color-contrast'] })),
  ];
  return {
    overflow: scrollWidth - clientWidth,
    violations: violations.map(({ id, nodes }) => `${id} at ${nodes[0].html}`),
  };
}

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
      const { violations, overflow } = await tab.evaluate(inspect, WCAG);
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

  it('a keyboard selects a snippet, and nothing else', async () => {
    await tab.goto(serverPage('gated'));
    await tab.locator('nav[aria-label="On this page"] a').last().focus();
    await tab.keyboard.press('Tab');
    await tab.keyboard.press('ControlOrMeta+A');
    expect(await tab.evaluate(() => String(getSelection()))).toBe(
      `assay check ${site.urlOf('com.example/gated')} --header 'Authorization: Bearer TOKEN'`,
    );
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
