import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { request } from 'undici';
import { describe, expect, it, onTestFinished } from 'vitest';
import { withModernMeta } from '../../../src/mcp/index.js';
import { runCli } from '../../support/cli.js';
import { mockServer } from '../../support/mock-server.js';
import { gatedWorld } from '../credentials/signing-in.js';
import {
  agentOf,
  guarded,
  httpProxy,
  INITIALIZE,
  jsonLines,
  lock,
  modernHeaders,
  post,
  READ,
  rpc,
  said,
  stdioProxy,
  WRITE,
} from './harness.js';

const calls = { get_order: () => said('Order 7.') };

async function oauthClient(url) {
  const authProvider = {
    redirectUrl: 'http://127.0.0.1/callback',
    clientMetadata: { redirect_uris: ['http://127.0.0.1/callback'] },
    clientInformation: () => undefined,
    tokens: () => undefined,
    redirectToAuthorization: () => expect.fail('the client began its own sign-in'),
  };
  const client = new Client({ name: 'agent', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { authProvider }));
  return client;
}

describe('a server that needs OAuth', () => {
  it('is reached by the official client after assay login, with no restart, and once the token has expired', async () => {
    const { server, issuer, env, login } = await gatedWorld();
    const proxy = await httpProxy(['--upstream', server.url], { env });
    await expect(oauthClient(proxy.url)).rejects.toThrow(`assay login ${server.url}`);
    expect(proxy.log('decision')).toMatchObject([{ reason: 'auth_challenge' }]);

    await login();
    const client = await oauthClient(proxy.url);
    const [{ name }] = (await client.listTools()).tools;
    issuer.accessTokens.clear();
    expect((await client.callTool({ name, arguments: { city: 'Oslo' } })).isError).toBeFalsy();
    expect(issuer.grants).toEqual(['authorization_code', 'refresh_token']);
  });

  it.each([
    ['names the command if only a well-known document names the resource', 200, 200],
    ['passes a challenge that names no resource', 404, 401],
  ])('%s', async (_, ofDocument, status) => {
    const server = await mockServer({
      intercept: ({ path, origin, send }) =>
        path === '/mcp'
          ? send(401, '', { 'www-authenticate': 'Bearer' })
          : send(ofDocument, { resource: origin }),
    });
    const answer = await post((await httpProxy(['--upstream', server.url])).url, INITIALIZE);
    expect([answer.status, answer.text.includes('assay login')]).toEqual([status, status === 200]);
  });
});

describe('a working pair', () => {
  it('may send null for params and arguments', async () => {
    const { agent } = await guarded({
      tools: [READ],
      locked: [READ],
      calls,
      methods: { 'tools/list': () => ({ tools: [READ] }) },
    });
    expect((await agent.ask('tools/list', null)).reply.result.tools).toEqual([READ]);
    expect(await agent.call(READ.name, null)).toEqual(said('Order 7.'));
  });

  it('keeps a tool that is listed only to a client with elicitation', async () => {
    const listTo = ({ _meta }) => ({
      resultType: 'complete',
      tools: _meta['io.modelcontextprotocol/clientCapabilities'].elicitation ? [READ, WRITE] : [READ],
    });
    const server = await mockServer({
      tools: [READ, WRITE],
      methods: { 'tools/list': listTo },
      calls: { create_order: () => said('Created.') },
    });
    const { url } = await httpProxy(['--upstream', server.url, '--lock', await lock([server.url])]);
    const ask = async (method, params = {}) =>
      (
        await post(
          url,
          rpc(method, withModernMeta(params, { elicitation: {} })),
          modernHeaders(method, params),
        )
      ).reply.result;
    expect((await ask('tools/list')).tools).toEqual([READ, WRITE]);
    expect(await ask('tools/call', { name: WRITE.name })).toMatchObject(said('Created.'));
  });

  it('keeps a tool in which the diff finds no change, as verify says', async () => {
    const withEnum = (values) => ({
      ...READ,
      inputSchema: { type: 'object', properties: { state: { enum: values } } },
    });
    const server = await mockServer({ tools: [withEnum(['open', 'paid'])], calls });
    const path = await lock([server.url]);
    server.set({ tools: [withEnum(['paid', 'open'])] });
    const proxy = await httpProxy(['--upstream', server.url, '--lock', path]);
    expect(await (await agentOf(proxy.url)).call(READ.name)).toEqual(said('Order 7.'));
    expect(proxy.log('catalog_drift')).toEqual([]);
    expect((await runCli(['verify', '--lock', path, '--json'])).json().servers).toMatchObject([
      { proxyRefuses: [] },
    ]);
  });
});

describe('an error of the proxy’s own', () => {
  it('has no reserved code, and a null id only in the revisions that use one', async () => {
    const { server, proxy } = await guarded({ args: ['--retries', '0'] });
    const idUnder = async (version) =>
      (await post(proxy.url, '{', { 'mcp-protocol-version': version })).reply.id;
    expect(await Promise.all(['2025-06-18', '2025-11-25', '2026-07-28'].map(idUnder))).toEqual([
      null,
      undefined,
      undefined,
    ]);
    const { stdout } = await stdioProxy(['--upstream', server.url], { stdin: '{\n' }).done;
    expect(jsonLines(stdout)).toEqual([{ jsonrpc: '2.0', error: expect.objectContaining({ code: -32700 }) }]);
    await server.close();
    expect((await post(proxy.url, rpc('ping'))).reply.error.code).toBe(-31090);
  });
});

describe('a stream that the server offers to resume', () => {
  it('can be resumed through the proxy, and its answer is still judged', async () => {
    let finish = null;
    const server = createServer(async (incoming, response) => {
      const { id, method } = await json(incoming);
      const event = (result) => `data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`;
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('id: 1\nretry: 250\ndata: \n\n');
      if (method === 'tools/list') response.end(event({ tools: [READ] }));
      else finish = (result) => response.end(event(result));
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { url } = await httpProxy(['--upstream', `http://127.0.0.1:${server.address().port}/mcp`]);
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const resume = (id) => fetch(url, { headers: { ...headers, 'last-event-id': id } });
    const idIn = (text) => /^id: (.+)$/m.exec(text)[1];

    for (const [result, words] of [
      [said('Order 7.'), 'Order 7.'],
      [null, 'assay proxy:'],
    ]) {
      const body = JSON.stringify(rpc('tools/call', { name: READ.name }));
      let priming = '';
      for await (const chunk of (await request(url, { method: 'POST', headers, body })).body) {
        priming += chunk;
        if (priming.endsWith('\n\n')) break;
      }
      expect(priming).toMatch(/^id: .+\nretry: 250\ndata: \n\n$/);
      const resumed = await resume(idIn(priming));
      finish(result);
      const text = await resumed.text();
      expect(text).toContain(words);
      expect([(await resume(idIn(text))).status, (await resume('assay_gone_0')).status]).toEqual([204, 410]);
    }
  });
});
