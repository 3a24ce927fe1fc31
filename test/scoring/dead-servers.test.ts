import { expect, it } from 'vitest';
import { buildComponents } from '../../registry/components.js';
import { MAX_DEAD_SCORE } from '../../scoring/engine/formula.js';
import { judge } from '../../scoring/index.js';
import { FAILURE_CAUSES } from '../../scoring/observation/probe-result.js';
import { observeTarget } from '../../src/probes/index.js';
import { mockServer } from '../support/mock-server.js';
import { failed, healthyObservation, listing } from '../support/observations.js';
import { OUTCOME_CASES } from './outcome-cases.js';
import { messagesOf } from './report-parts.js';

const { components } = buildComponents();
const { history } = OUTCOME_CASES.change_discipline.steady;

const answering = (act) => async () => {
  const intercept = (exchange) => {
    act(exchange);
    return true;
  };
  return (await mockServer({ intercept })).url;
};

async function closedPort() {
  const server = await mockServer();
  await server.close();
  return server.url;
}

function expectUnderEveryZeroPoint(report) {
  for (const { id, kind, zeroPoint } of components) {
    const part = (kind === 'category' ? report.categories : report.dimensions).find((item) => item.id === id);
    expect(part.state, id).not.toBe('errored');
    expect(part.points ?? part.score ?? 0, id).toBeLessThanOrEqual(zeroPoint);
  }
  expect(report.score).toBeGreaterThan(0);
  expect(report.score).toBeLessThanOrEqual(MAX_DEAD_SCORE);
  expect(report).toMatchObject({ band: 'weak', risk: 'unknown', tools: null, capabilities: null });
  expect(messagesOf(report, report.status)).toHaveLength(1);
}

it.each([
  ['a closed port', 'unreachable', closedPort],
  ['no TLS', 'unreachable', async () => (await mockServer()).url.replace('http:', 'https:')],
  ['a reset', 'unreachable', answering(({ request }) => request.socket.destroy())],
  ['silence', 'unreachable', answering(() => undefined), 150],
  ['503', 'unreachable', answering(({ send }) => send(503, ''))],
  ['404', 'not_mcp', answering(({ send }) => send(404, 'Not found'))],
  [
    'a web page',
    'not_mcp',
    answering(({ send }) => send(200, '<h1>MCP</h1>', { 'content-type': 'text/html' })),
  ],
  ['other JSON', 'not_mcp', answering(({ send }) => send(200, { name: 'parks', version: '1.0.0' }))],
  ['a redirect loop', 'not_mcp', answering(({ send }) => send(307, '', { location: '/mcp' }))],
])(
  '%s, with a perfect listing and past, stays under every zero point',
  async (_kind, status, start, timeoutMs = 10_000) => {
    const observation = await observeTarget(await start(), { listing: listing(), timeoutMs });
    const report = judge({ ...observation, history });
    expect(report.status).toBe(status);
    expectUnderEveryZeroPoint(report);
  },
);

it('a dead command does too', async () => {
  const target = { kind: 'stdio', command: process.execPath, args: ['--version'] };
  const observation = await observeTarget(target, { listing: listing() });
  expectUnderEveryZeroPoint(judge(observation));
});

it('whatever else its host answered', () => {
  const reports = FAILURE_CAUSES.map((cause) =>
    judge(healthyObservation({ history, probes: { handshake: failed(cause, { fault: 'theirs' }) } })),
  );
  const dead = reports.filter(({ status }) => status === 'unreachable' || status === 'not_mcp');
  expect(dead.length).toBeGreaterThan(10);
  for (const report of dead) expectUnderEveryZeroPoint(report);
});

it('a healthy server, probed for real, loses nothing to loopback or to its bare URL', async () => {
  const report = judge(await observeTarget((await mockServer()).url));
  const categories = Object.fromEntries(report.categories.map(({ id, score }) => [id, score]));
  expect(report).toMatchObject({ status: 'live', coverage: 1 });
  expect(categories).toMatchObject({ protocol: 100, provenance: 100, auth: null, stability: null });
});
