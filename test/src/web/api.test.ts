import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import components from '../../../registry/components.json' with { type: 'json' };
import { createApp } from '../../../src/web/index.js';
import { serverApiPath } from '../../../src/web/paths.js';
import { runCli } from '../../support/cli.js';
import { daysAhead } from '../../support/filled-store.js';
import { useSite } from '../../support/site.js';

const site = useSite({ publicUrl: 'https://assay.example', rateLimit: 0 });
const WEATHER = '/v1/servers/com.example/weather';

const post = (body, type = 'application/json') =>
  site.get('/v1/lookup', {
    method: 'POST',
    body: typeof body === 'string' ? body : JSON.stringify(body),
    headers: { 'content-type': type },
  });
const namesAt = async (path) => (await site.json(path)).items.map(({ name }) => name);

async function expectProblem(response, status, detail) {
  expect(response.status).toBe(status);
  expect(response.headers.get('content-type')).toBe('application/problem+json');
  expect(await response.json()).toMatchObject({
    status,
    title: expect.any(String),
    detail: expect.stringMatching(detail),
  });
}

describe('one server', () => {
  it('gives the report that `show` prints, with the slash raw or encoded', async () => {
    const shown = (await runCli(['show', 'com.example/weather', '--json', ...site.flags])).json();
    for (const path of [
      WEATHER,
      `${WEATHER}/`,
      '/v1/servers/com.example%2Fweather',
      '/v1/servers/com.example%2fweather',
    ]) {
      expect(await site.json(path)).toEqual(shown);
    }
  });

  it('tells a sub-path from a name that looks like one', async () => {
    expect((await site.json('/v1/servers/x/history')).name).toBe('x/history');
    for (const name of ['x/history', 'x%2Fhistory', 'com.example/weather', 'com.example%2Fweather']) {
      expect((await site.json(`/v1/servers/${name}/history`)).items).toHaveLength(3);
    }
  });

  it('leads to the sub-paths of a name with no slash', async () => {
    const { headers } = await site.get('/v1/servers/plain/history?limit=2');
    expect((await site.json(headers.get('location'))).items).toHaveLength(2);
    expect((await site.json(serverApiPath('plain', 'history'))).items).toHaveLength(3);
  });

  it.each(['', '/history', '/events', '/corrections', '/observation', '/feed.atom'])(
    'answers 404 for an unknown server%s',
    async (part) => {
      await expectProblem(
        await site.get(`/v1/servers/com.example/nobody${part}`),
        404,
        /com.example\/nobody$/,
      );
    },
  );

  it.each(['escalating', 'corrected', 'hostile', 'gated'])(
    'gives an observation that replays to the report of %s',
    async (name) => {
      const path = `/v1/servers/com.example/${name}`;
      const stdin = await (await site.get(`${path}/observation`)).text();
      expect((await runCli(['replay', '-', '--json'], { stdin })).json()).toEqual(await site.json(path));
    },
  );

  it('withdraws a stale score after a week, though no run has passed', async () => {
    const path = '/v1/servers/com.example/throttled';
    expect(await site.json(path)).toMatchObject({
      status: 'throttled',
      stale: true,
      score: expect.any(Number),
    });
    const later = await createApp(site.store, { now: daysAhead(8) }).request(path);
    expect(await later.json()).toMatchObject({ stale: true, score: null, band: null });
  });
});

describe('search and lookup', () => {
  it('reads a list with commas or repeated, and passes over empty fields', async () => {
    const names = ['com.example/empty', 'com.example/gated'];
    expect(await namesAt('/v1/servers?status=empty,auth_required')).toEqual(names);
    expect(await namesAt('/v1/servers?status=empty&status=auth_required&minScore=&q=&risk=&sort=')).toEqual(
      names,
    );
  });

  it('pages to the end', async () => {
    const first = await site.json('/v1/servers?sort=name&limit=15');
    expect(await site.json(`/v1/servers?sort=name&cursor=${first.nextCursor}`)).toMatchObject({
      items: [{ name: 'x/history' }],
      nextCursor: null,
    });
  });

  it.each([
    ['/v1/servers?limit=101', /^limit: must be a whole number from 1 to 100, but you gave "101"$/],
    ['/v1/servers?limit=0.5', /^limit: must be a whole number from 1 to 100, but you gave "0.5"$/],
    ['/v1/servers?minScore=high', /^minScore: must be a number from 0 to 100, but you gave "high"$/],
    ['/v1/servers?lacks=exec&lacks=financial,exce', /^lacks: must be one of .*exec.*, but you gave "exce"$/],
    ['/v1/servers?finding=unheard_of', /^finding: must be one of .*, but you gave "unheard_of"$/],
    ['/v1/servers?q=a&q=b', /^q: must be one piece of text, but you gave \["a","b"\]$/],
    [`/v1/servers?q=${'a'.repeat(301)}`, /^q: must be at most 300 characters, but you gave 301$/],
    [`/v1/servers?band=${'weak,'.repeat(51)}`, /^band: must be at most 50 values, but you gave 51$/],
    ['/v0.1/servers?updated_since=today', /^updated_since: must be a time such as .*, but you gave "today"$/],
    ['/v1/servers?min_score=70', /^min_score is not one of .*minScore/],
    ['/v1/servers?cursor=abc', /cursor/],
    [`${WEATHER}/history?cursor=abc`, /cursor/],
    ['/v1/lookup', /exactly one/],
    ['/v1/lookup?name=a&url=b', /exactly one/],
  ])('refuses %s', async (path, detail) => expectProblem(await site.get(path), 400, detail));

  it('looks up one value, or a batch', async () => {
    const url = site.urlOf('com.example/shell');
    const one = await site.json(`/v1/lookup?url=${encodeURIComponent(url)}`);
    expect(one).toMatchObject({
      by: 'url',
      value: url,
      servers: [{ name: 'com.example/shell', risk: 'high' }],
    });
    const { results } = await (
      await post({ packages: ['@example/weather'], urls: [url], names: ['nobody'] })
    ).json();
    expect(results).toMatchObject([
      { by: 'name', servers: [] },
      one,
      { servers: [{ name: 'com.example/weather' }] },
    ]);
  });

  it('refuses a batch that is too long, too large or not JSON', async () => {
    expect((await post({ names: Array(100).fill('a') })).status).toBe(200);
    await expectProblem(await post({ names: Array(100).fill('a'), urls: ['b'] }), 400, /at most 100/);
    await expectProblem(await post({ names: ['a'.repeat(300_000)] }), 413, /256 KB/);
    await expectProblem(await post('{"names": ['), 400, /^the body must be JSON/);
    await expectProblem(await post([]), 400, /^the body must be a JSON object, but you gave \[\]$/);
    await expectProblem(await post({ urls: 'a' }), 400, /^urls: must be a list, but you gave "a"$/);
    await expectProblem(await post({ urls: ['a,b', 3] }), 400, /^urls: must be .* text, but you gave 3$/);
    await expectProblem(await post('names=a', 'text/plain'), 415, /Content-Type: application\/json/);
  });
});

describe('badge and feeds', () => {
  const titleOf = async (response) => /<title>MCP assay: (.*)<\/title>/.exec(await response.text())[1];

  it.each([
    ['hostile', /^\d+ weak$/],
    ['gated', /^sign-in required$/],
    ['fallen', /^unreachable$/],
    ['throttled', /^throttled \(stale\)$/],
    ['delisted', /^delisted$/],
    ['nobody', /^not listed$/],
  ])('words the badge of %s', async (name, words) => {
    const response = await site.get(`/v1/servers/com.example/${name}/badge.svg`);
    expect(response.status).toBe(name === 'nobody' ? 404 : 200);
    expect(response.headers.get('content-type')).toContain('image/svg+xml');
    expect(await titleOf(response)).toMatch(words);
  });

  it('feeds the alerts, overall, by kind and by server', async () => {
    const termsAt = async (path) =>
      [...(await (await site.get(path)).text()).matchAll(/term="(\w+)"/g)].map(([, term]) => term).sort();
    expect(await termsAt('/v1/feed.atom')).toEqual(['card_drift', 'escalation', 'escalation', 'outage']);
    expect(await termsAt('/v1/feed.atom?alert=outage')).toEqual(['outage']);
    expect(await termsAt('/v1/servers/com.example/drifting/feed.atom')).toEqual(['card_drift']);
    expect(await termsAt(`${WEATHER}/feed.atom`)).toEqual([]);
  });

  it("keeps a stranger's text as text, and links to the public address", async () => {
    const feed = await (await site.get('/v1/servers/com.example/hostile/feed.atom')).text();
    expect(feed).toContain('&#60;img src=x onerror=alert(1)&#62;\\u{202E}\\u{0}');
    expect(feed).not.toMatch(/<img|<script|[^\P{C}\n]/u);
    expect(feed).toContain('href="https://assay.example/servers/com.example/hostile"');
  });
});

describe('the census', () => {
  it('serves the component registry', async () => {
    expect((await site.json('/v1/components')).components.map(({ id }) => id)).toEqual(
      components.components.map(({ id }) => id),
    );
  });

  it('lists alerts and corrections', async () => {
    expect((await site.json('/v1/alerts?alert=outage')).items).toMatchObject([
      { server: 'com.example/fallen' },
    ]);
    expect((await site.json('/v1/corrections')).items).toMatchObject([{ server: 'com.example/corrected' }]);
  });
});

describe('/openapi.json', () => {
  it('describes every route of the API', async () => {
    const { paths } = await site.json('/openapi.json');
    const described = Object.entries(paths).flatMap(([path, item]) =>
      Object.keys(item).map((method) => `${method} ${path}`),
    );
    const routed = site.app.routes
      .filter(({ path }) => /^\/(v\d|healthz|openapi)/.test(path))
      .map(({ method, path }) => `${method.toLowerCase()} ${path.replace(/:(\w+)/g, '{$1}')}`);
    expect(new Set(described)).toEqual(new Set(routed));
  });

  it('is true of what each GET answers, for servers of every kind', async () => {
    const document = await site.json('/openapi.json');
    const ajv = new Ajv2020({ strict: false, validateFormats: false, inlineRefs: false });
    const names = [
      'escalating',
      'drifting',
      'fallen',
      'throttled',
      'delisted',
      'corrected',
      'gated',
      'hostile',
      'nobody',
    ].map((name) => `com.example/${name}`);
    ajv.addSchema(document, 'api');
    for (const path of Object.keys(document.paths)) {
      for (const name of path.includes('{name}') ? names : ['']) {
        const filled = path.replace('{name}', encodeURIComponent(name)).replace('{version}', 'latest');
        const response = await site.get(path === '/v1/lookup' ? `${path}?name=plain` : filled);
        const type = response.headers.get('content-type').split(';')[0];
        const keys = ['paths', path, 'get', 'responses', String(response.status), 'content', type, 'schema'];
        const schema = `api#/${keys.map((key) => encodeURIComponent(key.replaceAll('/', '~1'))).join('/')}`;
        const body = await (type.endsWith('json') ? response.json() : response.text());
        expect(ajv.validate(schema, body) || ajv.errorsText(), filled).toBe(true);
      }
    }
  });
});

describe('every response', () => {
  it.each([WEATHER, '/v1/servers', '/v1/stats', '/v0.1/servers', '/v1/feed.atom', `${WEATHER}/badge.svg`])(
    'can be revalidated: %s',
    async (path) => {
      const { headers } = await site.get(path);
      expect(headers.get('cache-control')).toMatch(/^public, max-age=\d+$/);
      const again = await site.get(path, {
        headers: { 'if-none-match': `"other", W/${headers.get('etag')}` },
      });
      expect([again.status, await again.text(), again.headers.get('etag')]).toEqual([
        304,
        '',
        headers.get('etag'),
      ]);
      expect((await site.get(path, { headers: { 'if-none-match': '"other"' } })).status).toBe(200);
    },
  );

  it.each([WEATHER, '/v1/nothing', '/v1/servers?limit=x', '/v1/servers/a%0Ab', '/no%0Apage', '/'])(
    'has the security and CORS headers: %s',
    async (path) => {
      expect(Object.fromEntries((await site.get(path)).headers)).toMatchObject({
        'content-security-policy': expect.stringMatching(/^default-src 'none';(?!.*unsafe)/),
        'x-content-type-options': 'nosniff',
        'access-control-allow-origin': '*',
      });
    },
  );

  it('answers HEAD and a preflight, and refuses to write', async () => {
    const head = await site.get(WEATHER, { method: 'HEAD' });
    expect([head.status, await head.text()]).toEqual([200, '']);
    const { status, headers } = await site.get('/v1/lookup', { method: 'OPTIONS' });
    expect([status, headers.get('access-control-allow-methods')]).toEqual([204, 'GET, HEAD, POST']);
    for (const method of ['POST', 'PUT', 'DELETE'])
      await expectProblem(await site.get(WEATHER, { method }), 405, /read-only/);
  });

  it('is never a server error, whatever the input', async () => {
    const { paths } = await site.json('/openapi.json');
    const asCursor = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
    const awkward = [
      ...['%00', '%', '%ff%fe', '%ED%A0%80', '%5C', "'", '%7B%22', '1e-320', '99999999999', 'a'.repeat(5000)],
      ...['0000-01-01T00:00:00Z', '9999-12-31T23:59:59-23:59'],
      ...['\0\ud800', 2 ** 40, ['score', 0, '\0']].map(asCursor),
      ...fc.sample(fc.string({ unit: 'binary' }).map(encodeURIComponent), 2),
    ];
    for (const [path, { get }] of Object.entries(paths)) {
      const plain = path.replace('{name}', 'com.example/weather').replace('{version}', 'latest');
      const urls = (get.parameters ?? []).flatMap(({ name, in: place }) =>
        awkward.map((value) =>
          place === 'query' ? `${plain}?${name}=${value}` : path.replace(`{${name}}`, value),
        ),
      );
      const statuses = await Promise.all(urls.map(async (url) => (await site.get(url)).status));
      expect(urls.filter((_, index) => statuses[index] >= 500)).toEqual([]);
    }
    const values = ['\0', '\ud800', 'http://[', '{"a"}', ''];
    expect((await post({ names: values, urls: values, packages: values })).status).toBe(200);
  });
});
