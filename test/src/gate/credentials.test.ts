import { describe, expect, it } from 'vitest';
import { mergeCredentials } from '../../../src/gate/given-credentials.js';
import { authorizationServer, CI_CLIENT, gatedServer } from '../../support/authorization-server.js';
import { mockServer } from '../../support/mock-server.js';
import { readTool } from '../../support/observations.js';
import { codesOf, project, ref, TOKEN } from './project.js';

const gated = (token = TOKEN, options = {}) => mockServer({ oauth: { token }, ...options });
const bearer = (text) => ['--header', `Authorization: Bearer ${text}`];

describe('a header', () => {
  it('that names a variable is kept as that name, for each server', async () => {
    const team = project({ A: TOKEN, B: `${TOKEN}b` });
    const [a, b] = [await gated(), await gated(`${TOKEN}b`)];
    const config = team.write('.mcp.json', { mcpServers: { b: { url: b.url } } });
    await team.lock(a.url, ...bearer(ref('A')));
    await team.lock(config, '--only', 'b', ...bearer(ref('B')));
    expect((await team.verify()).code).toBe(0);
    expect(team.read()).not.toContain(TOKEN);
    delete team.env.B;
    expect(await team.verify()).toMatchObject({ code: 3, stdout: expect.stringContaining('B is not set') });
  });

  it('that is written out is left out, and must be given again', async () => {
    const [team, server] = [project(), await gated()];
    expect((await team.lock(server.url, ...bearer(TOKEN))).code).toBe(0);
    expect(team.read()).not.toContain(TOKEN);
    const without = await team.verify('--json');
    expect([without.code, codesOf(without.json().servers[0])]).toEqual([3, ['credential_withheld']]);
    expect((await team.verify(...bearer(TOKEN))).code).toBe(0);
  });

  it('is refused when it could go to two origins', async () => {
    const [team, a, b] = [project(), await gated(), await gated()];
    const config = team.write('.mcp.json', { mcpServers: { a: { url: a.url }, b: { url: b.url } } });
    for (const command of [team.lock, team.check])
      expect((await command(config, ...bearer(TOKEN))).code).toBe(2);
    expect([...a.requests, ...b.requests]).toEqual([]);
    expect((await team.check(config, '--only', 'a', ...bearer(TOKEN))).code).toBe(0);
  });

  it('does not follow a server to another origin', async () => {
    const [team, old, moved] = [project({ A: TOKEN }), await gated(), await mockServer()];
    const save = ({ url }) => team.write('.mcp.json', { mcpServers: { a: { url } } });
    await team.lock(save(old), ...bearer(ref('A')));
    save(moved);
    expect((await team.lock('--accept', 'a')).code).toBe(0);
    expect(JSON.stringify(moved.requests)).not.toContain(TOKEN);
  });

  it('gives way to an OAuth client, and a redacted one to any', () => {
    const oauth = { clientId: 'ci', clientSecret: 'x' };
    const own = { headers: { authorization: 'Bearer a' } };
    expect(mergeCredentials(own, { oauth })).toEqual({ headers: {}, oauth });
    expect(mergeCredentials({ oauth }, own)).toEqual(own);
    expect(mergeCredentials(own, { headers: { authorization: '[redacted]' } })).toEqual(own);
  });
});

it('a key in a URL is left out, and the typed URL supplies it', async () => {
  const [team, server] = [project(), await mockServer({ path: `/${TOKEN}/mcp` })];
  const { stdout } = await team.lock(server.url);
  expect(stdout + team.read()).not.toContain(TOKEN);
  expect([(await team.verify()).code, (await team.verify(server.url)).code]).toEqual([3, 0]);
});

it('an OAuth client is kept with its scopes, and a new scope is an escalation', async () => {
  const issuer = await authorizationServer();
  const [team, server] = [project({ CI_SECRET: CI_CLIENT.secret }), await gatedServer(issuer)];
  const client = ['--client-id', CI_CLIENT.id, '--client-secret-env', 'CI_SECRET', '--issuer', issuer.origin];
  expect((await team.lock(server.url, ...client, '--scope', 'read')).code).toBe(0);
  expect(team.locked().servers[0].scopes).toEqual(['read']);
  expect(issuer.secrets.filter((secret) => team.read().includes(secret))).toEqual([]);
  expect((await team.verify()).code).toBe(0);
  expect((await team.verify(...client, '--scope', 'read write', '--json')).json()).toMatchObject({
    level: 'escalation',
    servers: [{ changes: [{ kind: 'scope_added' }] }],
  });
});

it('no secret of a config file reaches any output, even when a server repeats it', async () => {
  const team = project({ FROM_ENV: `${TOKEN}env` });
  const server = await gated(TOKEN, {
    tools: [readTool('echo', { description: `Lists parks as ${TOKEN}.` })],
  });
  const config = team.write('.mcp.json', {
    mcpServers: {
      remote: { url: `${server.url}?api_key=${TOKEN}`, headers: { Authorization: `Bearer ${TOKEN}` } },
      header: { url: server.url, headers: { 'X-Key': `${TOKEN}\nB: c` } },
      odd: { url: `ftp://ann:${TOKEN}@127.0.0.1/` },
      crashes: {
        command: process.execPath,
        args: ['-e', 'console.error(process.env.A, process.argv[1])', ref('FROM_ENV')],
        env: { A: ref('FROM_ENV') },
      },
    },
  });
  const files = ['--run-commands', '--sarif', team.path('out.sarif'), '--markdown', team.path('out.md')];
  for (const run of [
    () => team.check(config, ...files, '--json'),
    () => team.lock(config, ...files),
    () => team.verify(...files, '--json'),
  ]) {
    const { code, stdout, stderr } = await run();
    expect(code).toBe(3);
    expect([stdout, stderr, team.read('out.sarif'), team.read('out.md')].join()).not.toContain(TOKEN);
  }
  expect(team.read()).not.toContain(TOKEN);
  expect((await team.verify('--only', 'remote', '--json')).json().servers).toMatchObject([
    { status: 'passed', proxyRefuses: [{ tool: 'echo', reason: 'definition_changed' }] },
  ]);
});
