import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { redactSecrets } from '../../../src/common/secrets/index.js';
import { secretsOfTarget } from '../../../src/mcp/target-secrets.js';
import { httpTarget, observeTarget } from '../../../src/probes/index.js';
import { steadyText } from '../../../src/probes/running/mask-volatile.js';
import { DEFAULT_TOOLS, mockServer } from '../../support/mock-server.js';
import { remoteAt } from './probing.js';

const KEY = 'Zk3vQ9xLm2Rw8TbN5cYh7JpD';

describe('a target as it is shown', () => {
  it.for([
    ['https://ann:hunter22@a.example/mcp', 'https://a.example/mcp'],
    [
      'https://a.example/mcp?api_key=hunter22&region=eu',
      'https://a.example/mcp?api_key=[redacted]&region=eu',
    ],
    [`https://a.example/mcp?k=${KEY}`, 'https://a.example/mcp?k=[redacted]'],
    [`https://a.example/s/${KEY}/mcp`, 'https://a.example/s/[redacted]/mcp'],
    ['https://a.example/weather-forecast-server-v2/mcp?author=ann&keyword=x', null],
  ])('%s', ([url, shown]) => {
    expect(secretsOfTarget({ kind: 'http', url }).shown).toBe(shown ?? url);
  });

  it.for([
    [['--api-key', 'hunter22', '--port', '80'], '--api-key [redacted] --port 80'],
    [
      ['-c', `node a.js --token 'hunter22' --max-tokens 4096`],
      '-c node a.js --token [redacted] --max-tokens 4096',
    ],
    [['--token=hunter22'], '--token=[redacted]'],
    [['-e', 'DB_PASSWORD=hunter22'], '-e DB_PASSWORD=[redacted]'],
    [['--header', 'Authorization: Bearer hunter22'], '--header Authorization: [redacted]'],
    [['--db=postgres://ann:hunter22@db.example/app'], '--db=postgres://db.example/app'],
    [['{"apiKey":"hunter22","a":"b"}'], '{"apiKey":"[redacted]","a":"b"}'],
  ])('%j', ([args, shown]) => {
    const found = secretsOfTarget({ kind: 'stdio', command: 'server', args });
    expect(found.shown).toBe(`server ${shown}`);
    expect(found.secrets).toContain('hunter22');
  });

  it('leaves an ordinary command alone', () => {
    const args = ['-y', '@scope/server-auth@1.2.3', '--no-auth', '--verbose', './data'];
    expect(secretsOfTarget({ kind: 'stdio', command: 'npx', args })).toEqual({
      shown: `npx ${args.join(' ')}`,
      secrets: [],
    });
  });
});

describe('scrubbing', () => {
  it('finds a secret in keys, encoded, and cut short', () => {
    const secret = `${KEY}+/=`;
    const echoed = { [secret]: [`a ${encodeURIComponent(secret)} b`, `bad token ${secret.slice(0, 16)}…`] };
    expect(redactSecrets(echoed, [secret])).toEqual({
      '[redacted]': ['a [redacted] b', 'bad token [redacted]…'],
    });
  });

  it('lets no weak secret corrupt a tag or a longer word', () => {
    const result = { state: 'failed', detail: 'unfailed, failed' };
    expect(redactSecrets(result, ['failed'])).toEqual({ state: 'failed', detail: 'unfailed, [redacted]' });
  });

  it('leaves no secret in any text', () => {
    const secrets = fc.string({ minLength: 12 });
    fc.assert(
      fc.property(secrets, fc.string(), (secret, around) => {
        expect(redactSecrets(`${around}${secret}${around}${secret}`, [secret])).not.toContain(secret);
      }),
    );
  });
});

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
  expect(steadyText('ref 9f8e7d6c5b4a at 2026-01-02T03:04:05.678Z from 127.0.0.1:54321')).toBe(
    'ref … at … from 127.0.0.1:…',
  );
  const plain = 'MCP error -32602: revision 2025-11-25 has no assay_no_such_tool (HTTP 404, authentication)';
  expect(steadyText(plain)).toBe(plain);
});
