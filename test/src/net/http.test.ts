import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MEBIBYTE } from '../../../src/common/units.js';
import { socketError } from '../../../src/net/connections/socket-errors.js';
import { SHORT_TIMEOUT_MS } from '../../support/time.js';
import { client, drip, failure, flood, listen, serve } from './servers.js';

const redirect =
  (location, status = 307) =>
  (response) =>
    response.writeHead(status, { location }).end();
const encoded = (encoding, body) => (response) =>
  response.writeHead(200, { 'content-encoding': encoding }).end(body);

describe('requests', () => {
  it('names us and the contact, and reuses one connection', async () => {
    const { url, requests, sockets } = await serve();
    const http = client({ contact: 'ops@example.test\r\nx-injected: 1' });
    expect([await http.read(url), await http.read(url)]).toEqual(['hello', 'hello']);
    expect(requests[0].headers['user-agent']).toMatch(/^mcp-assay\/\S+ \(\+ops@example\.test/);
    expect(requests[0].headers['x-injected']).toBeUndefined();
    expect(sockets).toHaveLength(1);
  });

  it.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', brotliCompressSync],
    ['gzip, br', (text) => brotliCompressSync(gzipSync(text))],
    ['identity', (text) => text],
  ])('reads JSON with a BOM under the encoding %s', async (encoding, compress) => {
    const { url } = await serve(encoded(encoding, compress('\uFEFF{"sky":"☀"}')));
    expect(await (await client().request(url)).json()).toEqual({ sky: '☀' });
  });

  it("shares the system resolver's answer among requests", async () => {
    const { port } = await serve();
    const http = client();
    const read = () => http.read(`http://localhost:${port}/`);
    expect(await Promise.all([read(), read(), read()])).toEqual(['hello', 'hello', 'hello']);
  });

  it('gives a slow reader a large body whole', async () => {
    const body = Buffer.alloc(3 * MEBIBYTE, 'abcdefg');
    const { url } = await serve((response) => response.writeHead(200, { connection: 'close' }).end(body));
    const response = await client().request(url);
    await sleep(20);
    expect((await response.bytes()).equals(body)).toBe(true);
  });

  it('sends again on a kept-alive connection that was dropped, but only what is idempotent', async () => {
    const { url, requests } = await serve((response, { socket }) => {
      if (socket.used) socket.destroy();
      else response.end('fresh');
      socket.used = true;
    });
    const http = client();
    expect([await http.read(url), await http.read(url)]).toEqual(['fresh', 'fresh']);
    await expect(http.read(url, { method: 'POST', body: 'pay' })).rejects.toMatchObject(failure('reset'));
    expect(requests.filter(({ body }) => body === 'pay')).toHaveLength(1);
  });

  it('keeps at most 256 idle sockets, and none once closed', async () => {
    const held = [];
    const { url, sockets } = await serve(
      (response) => held.push(response) === 260 && held.map((each) => each.end()),
    );
    const http = client();
    await Promise.all(Array.from({ length: 260 }, () => http.read(url)));
    const open = () => sockets.filter((socket) => !socket.destroyed).length;
    await expect.poll(open).toBe(256);
    await http.close();
    await expect.poll(open).toBe(0);
  });

  it("rejects with the signal's reason, and closes the socket", async () => {
    const controller = new AbortController();
    const { url, sockets } = await serve(() => controller.abort('enough'));
    await expect(client().read(url, { signal: controller.signal })).rejects.toBe('enough');
    await expect.poll(() => sockets[0].destroyed).toBe(true);
    await expect(client({ signal: controller.signal }).read(url)).rejects.toBe('enough');
    expect(sockets).toHaveLength(1);
  });
});

describe('hostile servers', () => {
  const bomb = gzipSync(Buffer.alloc(20 * MEBIBYTE), { level: 1 });

  it.each([
    ['silence', () => undefined, 'timeout'],
    ['a drip', (response) => drip(response, ' '), 'timeout'],
    ['an endless body', (response) => flood(response, Buffer.alloc(65_536)), 'too_large'],
    ['a compression bomb', encoded('gzip', bomb), 'too_large'],
    ['a bomb in a bomb', encoded('gzip, gzip', gzipSync(bomb)), 'too_large'],
    ['endless encodings', encoded('gzip,gzip,gzip', 'x'), 'invalid_reply'],
    ['false gzip', encoded('gzip', 'plain text'), 'invalid_reply'],
    ['false brotli', encoded('br', '{"plain": "text"}'.repeat(9)), 'invalid_reply'],
    ['JSON 100,000 deep', (response) => response.end('['.repeat(1e5) + ']'.repeat(1e5)), 'too_deep'],
    ['huge headers', (response) => response.writeHead(200, { big: 'x'.repeat(70_000) }).end(), 'too_large'],
    ['a redirect loop', redirect('/'), 'too_many_redirects'],
    ['a redirect out of HTTP', redirect('data:text/plain,x'), 'http_error'],
    [
      'a short body',
      (response) => response.socket.end('HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nx'),
      'reset',
    ],
  ])('ends %s', async (_name, handler, cause) => {
    const { url } = await serve(handler);
    const http = client({ timeoutMs: cause === 'timeout' ? 60 : 10_000, maxBytes: MEBIBYTE });
    await expect(http.request(url).then((response) => response.json())).rejects.toMatchObject(failure(cause));
  });

  it('settles with an answer or a fault of theirs, whatever bytes come back', async () => {
    const pieces = fc.constantFrom(
      ...[
        'HTTP/1.1 200 OK',
        'HTTP/1.1 100 Continue',
        'HTTP/1.1 101 Switching',
        'HTTP/1.0 302 Found',
        'HTTP/1.1 204 None',
      ],
      ...['transfer-encoding: chunked', 'content-length: 3', 'content-encoding: gzip', 'connection: upgrade'],
      ...['upgrade: x', 'location: /', '__proto__: x', 'constructor: x', '', '', '', '0', '1', 'x', '\0'],
    );
    let bytes = '';
    const { url } = await listen(createServer((socket) => socket.once('data', () => socket.end(bytes))));
    await fc.assert(
      fc.asyncProperty(fc.boolean(), fc.array(pieces, { minLength: 3 }), async (startsWell, lines) => {
        bytes = `${startsWell ? 'HTTP/1.1 200 OK\r\n' : ''}${lines.join('\r\n')}\r\n`;
        const reading = client({ timeoutMs: 200 }).read(url);
        await reading.catch((error) => expect(error).toMatchObject({ failure: { fault: 'theirs' } }));
      }),
    );
  });

  it('lifts the caps for a stream that is kept open', async () => {
    const { url } = await serve((response) => drip(response, 'tick'));
    const response = await client({ timeoutMs: SHORT_TIMEOUT_MS, maxBytes: 120 }).request(url);
    response.keepOpen();
    let size = 0;
    for await (const chunk of response.chunks()) {
      size += chunk.length;
      if (size > 140 && response.elapsedMs() > SHORT_TIMEOUT_MS + 100) break;
    }
    expect(size).toBeGreaterThan(140);
    expect(response.elapsedMs()).toBeGreaterThan(SHORT_TIMEOUT_MS);
  });
});

describe('causes', () => {
  const coded = (code) => Object.assign(new Error(code), { code });

  it('tells a closed port, an unknown name and another protocol apart', async () => {
    const greeter = await listen(createServer((socket) => socket.write('SSH-2.0-test\r\n')));
    await expect(client().read(greeter.url)).rejects.toMatchObject(failure('not_mcp'));
    await expect(client().read(`https://127.0.0.1:${greeter.port}`)).rejects.toMatchObject(failure('tls'));
    await greeter.close();
    await expect(client().read(greeter.url)).rejects.toMatchObject(failure('refused'));
    const resolver = () => Promise.reject(coded('ENOTFOUND'));
    await expect(client({ resolver }).read('http://a.test')).rejects.toMatchObject(failure('dns'));
  });

  it.each(['EMFILE', 'ENETUNREACH', 'EADDRNOTAVAIL'])('takes the blame for %s', (code) => {
    expect(socketError(coded(code), 'a.test', 'reset')).toMatchObject(failure('local_network', 'ours'));
  });

  it('does not let our lack of IPv6 excuse a refusal', () => {
    const both = new AggregateError([coded('ENETUNREACH'), coded('ECONNREFUSED')]);
    expect(socketError(both, 'a.test', 'local_network')).toMatchObject(failure('refused'));
  });

  it('does not blame the server for a stall of our own process', async () => {
    const { url, server } = await serve();
    const reading = client({ timeoutMs: SHORT_TIMEOUT_MS }).read(url);
    await once(server, 'connection');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2 * SHORT_TIMEOUT_MS);
    expect(await reading).toBe('hello');
  });
});

describe('redirects and credentials', () => {
  it.each([
    [301, 'POST', 'ping'],
    [308, 'POST', 'ping'],
    [303, 'GET', ''],
  ])('follows %i with %s', async (status, method, body) => {
    const moved = await serve();
    const { url } = await serve(redirect(`${moved.url}/new`, status));
    expect(await client().request(url, { method: 'POST', body: 'ping' })).toMatchObject({
      url: `${moved.url}/new`,
    });
    expect(moved.requests[0]).toMatchObject({ method, body });
  });

  it('sends credentials to their own origin only', async () => {
    const other = await serve();
    const home = await serve(redirect(other.url));
    const credentials = { origin: home.url, headers: { 'X-Tenant': 'hush-1' }, bearer: async () => 'hush-2' };
    await client().read(home.url, {
      credentials,
      headers: { Cookie: 'hush-3', 'X-Api-Key': 'hush-4', accept: 'a/b' },
    });
    expect(home.requests[0].rawHeaders.join().match(/hush/g)).toHaveLength(4);
    expect(other.requests[0].rawHeaders.join()).not.toContain('hush');
    expect(other.requests[0].headers.accept).toBe('a/b');
  });

  it.each([
    ['new', 200],
    ['wrong too', 401],
  ])('refreshes a token once after a 401 (%s)', async (fresh, status) => {
    const { url, requests } = await serve((response, { headers }) =>
      response.writeHead(headers.authorization === 'Bearer new' ? 200 : 401).end(),
    );
    const credentials = [{ origin: url, bearer: async (rejected) => (rejected === 'old' ? fresh : 'old') }];
    expect(await client({ credentials }).request(url)).toMatchObject({ status });
    expect(requests).toHaveLength(2);
  });
});

describe('fetch', () => {
  it('posts a form and reads the decompressed answer', async () => {
    const { url, requests } = await serve(encoded('gzip', gzipSync('{"ok":true}')));
    const response = await client().fetch(new URL(url), {
      method: 'POST',
      body: new URLSearchParams({ a: 'b c' }),
    });
    expect([response.ok, response.url, await response.json()]).toEqual([true, `${url}/`, { ok: true }]);
    expect(requests[0]).toMatchObject({
      body: 'a=b+c',
      headers: { 'content-type': expect.stringContaining('urlencoded') },
    });
  });

  it('is guarded, and takes no body to another origin', async () => {
    const other = await serve();
    const { url } = await serve(redirect(other.url));
    await expect(client({ allowPrivate: false }).fetch(url)).rejects.toMatchObject(
      failure('private_address'),
    );
    expect((await client().fetch(url, { method: 'POST', body: 'secret' })).status).toBe(307);
    await expect(client().fetch(url, { redirect: 'error' })).rejects.toThrow('unexpected redirect');
    expect(other.sockets).toHaveLength(0);
  });
});
