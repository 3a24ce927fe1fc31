import { describe, expect, it } from 'vitest';
import { runCli } from '../../support/cli.js';
import { tempDir, tempFile } from '../../support/files.js';
import { mockServer } from '../../support/mock-server.js';
import {
  agentOf,
  eventually,
  expectError,
  guarded,
  httpProxy,
  INITIALIZE,
  INITIALIZED,
  jsonLines,
  lock,
  post,
  READ,
  rpc,
  said,
  stdioProxy,
  TOOLS,
  WRITE,
} from './harness.js';

const CALL = rpc('tools/call', { name: READ.name });
const calls = { get_order: () => said('Order 7.') };
const linesOf = (...messages) => messages.map((message) => `${JSON.stringify(message)}\n`).join('');

describe('the HTTP front', () => {
  it('turns away a foreign Origin or Host', async () => {
    const { server, proxy } = await guarded({
      sessions: false,
      args: ['--allow-origin', 'https://app.example/'],
    });
    const statusFor = async (headers) => (await post(proxy.url, rpc('ping'), headers)).status;
    for (const origin of [
      'https://other.example',
      'null',
      'http://localhost.other.example',
      'http://127.0.0.1@other.example',
    ]) {
      expect(await statusFor({ origin }), origin).toBe(403);
    }
    for (const host of ['other.example', '127.0.0.1.other.example:4444'])
      expect(await statusFor({ host }), host).toBe(403);
    expect(server.requests.filter(({ method }) => method === 'ping')).toEqual([]);
    expect(proxy.log('decision').at(-1)).toMatchObject({ decision: 'block', reason: 'forbidden_host' });

    expect(await statusFor({ origin: 'http://localhost:6274', host: 'localhost:4444' })).toBe(200);
    const allowed = await post(proxy.url, rpc('ping'), { origin: 'https://app.example' });
    expect(allowed).toMatchObject({
      status: 200,
      headers: { 'access-control-allow-origin': 'https://app.example' },
    });
  });

  it('refuses other paths, methods and types, and a body over the limit', async () => {
    const { proxy } = await guarded();
    expect((await post(new URL('/other', proxy.url), CALL)).status).toBe(404);
    expect((await post(proxy.url, CALL, {}, { method: 'PUT' })).status).toBe(405);
    expect((await post(proxy.url, CALL, { 'content-type': 'text/plain' })).status).toBe(415);
    expect((await post(proxy.url, Buffer.alloc(17 * 1024 * 1024, ' '))).status).toBe(413);
  });

  it('passes the server’s session through, takes it up after a restart, and ends it', async () => {
    const { server, proxy, agent } = await guarded({ calls });
    expect([...server.sessions.keys()]).toEqual([agent.headers['mcp-session-id']]);
    await proxy.stop();
    const { url, log } = await httpProxy(['--upstream', server.url]);
    expect((await post(url, CALL, agent.headers)).reply.result).toEqual(said('Order 7.'));
    expect((await post(url, '', agent.headers, { method: 'DELETE' })).status).toBe(200);
    expect(server.sessions.size).toBe(0);
    expect(log('summary')).toMatchObject([{ reason: 'closed', calls: 1 }]);
    expect((await post(url, CALL, agent.headers)).status).toBe(404);
  });

  it('passes the agent’s own token, and the challenge and metadata that renew it', async () => {
    const server = await mockServer({ tools: TOOLS, calls, oauth: { token: 't-1' } });
    const { url } = await httpProxy([
      '--upstream',
      server.url,
      '--lock',
      await lock(TOOLS),
      '--require-check',
    ]);
    const stale = { authorization: 'Bearer t-0' };
    for (const message of [INITIALIZE, CALL]) {
      const [direct, relayed] = [await post(server.url, message, stale), await post(url, message, stale)];
      expect(relayed).toMatchObject({
        status: 401,
        headers: { 'www-authenticate': direct.headers['www-authenticate'] },
      });
    }
    const metadata = await fetch(new URL('/.well-known/oauth-protected-resource/mcp', url));
    expect(await metadata.json()).toMatchObject({ resource: server.url });
    expect((await post(url, CALL, { authorization: 'Bearer t-1' })).reply.result).toEqual(said('Order 7.'));
  });

  it('sends the operator’s header in place of the agent’s', async () => {
    const { proxy } = await guarded({
      calls,
      sessions: false,
      oauth: { token: 't-1' },
      args: ['--header', 'Authorization: Bearer t-1'],
    });
    expect((await post(proxy.url, CALL, { authorization: 'Bearer other' })).reply.result).toEqual(
      said('Order 7.'),
    );
  });

  it('passes a 429 at once, and no redirect to another origin', async () => {
    const other = await mockServer();
    const { server, agent } = await guarded({
      calls: { get_order: (_, exchange) => exchange.send(429, '', { 'retry-after': '30' }) },
    });
    expect(await agent.ask('tools/call', CALL.params)).toMatchObject({
      status: 429,
      headers: { 'retry-after': '30' },
    });
    server.set({ calls: { get_order: (_, exchange) => exchange.send(307, '', { location: other.url }) } });
    expectError(await agent.call(READ.name), /redirect/);
    expect(other.requests).toEqual([]);
  });

  it('says so when the server is down, and goes on when it is back', async () => {
    const { server, agent } = await guarded({ era: 'modern', locked: TOOLS, args: ['--retries', '0'] });
    await agent.list();
    await server.close();
    await eventually(async () => expectError(await agent.call(WRITE.name), /could not be reached/));
    await mockServer({ port: server.port, tools: TOOLS, calls });
    expect(await agent.call(READ.name)).toMatchObject(said('Order 7.'));
  });

  it('answers a call that is under way when it is stopped', async () => {
    const { server, proxy, agent } = await guarded({
      calls: { create_order: () => new Promise(() => undefined) },
    });
    const result = agent.call(WRITE.name);
    await eventually(() => expect(server.toolCalls()).toHaveLength(1));
    expect((await proxy.stop()).code).toBe(0);
    expectError(await result, /outcome is unknown/);
    expect(proxy.log().at(-1)).toMatchObject({ event: 'summary', reason: 'shutdown', calls: 1 });
  });

  it('keeps apart stateless agents that use one id on one command', async () => {
    const script = `const held = [];
      require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
        const { id, method, params } = JSON.parse(line);
        const reply = (result) => console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
        if (method !== 'tools/call') return reply({ tools: [] });
        held.unshift(() => reply({ content: [{ type: 'text', text: params.name }] }));
        if (held.length === 2) held.forEach((send) => send());
      });`;
    const { url } = await httpProxy(['--', process.execPath, '-e', script]);
    const agents = [await agentOf(url, 'modern'), await agentOf(url, 'modern')];
    expect(await Promise.all([agents[0].call('one'), agents[1].call('two')])).toEqual([
      said('one'),
      said('two'),
    ]);
  });
});

describe('the stdio front', () => {
  it('answers a script that sends all its lines at once, and writes only messages', async () => {
    const server = await mockServer({ tools: TOOLS, calls, sessions: true });
    const stdin = `\uFEFF${linesOf(INITIALIZE, INITIALIZED).replaceAll('\n', '\r\n\r\n')}not json\n${JSON.stringify(CALL)}`;
    const { code, stdout, stderr } = await runCli(['proxy', '--stdio', '--upstream', server.url], { stdin });
    expect(code).toBe(0);
    expect(jsonLines(stdout)).toMatchObject([
      { error: { code: -32700 } },
      { id: 0 },
      { id: 1, result: said('Order 7.') },
    ]);
    expect(JSON.parse(stderr.trim().split('\n').at(-1))).toMatchObject({
      event: 'summary',
      reason: 'closed',
    });
    expect(server.sessions.size).toBe(0);
  });

  it('refuses a line over the limit, and reads on', async () => {
    const server = await mockServer();
    const stdin = `${'x'.repeat(17 * 1024 * 1024)}\n${linesOf(rpc('ping'))}`;
    const { stdout } = await stdioProxy(['--upstream', server.url], { stdin }).done;
    expect(jsonLines(stdout)).toMatchObject([
      { error: { message: expect.stringContaining('16 MiB') } },
      { id: 1, result: {} },
    ]);
  });

  it('turns a challenge into an error that says what to do', async () => {
    const server = await mockServer({ oauth: true });
    const { stdout } = await stdioProxy(['--upstream', server.url], { stdin: linesOf(INITIALIZE) }).done;
    expect(JSON.parse(stdout).error.message).toMatch(/HTTP 401.*assay login/);
  });

  it('exits with 3 when the server forgets the session', async () => {
    const server = await mockServer({ tools: TOOLS, sessions: true });
    const proxy = stdioProxy(['--upstream', server.url]);
    proxy.stdin.write(linesOf(INITIALIZE));
    await eventually(() => expect(proxy.stdout()).not.toBe(''));
    server.sessions.clear();
    proxy.stdin.write(linesOf(rpc('ping')));
    expect(await proxy.done).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('no longer knows the session'),
    });
    expect(jsonLines(proxy.stdout()).at(-1)).toMatchObject({ id: 1, error: {} });
  });

  it('answers the request under way and exits with 3 when the command dies', async () => {
    const script = `process.stdin.once('data', () => { console.error('{"event":"summary"}\\x1b[2J'); process.exit(7); })`;
    const proxy = stdioProxy(['--', process.execPath, '-e', script]);
    proxy.stdin.write(linesOf(INITIALIZE));
    const { code, stdout, stderr } = await proxy.done;
    expect([code, JSON.parse(stdout).error.message]).toEqual([
      3,
      expect.stringContaining('exited with code 7'),
    ]);
    expect(stderr).toContain('server: {"event":"summary"}\\u{1B}[2J');
    expect(proxy.log('summary')).toMatchObject([{ reason: 'upstream_closed' }]);
  });
});

describe('bad usage', () => {
  it('gets one line and exit 2', async () => {
    const server = await mockServer();
    const upstream = ['--upstream', server.url];
    const cases = [
      [[], /nothing to guard/],
      [[server.url], /--upstream/],
      [['--upstream', 'example'], /not a URL/],
      [[...upstream, '--', 'node'], /not both/],
      [[...upstream, '--stdio', '--port', '1'], /cannot be used with/],
      [[...upstream, '--fail-on', 'none'], /Allowed choices/],
      [[...upstream, '--allow-origin', '*'], /Expected an origin/],
      [[...upstream, '--require-check'], /needs a lock file/],
      [[...upstream, '--lock', 'absent.json'], /no such file/],
      [[...upstream, '--lock', tempFile('lock.json', '{}')], /not an assay lock file/],
      [
        ['--upstream', `${server.url}2`, '--lock', await lock([server.url])],
        /no entry for this upstream.*"shop"/,
      ],
      [[...upstream, '--policy', tempFile('policy.json', { forbid: [] })], /unknown key/],
      [[...upstream, '--audit-log', tempDir()], /audit log .* cannot be written/],
      [[...upstream, '--port', String(server.port)], /port is in use/],
    ];
    for (const [args, words] of cases) {
      const { code, stderr } = await runCli(['proxy', ...args]);
      expect([code, stderr.trimEnd().split('\n')], args.join(' ')).toEqual([
        2,
        [expect.stringMatching(words)],
      ]);
    }
  });
});
