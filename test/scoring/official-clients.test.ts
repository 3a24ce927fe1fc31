// Holds our reading of the schemas to the clients of both official SDKs, on replies with one field spoilt.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { judge } from '../../scoring/index.js';
import { connect } from '../../src/mcp/index.js';
import { mockServer } from '../support/mock-server.js';
import { handshake, healthyObservation, readTool } from '../support/observations.js';
import { dimensionOf } from './report-parts.js';

const COMMON = {
  name: 'map',
  title: 'Map',
  description: 'A map.',
  icons: [{ src: 'data:,', sizes: ['any'], theme: 'dark' }],
  _meta: {},
};
const CONTENT = {
  ...COMMON,
  mimeType: 'text/plain',
  annotations: { audience: ['user'], priority: 1, lastModified: '2026-01-01T00:00:00Z' },
};
const objectOf = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
const LISTS = {
  tools: {
    ask: 'listTools',
    dimension: 'tool_listing',
    item: {
      ...COMMON,
      inputSchema: objectOf({ region: { type: 'string', 'x-mcp-header': 'Region' } }),
      outputSchema: objectOf({ park: {} }),
      annotations: { title: 'Map', readOnlyHint: true, openWorldHint: false },
      execution: { taskSupport: 'forbidden' },
    },
  },
  prompts: {
    ask: 'listPrompts',
    dimension: 'prompt_contract',
    item: { ...COMMON, arguments: [{ name: 'a', description: 'A.', required: true }] },
  },
  resources: {
    ask: 'listResources',
    dimension: 'resource_contract',
    item: { ...CONTENT, uri: 'parks://map', size: 1 },
  },
};
const VALUES = [undefined, null, true, 0, -1, 1.5, 'true', 'array', 'a b', [], ['a'], {}, { type: 'array' }];
const INFO = { name: 'test', version: '1' };

const pathsIn = (value) =>
  value instanceof Object
    ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((path) => [key, ...path])])
    : [];

function spoilt(page, path, value) {
  const copy = structuredClone(page);
  path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = value;
  return copy;
}

async function officialClients(era, url) {
  const pinned = era === 'modern' ? { versionNegotiation: { mode: { pin: '2026-07-28' } } } : {};
  const clients = [[new Client(INFO, pinned), new StreamableHTTPClientTransport(new URL(url))]];
  if (era === 'legacy') clients.push([new ClientV1(INFO), new TransportV1(new URL(url))]);
  for (const [client, transport] of clients) {
    await client.connect(transport);
    onTestFinished(() => client.close());
  }
  return clients.map(([client]) => client);
}

it.each(
  ['legacy', 'modern'].flatMap((era) => [
    [era, 'tools', 120],
    [era, 'prompts', 25],
    [era, 'resources', 35],
  ]),
)('agrees with the official clients on %s lists of %s', async (era, kind, numRuns) => {
  vi.spyOn(console, 'warn').mockImplementation(() => undefined);
  const { ask, dimension, item } = LISTS[kind];
  const server = await mockServer({ era, prompts: [], resources: [] });
  const clients = await officialClients(era, server.url);
  const ours = await connect({ kind: 'http', url: server.url });
  onTestFinished(() => ours.close());
  const page = { resultType: 'complete', ttlMs: 0, cacheScope: 'public', [kind]: [item] };
  const paths = pathsIn(page).filter((path) => path.length > 1 || (era === 'modern' && path[0] !== kind));

  const agrees = async (path, value) => {
    server.set({
      intercept: ({ method, result }) => method === `${kind}/list` && result(spoilt(page, path, value)),
    });
    const kept = await Promise.all(
      clients.map((client) =>
        client[ask](undefined, { cacheMode: 'bypass' }).then(
          (list) => list[kind].length,
          () => null,
        ),
      ),
    );
    const probes = {
      handshake: handshake(ours.handshake),
      resourceTemplates: { state: 'missing', reason: 'not_claimed' },
      [kind]: await ours.list(kind),
    };
    const report = judge(healthyObservation({ probes }));
    const { outcome, points } = dimensionOf(report, dimension);
    expect(['refused', 'nameless_items'].includes(outcome)).toBe(kept.every((count) => count === null));
    if (kept.some((count) => count !== 1)) expect(points).toBeLessThan(4);
    else if (kind === 'tools') expect(outcome).toBe('listed');
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...paths), fc.constantFrom(...VALUES), agrees), {
    numRuns,
    examples: [
      [['nextCursor'], null],
      [['ttlMs'], 5],
    ],
    endOnFailure: true,
  });
});

it.each([
  [{ title: null }, '/title'],
  [{ annotations: { readOnlyHint: 'true' } }, '/annotations/readOnlyHint'],
  [{ outputSchema: { type: 'array' } }, '/outputSchema/type'],
])('caps a list with %j on 2025-11-25, and points to the fault', (fields, pointer) => {
  const probes = { handshake: handshake({ era: 'legacy', protocolVersion: '2025-11-25' }) };
  const report = judge(healthyObservation({ tools: [readTool(), readTool('list_trails', fields)], probes }));
  expect(report.score).toBe(49);
  expect(dimensionOf(report, 'tool_listing').evidence.faults).toMatchObject([
    { name: 'list_trails', pointer },
  ]);
});
