import { describe, expect, it, onTestFinished } from 'vitest';
import { auditServer } from '../../../src/audit/index.js';
import { tempFile } from '../../support/files.js';
import {
  startEverything,
  startLegacySdkServer,
  startModernSdkServer,
  stdioTarget,
} from '../../support/sdk-servers.js';
import { FORECAST, idsOf, PROBE_IDS, probeOf } from './planted-server.js';

const calledIn = ({ plan }) => [...new Set(plan.calls.map(({ tool }) => tool))];

async function auditOf(start) {
  const server = await start();
  onTestFinished(server.close);
  return auditServer(server.url);
}

describe('servers that others wrote', () => {
  it.each([
    ['SDK 2', () => startModernSdkServer()],
    ['SDK 1', () => startLegacySdkServer()],
    ['SDK 1 over HTTP+SSE', () => startLegacySdkServer({ transport: 'sse' })],
  ])('%s passes every probe', async (_name, start) => {
    const report = await auditOf(start);
    expect(idsOf(report, 'passed')).toEqual(PROBE_IDS);
    expect(calledIn(report)).toEqual(['get_forecast']);
  });

  it('SDK 2 passes every probe over stdio', async () => {
    expect(idsOf(await auditServer(stdioTarget('modern')), 'passed')).toEqual(PROBE_IDS);
  });

  it.each([
    ['Streamable HTTP', () => auditOf(() => startEverything())],
    ['HTTP+SSE', () => auditOf(() => startEverything('sse'))],
    ['stdio', () => auditServer(stdioTarget())],
  ])('server-everything passes over %s, and keeps its environment', async (_name, audit) => {
    const report = await audit();
    expect(idsOf(report, 'passed')).toEqual(PROBE_IDS);
    expect(calledIn(report)).toContain('get-sum');
    expect(report.plan.leftOut).toContainEqual({
      tool: 'get-roots-list',
      reason: expect.stringContaining('roots'),
    });
    expect(calledIn(report).filter((name) => /env|toggle|gzip/.test(name))).toEqual([]);
  });
});

describe('a careless process', () => {
  // It trusts its input: a missing city or a broken line is the end of it.
  const SCRIPT = `
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      const result = {
        initialize: () => ({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'x', version: '1' } }),
        'tools/list': () => ({ tools: [${JSON.stringify(FORECAST)}] }),
        'tools/call': () => ({ content: [{ type: 'text', text: params.arguments.city.toString() }] }),
      }[method]?.();
      const reply = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
    });`;

  it('is started again after a crash, so that one fault does not hide the next', async () => {
    const report = await auditServer({
      kind: 'stdio',
      command: process.execPath,
      args: [tempFile('server.cjs', SCRIPT)],
    });
    expect(idsOf(report, 'failed')).toEqual([
      'broken_json',
      'wrong_version',
      'missing_parameter',
      'wrong_type',
    ]);
    expect(probeOf(report, 'missing_parameter').detail).toContain('broke instead of refusing');
    expect(probeOf(report, 'wrong_type').detail).toContain('accepted');
  });
});
