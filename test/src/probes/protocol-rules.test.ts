import { expect, it, onTestFinished } from 'vitest';
import { checkServer } from '../../../src/probes/index.js';
import { MODERN_VERSION } from '../../support/mock-server.js';
import { startLegacySdkServer, startModernSdkServer } from '../../support/sdk-servers.js';
import { dimensionOf, probeMock } from './probing.js';

const RULES = [
  'request_metadata',
  'unknown_method',
  'session_end',
  'missing_resource',
  'tool_listing',
  'handshake',
];
const SESSIONS = { era: 'legacy', sessions: true };
const discovered = { supportedVersions: [MODERN_VERSION], capabilities: { tools: {} } };
const deleting = (status) => ({
  ...SESSIONS,
  intercept: ({ httpMethod, send }) => httpMethod === 'DELETE' && send(status),
});

it.each([
  ['SDK 2', () => startModernSdkServer(), 'session_end'],
  ['SDK 2 of both eras', () => startModernSdkServer({ legacy: 'stateless' }), 'session_end'],
  ['SDK 1', () => startLegacySdkServer(), 'request_metadata'],
])('a stock server of %s loses nothing', async (_, start, excluded) => {
  const server = await start();
  onTestFinished(server.close);
  const report = await checkServer(server.url);
  expect(RULES.map((id) => [id, dimensionOf(report, id).points])).toEqual(
    RULES.map((id) => [id, id === excluded ? null : 4]),
  );
});

it.each([
  [
    'request_metadata',
    'not_refused',
    { intercept: ({ method, result }) => method === 'server/discover' && result(discovered) },
  ],
  ['host_check', 'refused', {}],
  [
    'host_check',
    'not_refused',
    {
      checkOrigin: false,
      intercept: ({ headers, origin, send }) => (headers.origin ?? origin) !== origin && send(403),
    },
  ],
  ['session_end', 'outlives_delete', deleting(200)],
  ['session_end', 'delete_declined', deleting(405)],
  [
    'missing_resource',
    'no_error',
    { resources: [{ name: 'a', uri: 'a://b' }], methods: { 'resources/read': () => ({ contents: [] }) } },
  ],
])('%s: %s', async (id, outcome, options) => {
  expect(dimensionOf((await probeMock(options)).report, id).outcome).toBe(outcome);
});

it('sends no probe where its rule does not apply', async () => {
  const { server } = await probeMock({ era: 'legacy' });
  const sent = server.requests.map(({ method, httpMethod }) => method ?? httpMethod);
  expect(sent.filter((name) => ['server/discover', 'resources/read', 'DELETE'].includes(name))).toEqual([
    'server/discover',
  ]);
});
