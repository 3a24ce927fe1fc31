import { expect, it, onTestFinished } from 'vitest';
import { statusOf } from '../../../scoring/index.js';
import { censusBehaviour, STATUS_OF_BEHAVIOUR, startFleet } from '../../support/fleet.js';
import { mockServer } from '../../support/mock-server.js';
import { remoteAt, testProber } from './probing.js';

it.for([
  ['templated_url', (url) => `${url}/{tenant}`, {}],
  ['templated_url', () => '{baseUrl}/mcp', {}],
  ['templated_url', (url) => `${url}?key=<your-key>`, {}],
  ['no_endpoint', (url) => url.replace('http', 'ws'), {}],
  ['no_endpoint', () => '', {}],
  ['private_address', (url) => url, { allowPrivate: false }],
  ['private_address', (url) => url.replace('127.0.0.1', '0x7f.1'), { allowPrivate: false }],
  ['private_address', (url) => url.replace('127.0.0.1', '[::ffff:127.0.0.1]'), { allowPrivate: false }],
  ['opted_out', (url) => url, { isOptedOut: () => true }],
])('makes no request when the reason is %s (case %#)', async ([reason, spell, options]) => {
  const server = await mockServer();
  const url = spell(server.url);
  const endpoint = await testProber(options).probeRemote(remoteAt(url));
  expect(endpoint).toEqual({
    probed: false,
    kind: 'remote',
    url,
    declaredTransport: 'streamable-http',
    reason,
  });
  expect(server.requests).toEqual([]);
});

it("names itself, and sends neither a listing's headers nor the password in its URL", async () => {
  const server = await mockServer();
  const headers = [{ name: 'X-Api-Key', isRequired: true, isSecret: true }];
  const prober = testProber({
    contact: 'ops@example.com',
    isSharedOrigin: (origin) => origin === server.origin,
  });
  const endpoint = await prober.probeRemote({
    ...remoteAt(server.url.replace('//', '//user:pass@')),
    headers,
  });
  expect(endpoint).toMatchObject({
    sharedOrigin: true,
    authenticated: false,
    probes: { tools: { state: 'ok' } },
  });
  for (const request of server.requests) {
    expect(request.headers['user-agent']).toContain('ops@example.com');
    expect(Object.keys(request.headers).filter((name) => /key|authorization/.test(name))).toEqual([]);
  }
});

it('gives each server of a fleet its status, and fetches each shared document once', async () => {
  const fleet = await startFleet({
    count: 40,
    hosts: 2,
    server: (index) => ({ behaviour: censusBehaviour(index) }),
  });
  onTestFinished(fleet.close);
  const prober = testProber();
  const indexes = [...Array(fleet.count).keys()];
  const endpoints = await Promise.all(
    indexes.map((index) => prober.probeRemote(remoteAt(fleet.urlOf(index)))),
  );
  expect(endpoints.map((endpoint) => statusOf(endpoint).status)).toEqual(
    indexes.map((index) => STATUS_OF_BEHAVIOUR[censusBehaviour(index)]),
  );
  expect([...fleet.sharedRequestCounts.values()]).toEqual(Array(10).fill(1));
  expect(Math.max(...fleet.requestCounts)).toBeLessThanOrEqual(15);
});

it('does not remember a shared document that it failed to fetch by its own fault', async () => {
  const server = await mockServer();
  let broken = true;
  const isOptedOut = (url) => {
    if (broken && url.endsWith('/mcp.json')) throw new TypeError('our bug');
    return false;
  };
  const prober = testProber({ isOptedOut });
  const cards = async () => (await prober.probeRemote(remoteAt(server.url))).probes.cards;
  expect(await cards()).toMatchObject({ fault: 'ours', cause: 'internal' });
  broken = false;
  expect(await cards()).toEqual({ state: 'ok', value: [] });
});

it('never rejects: its own throw is its own fault', async () => {
  const server = await mockServer();
  const prober = testProber({ isSharedOrigin: () => JSON.parse('{') });
  const { probes } = await prober.probeRemote(remoteAt(server.url));
  expect(probes.handshake).toMatchObject({ state: 'failed', fault: 'ours', cause: 'internal' });
});

it('ends the probes in flight when it is closed', async () => {
  const prober = testProber({ timeoutMs: 600_000 });
  const server = await mockServer({ intercept: () => Boolean(prober.close()) });
  const { probes } = await prober.probeRemote(remoteAt(server.url));
  expect(probes.handshake).toMatchObject({ state: 'failed', fault: 'ours' });
});
