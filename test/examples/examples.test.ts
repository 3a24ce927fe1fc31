import { createHash } from 'node:crypto';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { listen } from '../../examples/hosting/listen.js';
import { EXAMPLES, startExampleRegistry } from '../../examples/registry.js';
import { judge } from '../../scoring/index.js';
import { checkServer, observeListing } from '../../src/probes/index.js';
import { sync } from '../src/catalog/sync.js';

const registry = await startExampleRegistry();
const { byName: listings } = await sync(registry.url);
const reports = {};

const urlOf = (name) => registry.servers.find((server) => server.name === `com.example/${name}`).url;
const reportOf = (name) => reports[`com.example/${name}`];
const toolOf = (name, tool) => reportOf(name).tools.find((candidate) => candidate.name === tool);

beforeAll(async () => {
  const checks = registry.servers.map(async ({ name, url }) => {
    const listing = listings[name];
    reports[name] = url
      ? await checkServer(url, { listing, hostRate: 0 })
      : judge(await observeListing(listing, {}));
  });
  await Promise.all(checks);
});

afterAll(() => registry.close());

async function call(name, tool, input, headers = {}) {
  const url = new URL(urlOf(name));
  const client = new Client({ name: 'test', version: '1' });
  const Transport = url.pathname === '/sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  await client.connect(new Transport(url, { requestInit: { headers } }));
  onTestFinished(() => client.close());
  return (await client.callTool({ name: tool, arguments: input })).content[0].text;
}

it('lists every example, over several pages', () => {
  expect(Object.keys(listings)).toEqual(EXAMPLES.map(({ listing }) => listing.name));
});

it.each(EXAMPLES)('finds $listing.name to be $status', ({ listing, status }) => {
  expect(reports[listing.name].status).toBe(status);
});

it('shows what each live example is there for', () => {
  expect(reportOf('units')).toMatchObject({ band: 'strong', risk: 'low', card: { status: 'ok' } });
  expect(reportOf('units').server.protocolVersion).toBe('2026-07-28');
  expect(reportOf('clock').server.transport).toBe('sse');
  expect(toolOf('notes', 'delete_note').effect).toBe('destructive');
  expect(reportOf('payments')).toMatchObject({ band: 'strong', risk: 'high', capabilities: ['financial'] });
  expect(toolOf('shell', 'run_command')).toMatchObject({
    capabilities: ['exec'],
    flags: ['annotation_conflict'],
  });
  expect(reportOf('library').card.status).toBe('error');
  expect(reportOf('word-count').caps).toMatchObject([{ id: 'poisoning' }]);
  expect(reportOf('text-utils').band).toBe('weak');
});

it.each([
  ['units', 'convert_length', { value: 2, from: 'km', to: 'm' }, '{"value":2000,"unit":"m"}'],
  ['notes', 'search_notes', { query: 'yeast' }, 'Shopping'],
  ['clock', 'list_time_zones', {}, 'Asia/Tokyo'],
  ['payments', 'send_payment', { recipientId: 'acct_mill', amount: 80 }, '{"balance":49500}'],
  ['shell', 'run_command', { command: 'uname' }, 'uname: command not found'],
  ['library', 'search_books', { title_words: 'moby' }, 'Moby-Dick'],
  ['word-count', 'count_words', { passage: 'one two three' }, '3'],
  ['text-utils', 'reverse', { s: 'abc' }, 'cba'],
])('has a working tool in %s', async (name, tool, input, answer) => {
  expect(await call(name, tool, input)).toContain(answer);
});

it('lets a client sign in to the gated example', async () => {
  const challenge = createHash('sha256').update('verifier').digest('base64url');
  const query = new URLSearchParams({ redirect_uri: 'http://127.0.0.1/back', code_challenge: challenge });
  const { headers } = await fetch(new URL(`/authorize?${query}`, urlOf('tickets')), { redirect: 'manual' });
  const code = new URL(headers.get('location')).searchParams.get('code');
  const body = new URLSearchParams({ code, code_verifier: 'verifier' });
  const grant = await (await fetch(new URL('/token', urlOf('tickets')), { method: 'POST', body })).json();
  expect(
    await call('tickets', 'list_tickets', {}, { authorization: `Bearer ${grant.access_token}` }),
  ).toContain('printer');
});

it('takes another port when the one that it wants is busy', async () => {
  const busy = Number(new URL(registry.url).port);
  const site = await listen(busy);
  await site.close();
  expect(site.port).not.toBe(busy);
});
