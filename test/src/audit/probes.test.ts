import { describe, expect, it } from 'vitest';
import { auditServer } from '../../../src/audit/index.js';
import { RpcFault, startMockServer } from '../../support/mock-server.js';
import {
  FORECAST,
  idsOf,
  never,
  PROBE_IDS,
  planted,
  plantedServer,
  probeOf,
  strictly,
  text,
} from './planted-server.js';

const TYPED = {
  ...FORECAST,
  outputSchema: { type: 'object', properties: { degrees: { type: 'number' } }, required: ['degrees'] },
};
const isBrokenJson = ({ httpMethod, message }) => httpMethod === 'POST' && message === undefined;
const isWrongVersion = ({ message }) => message?.jsonrpc === '1.0';
const accepting = (isMeant) => ({
  intercept: (exchange) =>
    isMeant(exchange) &&
    exchange.send(200, { jsonrpc: '2.0', id: exchange.message?.id ?? null, result: { tools: [] } }),
});
const refusingOnly = (isRefused) => ({
  calls: {
    get_forecast(args) {
      if (isRefused(args)) throw new RpcFault(-32602, 'bad city');
      return text('Sunny.');
    },
  },
});
const audit = async (fault, options = {}) => auditServer((await plantedServer(fault)).url, options);

describe('a good server', () => {
  it.each([
    { era: 'legacy', sessions: true },
    { era: 'legacy', reply: 'sse' },
    { era: 'legacy', transport: 'sse' },
    { era: 'modern' },
  ])('passes all ten probes: %o', async (options) => {
    const report = await audit(options);
    expect(idsOf(report, 'passed')).toEqual(PROBE_IDS);
    expect(report).toMatchObject({ status: 'audited', band: 'strong', cap: null });
  });

  it('may refuse bad arguments with isError', async () => {
    const get_forecast = ({ city }) =>
      typeof city === 'string' ? text('Sunny.') : { ...text('No city.'), isError: true };
    expect(idsOf(await audit({ calls: { get_forecast } }), 'passed')).toEqual(PROBE_IDS);
  });

  it.each([
    ['zero', text('0')],
    ['false', text('false')],
    ['an image', { content: [{ type: 'image', data: 'AA==', mimeType: 'image/png' }] }],
    ['structured content alone', { content: [], structuredContent: { degrees: 3 } }],
  ])('may answer with %s', async (_name, result) => {
    expect(idsOf(await audit({ answer: () => result }), 'passed')).toEqual(PROBE_IDS);
  });

  it('is sent the same calls each time, and its session is ended', async () => {
    const server = await plantedServer({ sessions: true });
    await auditServer(server.url);
    const first = server.toolCalls();
    await auditServer(server.url);
    expect(server.toolCalls()).toEqual([...first, ...first]);
    expect(server.sessions.size).toBe(0);
  });
});

describe('a planted fault', () => {
  it.each([
    ['broken_json', 'a result', accepting(isBrokenJson)],
    ['broken_json', 'a bare 500', { intercept: (it) => isBrokenJson(it) && it.send(500, 'Oops') }],
    ['wrong_version', 'a result', accepting(isWrongVersion)],
    [
      'wrong_version',
      'a dropped line',
      { intercept: (it) => isWrongVersion(it) && it.request.socket.destroy() },
    ],
    ['missing_parameter', 'a result', refusingOnly(({ city }) => typeof city === 'object')],
    ['wrong_type', 'a result', refusingOnly(({ city }) => city === undefined)],
    ['content_items', 'no type', { answer: () => ({ content: [{ text: 'Sunny.' }] }) }],
    ['content_items', 'an unknown type', { answer: () => ({ content: [{ type: 'json', json: 1 }] }) }],
    ['content_items', 'a number as text', { answer: () => text(7) }],
    ['result_schema', 'content that is no array', { answer: () => ({ content: 'Sunny.' }) }],
    ['result_schema', 'a string as the result', { answer: () => 'Sunny.' }],
    ['result_schema', 'no structured content', { tools: [TYPED] }],
    [
      'result_schema',
      'a broken output schema',
      { tools: [TYPED], answer: () => ({ ...text('Warm.'), structuredContent: { degrees: 'warm' } }) },
    ],
    ['not_null', 'a null result', { answer: (_args, exchange) => exchange.result(null) }],
    ['not_null', 'the text null', { answer: () => text('null') }],
    ['not_null', 'the text None', { answer: () => text('None') }],
    ['not_empty', 'an empty result', { answer: () => ({}) }],
    ['not_empty', 'no items', { answer: () => ({ content: [] }) }],
    ['not_empty', 'blank text', { answer: () => text(' \n') }],
    ['not_empty', 'an empty object as text', { answer: () => text('{}') }],
  ])('fails %s alone: %s', async (id, _name, fault) => {
    const report = await audit(fault);
    expect(idsOf(report, 'failed')).toEqual([id]);
    expect(report.parts.spread.failureModes).toEqual([probeOf(report, id).mode]);
  });

  it.concurrent.for([
    ['request_in_time', { intercept: isBrokenJson }],
    ['request_in_time', { methods: { 'tools/list': never } }],
    ['call_in_time', { answer: never }],
  ])('fails %s alone when no answer comes', async ([id, fault], { expect, onTestFinished }) => {
    const server = await startMockServer(planted(fault));
    onTestFinished(server.close);
    expect(idsOf(await auditServer(server.url, { timeoutMs: 3000 }), 'failed')).toEqual([id]);
  });

  it('in one tool is not hidden by the others, and comes with its call', async () => {
    const report = await audit({
      tools: [{ ...FORECAST, name: 'get_tides' }, FORECAST],
      calls: { get_tides: strictly(() => text('High.')), get_forecast: strictly(() => ({ content: [] })) },
    });
    expect(probeOf(report, 'not_empty')).toMatchObject({
      status: 'failed',
      evidence: [{ status: 'passed' }, { status: 'failed', tool: 'get_forecast', arguments: { city: 'a' } }],
    });
    expect(report.cap).toBeNull();
  });

  it('that makes every call null caps the score at 49', async () => {
    const report = await audit({ answer: (_args, exchange) => exchange.result(null) });
    expect(report).toMatchObject({ trustScore: 49, cap: 49, band: 'weak' });
  });
});

describe('what shows nothing is no pass and no accusation', () => {
  it('a tool that fails whatever it is sent', async () => {
    const report = await audit({ calls: { get_forecast: () => ({ ...text('Down.'), isError: true }) } });
    expect(idsOf(report, 'passed')).toEqual(['broken_json', 'wrong_version', 'request_in_time']);
    expect(idsOf(report, 'failed')).toEqual([]);
    expect(probeOf(report, 'not_null').howToRun).toContain('--args');
  });

  it('an empty list, which may be the answer to made-up arguments', async () => {
    const report = await audit({ answer: () => text('[]') });
    expect(idsOf(report, 'inconclusive')).toEqual(['not_empty']);
    expect(report.cap).toBeNull();
  });

  it('a probe with nothing to call, which stays in the denominator', async () => {
    const report = await audit({
      tools: [{ ...FORECAST, name: 'delete_city', description: 'Deletes a city.' }],
    });
    const skipped = report.probes.filter(({ status }) => status === 'skipped');
    expect(skipped.map(({ howToRun }) => howToRun)).toEqual(Array(7).fill('Allow a tool with --tool NAME.'));
    expect(report.parts.passRate).toEqual({ passed: 3, of: 10, points: 30 });
  });

  it('a missing parameter, where none is required', async () => {
    const report = await audit({ tools: [{ ...FORECAST, inputSchema: { type: 'object' } }] });
    expect(probeOf(report, 'missing_parameter')).toMatchObject({
      status: 'skipped',
      howToRun: expect.stringContaining('required parameter'),
    });
  });

  it.each([
    ['auth_required', { oauth: true }],
    ['auth_required', { oauth: { methods: ['tools/call'] } }],
    ['throttled', { intercept: (it) => it.method === 'tools/call' && it.send(429) }],
    ['not_mcp', { intercept: (it) => it.send(200, '<html></html>', { 'content-type': 'text/html' }) }],
  ])('a server that is %s has no score', async (cause, fault) => {
    const report = await audit(fault);
    expect(report).toMatchObject({ status: 'unobserved', trustScore: null, band: null, obstacle: { cause } });
    expect(idsOf(report, 'skipped')).toEqual(PROBE_IDS);
  });
});
