import { createHash } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, expect, inject, it, onTestFinished } from 'vitest';
import { listen } from '../../examples/hosting/listen.js';
import { EXAMPLE_PACKAGES } from '../../examples/packages/index.js';
import { EXAMPLES, startExampleRegistry } from '../../examples/registry.js';
import { judge } from '../../scoring/index.js';
import { checkServer, observeListing } from '../../src/probes/index.js';
import { createPackageProber } from '../../src/probes/packages/index.js';
import { sync } from '../src/catalog/sync.js';
import { observationOf } from '../support/observations.js';
import { hasSandbox } from '../support/sandbox.js';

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

it.skipIf(!hasSandbox)('shows what each example package is there for', async () => {
  const own = await startExampleRegistry({ packages: true });
  onTestFinished(() => own.close());
  const { byName } = await sync(own.url);
  const cacheDir = mkdtempSync(join(inject('scratchFolder'), 'examples-'));
  const prober = createPackageProber({ npmRegistry: own.npmUrl, cacheDir, watchMs: 0 });
  onTestFinished(() => prober.close());
  const faults = {};
  for (const {
    listing: { name },
    outcome,
    status,
  } of EXAMPLE_PACKAGES) {
    const listing = byName[name];
    const report = judge(observationOf([await prober.probePackage(listing.packages[0])], { name, listing }));
    expect(report).toMatchObject({ status, package: { outcome } });
    faults[name] = report.findings
      .map(({ code }) => code)
      .filter((code) => /^(decoy|listing_does)/.test(code));
  }
  expect(Object.values(faults)).toEqual([[], ['listing_does_not_start'], ['decoy_read'], []]);
});

it('takes another port when the one that it wants is busy', async () => {
  const busy = Number(new URL(registry.url).port);
  const site = await listen(busy);
  await site.close();
  expect(site.port).not.toBe(busy);
});
