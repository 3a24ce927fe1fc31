import { connect } from 'node:net';
import { expect, it } from 'vitest';
import { tunnelAuthority } from '../../../src/net/connections/dial.js';
import { proxySettings } from '../../../src/net/connections/proxy-settings.js';
import { client, failure, serve, toLoopback } from './servers.js';
import { hasOpenssl, serveTls } from './tls-server.js';

/** Whatever it is asked for, it tunnels only to `port` on loopback. */
async function serveProxy({ port = 0, status = 200 } = {}) {
  const proxy = await serve((response) => response.writeHead(status).end('forwarded'));
  proxy.server.on('connect', (request, socket) => {
    proxy.requests.push(request);
    socket.write(`HTTP/1.1 ${status} Done\r\n\r\n`);
    if (status !== 200) return;
    const upstream = connect(port, '127.0.0.1').on('error', () => socket.destroy());
    socket.pipe(upstream).pipe(socket);
  });
  return proxy;
}

it.each([
  ['kiln.test', 'http://kiln.test/', true],
  ['kiln.test', 'http://api.kiln.test/', true],
  ['.kiln.test', 'https://api.kiln.test/', true],
  ['a.test, *.KILN.test', 'https://api.kiln.test/', true],
  ['kiln.test', 'http://notkiln.test/', false],
  ['kiln.test:443', 'https://kiln.test/', true],
  ['kiln.test:443', 'http://kiln.test/', false],
  ['127.0.0.0/8', 'http://127.0.0.9/', true],
  ['0.9', 'http://127.0.0.9/', false],
  ['::1', 'http://[::1]:81/', true],
  ['*', 'http://kiln.test/', true],
])('NO_PROXY=%s and %s: direct is %s', (NO_PROXY, url, direct) => {
  expect(proxySettings({ HTTP_PROXY: 'proxy.test:3128', NO_PROXY })(new URL(url)) === undefined).toBe(direct);
});

it('picks the variable by scheme, the lower-case one first', () => {
  const proxyFor = proxySettings({ https_proxy: 'lower.test', HTTPS_PROXY: 'upper.test' });
  expect(proxyFor(new URL('https://kiln.test')).url.host).toBe('lower.test');
  expect(proxyFor(new URL('http://kiln.test'))).toBeUndefined();
});

it('hands plain HTTP to the proxy with its login', async () => {
  const proxy = await serveProxy();
  const env = { HTTP_PROXY: `http://me:p%40ss@127.0.0.1:${proxy.port}` };
  expect(await client({ env }).read('http://kiln.test/mcp?a=1')).toBe('forwarded');
  expect(proxy.requests[0]).toMatchObject({
    url: 'http://kiln.test/mcp?a=1',
    headers: { host: 'kiln.test', 'proxy-authorization': `Basic ${btoa('me:p@ss')}` },
  });
});

it.skipIf(!hasOpenssl)('tunnels HTTPS', async () => {
  const { port, cert } = await serveTls();
  const proxy = await serveProxy({ port });
  const http = client({
    env: { HTTPS_PROXY: proxy.url },
    credentials: [{ origin: 'https://kiln.test', ca: cert }],
  });
  expect(await http.read('https://kiln.test/')).toBe('hello');
  expect(proxy.requests[0].url).toBe('kiln.test:443');
});

it('keeps the guard: the proxy is given only an address that was checked', async () => {
  const proxy = await serveProxy();
  const http = client({ env: { HTTP_PROXY: proxy.url }, allowPrivate: false, resolver: toLoopback });
  for (const url of ['http://kiln.test/', 'https://kiln.test/', proxy.url]) {
    await expect(http.read(url)).rejects.toMatchObject(failure('private_address'));
  }
  expect(proxy.sockets).toHaveLength(0);
  expect(tunnelAuthority(new URL('https://kiln.test'), { address: '::1', family: 6 })).toBe('[::1]:443');
});

it.each([
  [407, 'http', failure('local_network', 'ours')],
  [407, 'https', failure('local_network', 'ours')],
  [502, 'https', failure('refused')],
])('assigns the blame for a proxy that answers %i to %s', async (status, scheme, expected) => {
  const proxy = await serveProxy({ status });
  await expect(
    client({ env: { ALL_PROXY: proxy.url } }).read(`${scheme}://kiln.test/`),
  ).rejects.toMatchObject(expected);
});

it('takes the blame for a proxy that is down or of an unknown kind', async () => {
  const proxy = await serveProxy();
  await proxy.close();
  for (const HTTP_PROXY of [proxy.url, `socks5://127.0.0.1:${proxy.port}`]) {
    await expect(client({ env: { HTTP_PROXY } }).read('http://kiln.test/')).rejects.toMatchObject(
      failure('local_network', 'ours'),
    );
  }
});
