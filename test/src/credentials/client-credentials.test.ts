import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { credentialsFor } from '../../../src/credentials/index.js';
import { authorizationServer, CI_CLIENT, gatedServer } from '../../support/authorization-server.js';
import { runCli } from '../../support/cli.js';
import { mockServer } from '../../support/mock-server.js';
import { expectNoSecret, gatedWorld } from './signing-in.js';

const FLAGS = ['--client-id', CI_CLIENT.id, '--allow-private'];
const env = { ASSAY_CLIENT_SECRET: CI_CLIENT.secret };

describe('client credentials', () => {
  it('get a token for the server, which is kept nowhere', async () => {
    const { run, issuer, server, file } = await gatedWorld({ env });
    const result = await run('check', ...FLAGS, '--scope', 'read write', '--json');
    expect(result.json()).toMatchObject({ status: 'live', tools: [{ name: 'get_forecast' }] });
    expect([...issuer.accessTokens.values()]).toMatchObject([{ resource: server.url, scope: 'read write' }]);
    expectNoSecret(issuer.secrets, result, readFileSync(file, 'utf8'));
    expectNoSecret([CI_CLIENT.secret], server.requests);
  });

  it('get one new token for all the requests that the old one failed', async () => {
    const { issuer, server } = await gatedWorld();
    const oauth = { clientId: CI_CLIENT.id, clientSecret: CI_CLIENT.secret, issuer: issuer.origin };
    const { bearer } = await credentialsFor(server.url, { oauth }, {});
    const old = await bearer();
    const [fresh, same] = await Promise.all([bearer(old), bearer(old)]);
    expect([[...issuer.accessTokens.keys()], same]).toEqual([[old, fresh], fresh]);
  });

  it('that are wrong give a report that names the cause, and not the secret', async () => {
    const { run } = await gatedWorld({ env: { CI_SECRET: 'not-the-secret' } });
    const result = await run('audit', ...FLAGS, '--client-secret-env', 'CI_SECRET', '--json');
    expect(result.code).toBe(3);
    expect(result.json().obstacle.detail).toContain('invalid_client: wrong secret [redacted]');
  });

  it('do not go to a second issuer unless it is named', async () => {
    const { run, env: home } = await gatedWorld({ env });
    expect((await run('score', ...FLAGS)).code).toBe(0);
    const second = await authorizationServer();
    const args = ['audit', (await gatedServer(second)).url, ...FLAGS, '--dry-run'];
    expect(await runCli(args, { env: home })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('belongs to'),
    });
    expect(second.requests.map(({ path }) => path)).not.toContain('/token');
    expect((await runCli([...args, '--issuer', second.origin], { env: home })).code).toBe(0);
  });

  it('do not follow a redirect of the token endpoint', async () => {
    const elsewhere = await mockServer();
    const intercept = ({ path, send }) => path === '/token' && send(307, '', { location: elsewhere.url });
    const { run } = await gatedWorld({ env, issuer: { intercept } });
    expect((await run('score', ...FLAGS)).code).toBe(3);
    expect(elsewhere.requests).toEqual([]);
  });

  it('leave the server’s headers out of what the issuer is sent', async () => {
    const { run, issuer } = await gatedWorld({ env });
    expect((await run('score', ...FLAGS, '--header', 'X-Tenant: tenant-4711')).code).toBe(0);
    expectNoSecret(['tenant-4711'], issuer.requests);
  });

  it('give a token that does not follow the server to another origin', async () => {
    const elsewhere = await mockServer();
    const methods = { 'tools/call': (_params, { send }) => send(307, '', { location: elsewhere.url }) };
    const { run, issuer } = await gatedWorld({ env, server: { methods } });
    await run('score', ...FLAGS);
    expect(elsewhere.toolCalls()).not.toEqual([]);
    expectNoSecret(issuer.secrets, elsewhere.requests);
  });

  it.each([
    [['--client-id', 'app'], {}, 'ASSAY_CLIENT_SECRET'],
    [['--client-id', 'app', '--header', 'Authorization: Bearer abc'], env, 'not both'],
    [['--scope', 'read'], env, 'needs --client-id'],
    [
      ['--client-id', 'app', '--client-secret-env', 'pasted-secret'],
      env,
      'that --client-secret-env names is not set',
    ],
  ])('refuse %j before anything is sent', async (flags, variables, cause) => {
    const { run, server } = await gatedWorld({ env: variables });
    expect(await run('score', ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
    expect(server.requests).toEqual([]);
  });
});
