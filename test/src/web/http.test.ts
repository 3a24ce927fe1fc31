import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { describe, expect, it } from 'vitest';
import { readBuildInfo } from '../../../src/web/build-info.js';
import { clientKeyReader, LOCAL_PROXIES } from '../../../src/web/http/client-key.js';
import { routePath } from '../../../src/web/http/route-path.js';
import { createApp } from '../../../src/web/index.js';
import { SERVER_PARTS, serverApiPath } from '../../../src/web/paths.js';
import { tempDir } from '../../support/files.js';
import { freePort } from '../../support/postgres.js';

const env = { ASSAY_COMMIT: 'abc123' };

/** A PostgreSQL store with nothing listening at its address. */
async function downStore() {
  const pool = new pg.Pool({ host: '127.0.0.1', port: await freePort(), user: 'nobody' });
  return { kind: 'postgres', location: 'down', db: new Kysely({ dialect: new PostgresDialect({ pool }) }) };
}

describe('the rate limit', () => {
  const from = (app, remoteAddress, headers = {}, path = '/v1/build') =>
    app.request(path, { headers }, { incoming: { socket: { remoteAddress } } });

  it('turns one client away until its Retry-After has passed', async () => {
    let time = 0;
    const app = createApp(await downStore(), { env, rateLimit: 2, now: () => new Date(time) });
    const statuses = async (...peers) =>
      (await Promise.all(peers.map((peer) => from(app, peer)))).map(({ status }) => status);
    expect(await statuses('192.0.2.1', '192.0.2.1', '192.0.2.1', '192.0.2.2')).toEqual([200, 200, 429, 200]);

    const { headers } = await from(app, '192.0.2.1', { 'x-forwarded-for': '192.0.2.9' });
    expect(Object.fromEntries(headers)).toMatchObject({
      'retry-after': '30',
      'content-type': 'application/problem+json',
      'access-control-allow-origin': '*',
    });
    expect((await from(app, '192.0.2.1', {}, '/healthz')).status).not.toBe(429);
    time += 30_000;
    expect(await statuses('192.0.2.1', '192.0.2.1')).toEqual([200, 429]);
  });

  it('counts the clients behind a trusted proxy apart', async () => {
    const app = createApp(await downStore(), { env, rateLimit: 1, trustProxy: ['10.0.0.1'] });
    const statusOf = async (client) => (await from(app, '10.0.0.1', { 'x-forwarded-for': client })).status;
    expect([await statusOf('192.0.2.1'), await statusOf('192.0.2.2'), await statusOf('192.0.2.1')]).toEqual([
      200, 200, 429,
    ]);
  });

  it.each([
    [undefined, '127.0.0.1', '192.0.2.1', '127.0.0.1'],
    [LOCAL_PROXIES, '::ffff:127.0.0.1', '192.0.2.9, 192.0.2.1, 10.0.0.2', '192.0.2.1'],
    [LOCAL_PROXIES, '192.0.2.5', '192.0.2.1', '192.0.2.5'],
    [LOCAL_PROXIES, '127.0.0.1', '192.0.2.9, unknown', '127.0.0.1'],
    [LOCAL_PROXIES, '127.0.0.1', '192.0.2.1:4711', '192.0.2.1'],
    [LOCAL_PROXIES, '::1', '[2001:db8::1]:4711', '2001:db8::ffff'],
    [2, '192.0.2.5', '192.0.2.9, 192.0.2.1, 192.0.2.6', '192.0.2.1'],
  ])('trusting %j, takes %s forwarding for "%s" to be %s', (trusted, peer, forwardedFor, client) => {
    const key = clientKeyReader(trusted)(peer, forwardedFor);
    expect(key).toBe(clientKeyReader()(client));
    expect(key).not.toBe(clientKeyReader()('192.0.2.9'));
  });
});

describe('failures', () => {
  it.each(['/healthz', '/v1/servers', '/v1/servers/a/b', '/v1/stats', '/v0.1/servers'])(
    'answers %s with 503 while the database is down',
    async (path) => {
      const errors = [];
      const response = await createApp(await downStore(), {
        env,
        onError: (error) => errors.push(error),
      }).request(path);
      expect([response.status, response.headers.get('retry-after')]).toEqual([503, '10']);
      expect(await response.text()).not.toContain('127.0.0.1');
      expect(errors).toMatchObject([{ code: 'ECONNREFUSED' }]);
    },
  );

  it('serves extra routes, and keeps their faults from the client', async () => {
    const routes = new Hono()
      .get('/extra', (c) => c.text('extra'))
      .get('/faulty', () => Promise.reject(new Error('a secret')));
    const app = createApp(await downStore(), { env, routes });
    expect(await (await app.request('/extra')).text()).toBe('extra');
    const response = await app.request('/faulty');
    expect([response.status, response.headers.get('x-content-type-options')]).toEqual([500, 'nosniff']);
    expect(await response.text()).not.toContain('a secret');
  });
});

describe('paths', () => {
  it.each(['a/b', 'a', 'a/history', 'a/b/history', 'a/..', 'a b/ü?#%2F', 'a/'])(
    'route to the server %j and its parts',
    (name) => {
      for (const part of [undefined, ...SERVER_PARTS]) {
        const path = routePath(new Request(`http://localhost${serverApiPath(name, part)}?x=/`));
        expect(path.split('/').slice(3).map(decodeURIComponent)).toEqual(part ? [name, part] : [name]);
      }
    },
  );
});

describe('readBuildInfo', () => {
  it("takes the commit from the environment, else from the build's file, else from a checkout", () => {
    const root = tempDir();
    expect(readBuildInfo({}, root).commit).toBeNull();
    writeFileSync(join(root, 'build-info.json'), '{"commit":"built"}');
    expect(readBuildInfo({}, root).commit).toBe('built');
    expect(readBuildInfo(env, root).commit).toBe('abc123');

    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
        cwd: checkout,
        encoding: 'utf8',
        stdio: 'pipe',
      });
    const checkout = tempDir();
    git('init');
    git('commit', '--allow-empty', '--no-gpg-sign', '-m', 'Start');
    expect(readBuildInfo({}, checkout).commit).toBe(git('rev-parse', 'HEAD').trim());
  });
});
