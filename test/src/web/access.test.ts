import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { decisionsJsonSchema, readDecisions } from '../../../src/web/decisions-file.js';
import { warnOfExposure } from '../../../src/web/exposure-warning.js';
import { createApp } from '../../../src/web/index.js';
import { runCli, startCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { registryRow, startMockRegistry } from '../../support/mock-registry.js';
import { startMockServer } from '../../support/mock-server.js';
import { runNight } from '../../support/pipeline.js';
import { storePlace, useStore } from '../../support/stores.js';
import { until } from '../../support/time.js';

const TOKEN = 'site-0123456789abcdef';
const METRICS_TOKEN = 'metrics-0123456789abcdef';
const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

describe('a private site', () => {
  const held = useStore(undefined, { keep: true });
  const warningsOf = async (options) => {
    const warnings = [];
    const log = { warn: (_fields, message) => warnings.push(message) };
    await warnOfExposure(held.store, options, { willSignIn: false, signal: AbortSignal.abort(), log });
    return warnings.length;
  };
  let warningsBeforeSigningIn = Number.NaN;
  beforeAll(async () => {
    const server = await startMockServer();
    const { url } = server;
    const rows = [registryRow('a/good', { url }), registryRow('a/other', { url }), registryRow('a/unseen')];
    const registry = await startMockRegistry({ rows });
    await runNight(held.store, registry.url, { probe: false });
    warningsBeforeSigningIn = await warningsOf({ host: '0.0.0.0' });
    await runNight(held.store, registry.url, {
      credentials: [{ url, headers: { 'X-Key': 'k-12345678' } }],
    });
    await Promise.all([server.close(), registry.close()]);
  });

  it('answers no route but its health and assets without the token', async () => {
    const app = createApp(held.store, { token: TOKEN });
    const open = [];
    for (const { method, path } of [...app.routes, { method: 'POST', path: '/mcp' }]) {
      const address = path.replace(/:name(\{.*\})?/, 'a%2Fgood');
      for (const given of [{}, bearer(`${TOKEN}x`)]) {
        const { status } = await app.request(address, { ...given, method: method.replace('ALL', 'GET') });
        if (status !== 401) open.push(path);
      }
    }
    expect(new Set(open.map((path) => path.split('/')[1]))).toEqual(new Set(['healthz', 'assets']));
  });

  it('lets in a program and a browser, and lets no shared cache keep their answers', async () => {
    const app = createApp(held.store, { token: TOKEN });
    const challengeOf = async (path, accept) =>
      (await app.request(path, { headers: { accept } })).headers.get('www-authenticate');
    expect(await challengeOf('/', 'text/html')).toMatch(/^Basic /);
    expect(await challengeOf('/v1/stats', '*/*')).toMatch(/^Bearer /);
    const basic = { headers: { authorization: `Basic ${btoa(`anyone:${TOKEN}`)}` } };
    for (const path of ['/servers/a/good', '/v1/servers/a/good', '/v1/servers/a/good/badge.svg']) {
      for (const given of [basic, bearer(TOKEN)]) {
        const { status, headers } = await app.request(path, given);
        expect([status, headers.get('cache-control')]).toEqual([200, 'private, no-cache']);
      }
    }
  });

  it('warns of signed-in reports only where others could read them', async () => {
    const exposed = [{ host: '0.0.0.0' }, { publicUrl: 'https://assay.example.com' }, { trustProxy: 1 }];
    const safe = [{}, { host: '::1' }, { host: '0.0.0.0', token: TOKEN }];
    expect(await Promise.all([...exposed, ...safe].map(warningsOf))).toEqual([1, 1, 1, 0, 0, 0]);
    expect(warningsBeforeSigningIn).toBe(0);
  });

  it('allows and denies servers by name in its registry, and shows why', async () => {
    const decisions = {
      allow: [{ name: 'a/unseen', reason: 'We build it.' }],
      deny: [{ name: 'a/good', reason: 'No <b>contract</b>.' }],
    };
    const appWith = (registryDecisions) =>
      createApp(held.store, { registryFilter: { status: ['live'] }, registryDecisions });
    const rowsOf = async (app, query = '') =>
      (await (await app.request(`/v0.1/servers${query}`)).json()).servers;
    const namesOf = async (app) => (await rowsOf(app)).map(({ server }) => server.name);
    const startedAt = new Date(Date.now() - 1).toISOString();
    const app = appWith(await readDecisions(tempFile('decisions.json', decisions)));

    expect(await namesOf(appWith(undefined))).toEqual(['a/good', 'a/other']);
    expect(await namesOf(app)).toEqual(['a/other', 'a/unseen']);
    expect(await namesOf(appWith({ ...decisions, onlyAllowed: true }))).toEqual(['a/unseen']);
    const [denied, , allowed] = await rowsOf(app, `?updated_since=${startedAt}`);
    expect(Object.values(denied._meta)).toMatchObject([
      { status: 'deleted', statusMessage: expect.stringContaining('No <b>contract</b>.') },
      { decision: { verdict: 'denied' } },
    ]);
    expect(allowed._meta['mcp-assay/result'].decision).toEqual({
      verdict: 'allowed',
      reason: 'We build it.',
    });
    const refusal = await app.request('/v0.1/servers/a%2Fgood/versions/latest');
    expect(await refusal.json()).toMatchObject({
      status: 404,
      detail: expect.stringContaining('contract'),
    });
    expect(await (await app.request('/servers/a/good')).text()).toContain('No &lt;b&gt;contract');
  });
});

describe('assay serve', () => {
  it('reads its tokens from a file and a variable, and gives /metrics its own', async () => {
    const flags = ['--port', '0', '--token-file', tempFile('token', `${TOKEN}\r\n`)];
    const decisions = tempFile('decisions.yaml', 'deny: [{ name: a/misspelt, reason: Unused. }]');
    const cli = startCli(['serve', ...flags, '--decisions', decisions, ...(await storePlace()).flags], {
      env: { ASSAY_METRICS_TOKEN: METRICS_TOKEN },
    });
    onTestFinished(cli.stop);
    const [url] = await until(() => /http:\/\/[\d.:]+/.exec(cli.stdout()));
    const statusesOf = (path) =>
      Promise.all(
        [{}, bearer(TOKEN), bearer(METRICS_TOKEN)].map(async (as) => (await fetch(url + path, as)).status),
      );
    expect(await statusesOf('/v1/stats')).toEqual([401, 200, 401]);
    expect(await statusesOf('/metrics')).toEqual([401, 401, 200]);
    expect(cli.stderr()).toContain('names a/misspelt');
  });

  it.for(['', 'short'])('refuses to start with the token %j', async (token) => {
    expect(await runCli(['serve'], { env: { ASSAY_SERVE_TOKEN: token } })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('ASSAY_SERVE_TOKEN must hold a token'),
    });
  });
});

describe('the decisions file', () => {
  const named = { name: 'a/b', reason: 'Because.' };
  it.for([
    [{ deny: [{ name: 'a/b' }] }, 'deny[0].reason: is missing'],
    [{ allow: [named], deny: [named] }, 'deny[0]: a/b is named twice'],
    [{ denied: [named] }, 'denied: unknown key'],
  ])('refuses %j', async ([content, cause]) => {
    await expect(readDecisions(tempFile('decisions.json', content))).rejects.toThrow(cause);
  });

  it('has its published schema', () => {
    const published = readFileSync(
      new URL('../../../schemas/decisions.schema.json', import.meta.url),
      'utf8',
    );
    expect(JSON.parse(published)).toEqual(decisionsJsonSchema());
  });
});
