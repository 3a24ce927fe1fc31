import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  Client as ModernClient,
  StreamableHTTPClientTransport as ModernTransport,
} from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, it, onTestFinished, vi } from 'vitest';
import { tempDir, tempFile } from '../../support/files.js';
import { mockServer } from '../../support/mock-server.js';
import {
  agentOf,
  eventually,
  expectError,
  httpProxy,
  INITIALIZE,
  jsonLines,
  READ,
  said,
  stdioProxy,
} from './harness.js';

const AGENT = { name: 'agent', version: '1' };
const REASON = 'the policy forbids this server: it is not in allowServers';
const forbidding = (more = {}) => ['--policy', tempFile('policy.json', { allowServers: [], ...more })];

it('tells the official clients why, and never contacts the server', async () => {
  const server = await mockServer();
  const proxy = await httpProxy(['--upstream', server.url, '--client-id', 'ci', ...forbidding()], {
    env: { ASSAY_CLIENT_SECRET: 'hush' },
  });
  const url = new URL(proxy.url);
  await expect(new Client(AGENT).connect(new StreamableHTTPClientTransport(url))).rejects.toThrow(REASON);
  const modern = new ModernClient(AGENT, { versionNegotiation: { mode: 'auto' } });
  await expect(modern.connect(new ModernTransport(url))).rejects.toThrow(REASON);
  expect((await fetch(url)).status).toBe(405);
  expect((await fetch(new URL('/.well-known/oauth-protected-resource', url))).status).toBe(404);
  expect(server.requests).toEqual([]);
  expect(proxy.log('decision')[0]).toMatchObject({ decision: 'block', reason: 'forbidden_server' });
});

it('answers on stdio, and never starts the command', async () => {
  const marker = join(tempDir(), 'started');
  const command = [process.execPath, '-e', 'fs.writeFileSync(process.argv[1], "")', marker];
  const proxy = stdioProxy([...forbidding(), '--', ...command], { stdin: JSON.stringify(INITIALIZE) });
  const { code, stdout, stderr } = await proxy.done;
  expect(jsonLines(stdout)).toMatchObject([{ id: 0, error: { message: expect.stringContaining(REASON) } }]);
  expect([code, stderr]).toEqual([0, expect.stringContaining(REASON)]);
  expect(existsSync(marker)).toBe(false);
});

it.for([
  ['at the next call', '3600'],
  ['without a call', '0.05'],
])('drops a server whose exception expires, %s', async ([when, interval]) => {
  const server = await mockServer({ tools: [READ], calls: { get_order: () => said('one') }, sessions: true });
  const exception = { server: 'shop', allow: ['allowServers'], reason: 'On trial.', expires: '2999-01-01' };
  const flags = [
    '--server',
    'shop',
    '--check-interval',
    interval,
    ...forbidding({ exceptions: [exception] }),
  ];
  const proxy = await httpProxy(['--upstream', server.url, ...flags]);
  const agent = await agentOf(proxy.url);
  expect(await agent.call('get_order')).toEqual(said('one'));

  const contacts = server.requests.length;
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.parse('2999-01-02'));
  onTestFinished(() => clock.mockRestore());
  const hasEnded = () => expect(proxy.log('summary')).toMatchObject([{ reason: 'forbidden_server' }]);
  if (when === 'without a call') await eventually(hasEnded);
  expectError(await agent.call('get_order'), 'its exception expired on 2999-01-01');
  await eventually(hasEnded);
  await proxy.stop();
  expect(server.requests).toHaveLength(contacts);
});
