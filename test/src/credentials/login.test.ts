import { mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { credentialsFor, scopesFor } from '../../../src/credentials/index.js';
import { CI_CLIENT } from '../../support/authorization-server.js';
import { runCli } from '../../support/cli.js';
import { tempDir, tempFile } from '../../support/files.js';
import { mockServer } from '../../support/mock-server.js';
import { text } from '../audit/planted-server.js';
import { browse, expectNoSecret, gatedWorld, pageOf } from './signing-in.js';

const loginsIn = (file) => JSON.parse(readFileSync(file, 'utf8')).logins;

describe('assay login', () => {
  it('registers, signs in with PKCE and keeps the tokens in a private file', async () => {
    const { login, issuer, server, env, file } = await gatedWorld();
    const result = await login();
    expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining(`Signed in to ${server.url}`) });
    expect(issuer.grants).toEqual(['authorization_code']);
    expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700]);
    expect(await scopesFor(server.url, {}, env)).toEqual(['read']);
    expectNoSecret(issuer.secrets, result);
  });

  it('lets a gated server be listed, classified and scored like any other', async () => {
    const { login, run } = await gatedWorld();
    expect((await run('check', '--json')).json()).toMatchObject({ status: 'auth_required', tools: null });
    expect(await run('score')).toMatchObject({
      code: 3,
      stdout: '',
      stderr: expect.stringContaining('assay login'),
    });
    await login();
    expect((await run('check', '--json')).json()).toMatchObject({
      status: 'live',
      band: expect.any(String),
      tools: [{ name: 'get_forecast', effect: 'read' }],
    });
    expect((await run('audit', '--json')).json().parts.passRate.passed).toBe(10);
  });

  it('opens the page with BROWSER', async () => {
    const script = tempFile('browser.mjs', 'await fetch(process.argv[2]);');
    const { startLogin } = await gatedWorld({ env: { BROWSER: `"${process.execPath}" "${script}"` } });
    expect((await startLogin().done).code).toBe(0);
  });

  it('uses a client that the issuer knows, with the scopes asked for', async () => {
    const { login, issuer } = await gatedWorld({ env: { ASSAY_CLIENT_SECRET: CI_CLIENT.secret } });
    const result = await login('--client-id', CI_CLIENT.id, '--scope', 'write read', '--json');
    expect(result.json()).toMatchObject({ scopes: ['read', 'write'], renewable: true });
    expect(issuer.requests.map(({ path }) => path)).not.toContain('/register');
  });

  it('turns away a callback with another state, and goes on waiting', async () => {
    const running = (await gatedWorld()).startLogin('--no-browser');
    const page = await pageOf(running);
    expect(await browse(`${page.searchParams.get('redirect_uri')}?code=x&state=other`)).toContain(
      'not the sign-in',
    );
    await browse(page);
    expect((await running.done).code).toBe(0);
  });

  it.each([
    [{ error: 'access_denied' }, 'access_denied'],
    [{ iss: 'https://other.example' }, 'other.example'],
    [{ code: 'a-stale-code' }, 'invalid_grant'],
  ])('stores nothing when the browser brings %o', async (callback, cause) => {
    const { login, file } = await gatedWorld({ issuer: { callback } });
    const { code, stderr } = await login();
    expect([code, loginsIn(file)]).toEqual([3, {}]);
    expect(stderr).toContain(cause);
    expect(stderr).not.toMatch(/a-stale-code|code_verifier=[\w.~-]/);
  });

  it.each([
    ['no PKCE', { issuer: { metadata: { code_challenge_methods_supported: undefined } } }, 3, 'PKCE'],
    ['no registration', { issuer: { metadata: { registration_endpoint: undefined } } }, 2, '--client-id'],
    [
      'a page that is no web page',
      { issuer: { metadata: { authorization_endpoint: 'file:///page' } } },
      3,
      'https',
    ],
    [
      'another resource',
      { server: { resourceMetadata: { resource: 'https://other.example/' } } },
      3,
      'another resource',
    ],
    [
      'another issuer',
      { server: { resourceMetadata: { authorization_servers: ['https://other.example'] } } },
      2,
      'names the issuer',
    ],
    ['a browser that never returns', {}, 3, 'did not come back'],
  ])('ends in one line for %s', async (_name, world, code, cause) => {
    const result = await (await gatedWorld(world)).startLogin('--no-browser', '--timeout', '0.01').done;
    expect(result.code).toBe(code);
    expect(result.stderr.trimEnd().split('\n').at(-1)).toMatch(new RegExp(`^assay: .*${cause}`));
  });

  it('does not follow a server to a private issuer unasked', async () => {
    const { run, issuer } = await gatedWorld();
    expect((await run('login', '--no-browser')).stderr).toContain('--allow-private');
    expect(issuer.requests).toEqual([]);
  });

  it.each([
    [{}, 'asked for no sign-in'],
    [{ oauth: { resourceMetadata: null, issuerMetadata: null, challenge: 'Bearer' } }, '--header'],
  ])('says what a server without OAuth wants: %j', async (options, advice) => {
    const result = await runCli(['login', (await mockServer(options)).url], { env: { HOME: tempDir() } });
    expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining(advice) });
  });

  it('revokes and forgets with --logout', async () => {
    const { login, run, issuer, file } = await gatedWorld();
    await login();
    expect((await run('login', '--logout')).stdout).toContain('has revoked');
    expect([issuer.refreshTokens.size, loginsIn(file)]).toEqual([0, {}]);
    expect((await run('login', '--logout')).stdout).toContain('no sign-in');
  });
});

describe('a stored token', () => {
  it('is refreshed before it is sent, once it is due', async () => {
    const { login, issuer, server, env } = await gatedWorld({ issuer: { life: 0.001 } });
    await login();
    const [first] = issuer.accessTokens.keys();
    const token = await (await credentialsFor(server.url, {}, env)).bearer();
    expect([...issuer.accessTokens.keys()]).toEqual([first, token]);
  });

  it('is refreshed once when it is turned away, however many commands run', async () => {
    const { login, run, issuer } = await gatedWorld();
    await login();
    for (const _round of [1, 2]) {
      issuer.accessTokens.clear();
      const results = await Promise.all([run('score'), run('score'), run('score')]);
      expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
    }
    expect(issuer.grants).toEqual(['authorization_code', 'refresh_token', 'refresh_token']);
  });

  it('is refreshed though a killed process left its lock', async () => {
    const { login, run, issuer, file } = await gatedWorld();
    await login();
    issuer.accessTokens.clear();
    mkdirSync(`${file}.lock`);
    utimesSync(`${file}.lock`, 0, 0);
    expect((await run('score')).code).toBe(0);
  });

  it('that cannot be refreshed says to sign in again, without the issuer’s quote of it', async () => {
    const { login, run, issuer } = await gatedWorld();
    await login();
    issuer.accessTokens.clear();
    issuer.refreshTokens.clear();
    const result = await run('audit');
    expect(result).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/invalid_grant.*run assay login/),
    });
    expectNoSecret(issuer.secrets, result);
  });

  it('is in no report, though the server echoes it', async () => {
    const answer = (_args, { headers }) => ({
      ...text(`No use for ${headers.authorization}`),
      isError: true,
    });
    const { login, run, issuer } = await gatedWorld({ server: { answer } });
    await login();
    const result = await run('audit', '--json');
    expect(result.stdout).toContain('No use for Bearer [redacted]');
    expectNoSecret(issuer.secrets, result);
  });

  it('goes to no other server, and yields to an Authorization header', async () => {
    const { login, run, issuer, server, env } = await gatedWorld();
    await login();
    const other = await mockServer();
    await runCli(['score', other.url], { env });
    await runCli(['score', `${server.origin}/other`], { env });
    await run('score', '--header', 'Authorization: Bearer my-own');
    expectNoSecret(issuer.secrets, other.requests, server.requests);
  });

  it('in a damaged file is reported, not quoted and not overwritten', async () => {
    const { login, run, issuer, file } = await gatedWorld();
    await login();
    const damaged = readFileSync(file, 'utf8').replace('"accessToken": "', '"accessToken": ');
    writeFileSync(file, damaged);
    for (const result of [await run('score'), await run('login', '--no-browser')]) {
      expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(file) });
      expectNoSecret(
        issuer.secrets.map((secret) => secret.slice(0, 8)),
        result,
      );
    }
    expect(readFileSync(file, 'utf8')).toBe(damaged);
  });
});
