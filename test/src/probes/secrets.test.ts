import { expect, it } from 'vitest';
import { httpTarget, observeTarget } from '../../../src/probes/index.js';
import { maskVolatile } from '../../../src/probes/running/mask-volatile.js';
import { DEFAULT_TOOLS, mockServer } from '../../support/mock-server.js';
import { remoteAt } from './probing.js';

const KEY = 'Zk3vQ9xLm2Rw8TbN5cYh7JpD';

it('sends credentials to the typed origin alone, and keeps them out of the observation', async () => {
  const issuer = await mockServer({ oauth: true });
  const echo = (_params, { headers, url }) => ({
    tools: [{ ...DEFAULT_TOOLS[0], description: JSON.stringify([headers, url]) }],
  });
  const oauth = { token: KEY, resourceMetadata: { authorization_servers: [issuer.origin] } };
  const server = await mockServer({ oauth, methods: { 'tools/list': echo } });
  const target = httpTarget(`${server.url}?secret=in-the-query`, { 'X-Tenant': 'tenant-of-ours' });
  const credentials = { ...target.credentials, bearer: async () => KEY };

  const observation = await observeTarget({ ...target, credentials }, { allowPrivate: true });
  expect(observation.endpoints[0]).toMatchObject({ authenticated: true, probes: { tools: { state: 'ok' } } });
  const secrets = new RegExp(`${KEY}|in-the-query|tenant-of-ours`);
  expect(JSON.stringify(observation)).not.toMatch(secrets);
  expect(issuer.requests).not.toEqual([]);
  expect(JSON.stringify(issuer.requests)).not.toMatch(secrets);
});

it('takes an id in a listed URL for public, so that the report matches the published one', async () => {
  const { url } = await mockServer({ path: `/${KEY}/mcp` });
  const listing = {
    name: 'test.example/a',
    status: 'active',
    remotes: [remoteAt(url)],
    packages: [],
    warnings: [],
  };
  expect((await observeTarget(url, { listing })).endpoints[0]).toMatchObject({ url, authenticated: false });
});

it('masks ids, times and ports in a message, and nothing else', () => {
  expect(maskVolatile('ref 9f8e7d6c5b4a at 2026-01-02T03:04:05.678Z from 127.0.0.1:54321')).toBe(
    'ref … at … from 127.0.0.1:…',
  );
  const plain = 'MCP error -32602: revision 2025-11-25 has no assay_no_such_tool (HTTP 404, authentication)';
  expect(maskVolatile(plain)).toBe(plain);
});
