import { describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../../src/mcp/index.js';
import {
  SDK_TOOLS,
  startEverything,
  startLegacySdkServer,
  startModernSdkServer,
  stdioTarget,
} from '../../support/sdk-servers.js';

const NO_TRAFFIC = { transportDeviations: [], envelopeDeviations: [], serverRequests: [] };
const namesOf = (list) => list.value.items.map(({ name }) => name);

async function clientOf(started, { transport = undefined, ...options } = {}) {
  const server = await started;
  if (server.close) onTestFinished(server.close);
  const client = await connect(server.url ? { kind: 'http', url: server.url, transport } : server, options);
  onTestFinished(() => client.close());
  return client;
}

describe('official-SDK servers', () => {
  it.each([
    ['stateless', () => startModernSdkServer(), 'modern', 'streamable-http'],
    [
      'stateless, streaming',
      () => startModernSdkServer({ responseMode: 'sse' }),
      'modern',
      'streamable-http',
    ],
    ['both eras', () => startModernSdkServer({ legacy: 'stateless' }), 'modern', 'streamable-http'],
    ['sessions, streaming', () => startLegacySdkServer(), 'legacy', 'streamable-http'],
    ['sessions, JSON', () => startLegacySdkServer({ enableJsonResponse: true }), 'legacy', 'streamable-http'],
    ['HTTP+SSE', () => startLegacySdkServer({ transport: 'sse' }), 'legacy', 'sse'],
    ['stdio of both eras', () => stdioTarget('both'), 'modern', 'stdio'],
  ])('%s: lists and calls, with no deviation', async (_name, start, era, transport) => {
    const client = await clientOf(start());
    expect(client.handshake).toMatchObject({
      era,
      transport,
      serverInfo: { name: `sdk-${era}` },
      instructions: 'Ask for a town.',
    });
    expect(namesOf(await client.list('tools'))).toEqual(SDK_TOOLS);
    expect(namesOf(await client.list('prompts'))).toEqual(['plan_trip']);
    expect(namesOf(await client.list('resources'))).toEqual(['almanac']);
    // The stateless server refuses this call unless Mcp-Name and an encoded Mcp-Param-Town agree with the body.
    expect(await client.callTool('get_forecast', { town: 'Tromsø' })).toMatchObject({
      result: { structuredContent: { town: 'Tromsø', sky: 'clear' } },
    });
    expect(await client.request('resources/read', { uri: 'weather://almanac' })).toMatchObject({
      kind: 'result',
    });
    expect(await client.request('no/such', {}, { provoking: true })).toMatchObject({
      error: { code: -32601 },
    });
    expect(client.traffic()).toEqual(NO_TRAFFIC);
    expect(client.latencies()).toHaveLength(6);
  });

  it('takes a declared transport as a hint only', async () => {
    const client = await clientOf(startLegacySdkServer(), { transport: 'sse' });
    expect(client.handshake).toMatchObject({ transport: 'streamable-http', sessionIssued: true });
  });

  it('speaks the older era when told to, if the server does', async () => {
    const client = await clientOf(startModernSdkServer({ legacy: 'stateless' }), { era: 'legacy' });
    expect(client.handshake).toMatchObject({ era: 'legacy', protocolVersion: '2025-11-25' });
    await expect(clientOf(startModernSdkServer(), { era: 'legacy' })).rejects.toMatchObject({
      failure: { cause: 'unsupported_version', rpcCode: -32022 },
    });
  });

  it('sends malformed messages and foreign sessions without spoiling its own', async () => {
    const client = await clientOf(startLegacySdkServer());
    expect(await client.sendRaw('{"jsonrpc":')).toMatchObject({ httpStatus: 400, error: { code: -32700 } });
    const foreign = { headers: { 'Mcp-Session-Id': 'other' }, provoking: true };
    expect(await client.request('ping', undefined, foreign)).toMatchObject({ httpStatus: 404 });
    const none = { headers: { 'Mcp-Session-Id': null }, provoking: true };
    expect(await client.request('ping', undefined, none)).toMatchObject({ httpStatus: 400 });
    expect(await client.request('ping')).toMatchObject({ kind: 'result' });
    expect(client.traffic()).toEqual(NO_TRAFFIC);
  });
});

describe('server-everything', () => {
  it.each(['streamable-http', 'sse', 'stdio'])('over %s', async (transport) => {
    const notifications = [];
    const onNotification = ({ method }) => notifications.push(method);
    const client = await clientOf(transport === 'stdio' ? stdioTarget() : startEverything(transport), {
      onNotification,
    });
    expect(client.handshake).toMatchObject({ era: 'legacy', transport });
    expect(namesOf(await client.list('tools'))).toContain('echo');
    for (const kind of ['prompts', 'resources', 'resourceTemplates']) {
      expect((await client.list(kind)).value.items.length).toBeGreaterThan(1);
    }
    const slow = {
      name: 'trigger-long-running-operation',
      arguments: { duration: 0.02, steps: 2 },
      _meta: { progressToken: 1 },
    };
    const [long, echo] = await Promise.all([
      client.request('tools/call', slow),
      client.callTool('echo', { message: 'hi' }),
    ]);
    expect(long.result.content[0].text).toContain('completed');
    expect(echo.result.content[0].text).toBe('Echo: hi');
    expect(notifications).toContain('notifications/progress');
    expect(client.traffic()).toEqual(NO_TRAFFIC);
  });
});
