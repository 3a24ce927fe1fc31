import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { createPacer, hostKey } from '../../../src/net/index.js';
import { SHORT_TIMEOUT_MS } from '../../support/time.js';
import { client, failure, serve } from './servers.js';

const throttling =
  (retryAfter) =>
  (response, { url }) =>
    response.writeHead(url === '/busy' ? 429 : 200, { 'retry-after': retryAfter }).end();

it.each([
  ['https://api.kiln.example.co.uk/mcp', 'example.co.uk'],
  ['tenant-a.workers.dev', 'workers.dev'],
  ['https://Tenant-B.vercel.app.:8443/', 'vercel.app'],
  ['http://127.0.0.2:80/', '127.0.0.2'],
  ['http://[::1]/', '[::1]'],
  ['localhost', 'localhost'],
])('keys %s as %s', (host, key) => expect(hostKey(host)).toBe(key));

it('spaces the requests of one domain, in order, and holds up no other', async () => {
  const pacer = createPacer(50);
  const startedAt = performance.now();
  const order = [];
  const turns = ['a', 'b', 'c', 'd'].map(async (tenant) => {
    await pacer.wait(`${tenant}.kiln.test`);
    order.push(tenant);
  });
  expect(pacer.wait('other.test')).toBeUndefined();
  await Promise.all(turns);
  expect(order).toEqual(['a', 'b', 'c', 'd']);
  expect(performance.now() - startedAt).toBeGreaterThanOrEqual(60);
});

it('delays those already waiting after a 429, and stays slower', async () => {
  const pacer = createPacer(100);
  pacer.wait('kiln.test');
  const turns = [pacer.wait('kiln.test'), pacer.wait('kiln.test')];
  const startedAt = performance.now();
  pacer.slowDown('kiln.test', 50);
  await Promise.all(turns);
  expect(performance.now() - startedAt).toBeGreaterThanOrEqual(50 + 20);
});

it('lets a waiter leave, and waits for nothing at rate 0', async () => {
  const [pacer, unpaced, controller] = [createPacer(0.01), createPacer(0), new AbortController()];
  pacer.wait('kiln.test');
  const turn = pacer.wait('kiln.test', controller.signal);
  controller.abort('enough');
  await expect(turn).rejects.toBe('enough');
  expect([unpaced.wait('kiln.test'), unpaced.wait('kiln.test')]).toEqual([undefined, undefined]);
});

it('forgets idle domains', () => {
  const pacer = createPacer(0.01);
  for (let index = 0; index <= 10_000; index++) pacer.wait(`host-${index}`);
  expect(pacer.wait('host-0')).toBeUndefined();
});

it('counts time in the queue as neither latency nor time-out', async () => {
  const { url } = await serve();
  const pacer = { wait: () => sleep(SHORT_TIMEOUT_MS + 50), slowDown: () => undefined };
  const response = await client({ pacer, timeoutMs: SHORT_TIMEOUT_MS }).request(url);
  expect(await response.text()).toBe('hello');
  expect(response.elapsedMs()).toBeLessThan(SHORT_TIMEOUT_MS);
});

it('sits out a short Retry-After, even unpaced', async () => {
  const { url, requests } = await serve(throttling('0.1'));
  const http = client();
  await http.read(`${url}/busy`);
  await http.read(`${url}/busy`);
  expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(95);
});

it('obeys a long Retry-After for its URL, and pauses the domain only briefly', async () => {
  const { url, requests } = await serve(throttling('600'));
  const pauses = [];
  const http = client({ pacer: { wait: () => undefined, slowDown: (...pause) => pauses.push(pause) } });
  await http.read(`${url}/busy`);
  await expect(http.read(`${url}/busy`)).rejects.toMatchObject(failure('throttled'));
  await http.read(`${url}/neighbour`);
  expect(requests.map((request) => request.url)).toEqual(['/busy', '/neighbour']);
  expect(pauses).toEqual([['127.0.0.1', 5000]]);
});
