import { expect, test } from 'vitest';
import { toolDigest } from '../../../scoring/digest.js';
import { judge } from '../../../scoring/index.js';
import { reportSchema } from '../../../scoring/report.js';
import {
  deadObservation,
  execTool,
  failed,
  gatedObservation,
  healthyObservation,
  ok,
  poisonedTool,
  readTool,
  URL_OF_SERVER,
} from '../../support/observations.js';

const CARD_URL = 'https://mcp.example.com/.well-known/mcp/server-card.json';
const cardsOf = (tools: unknown, extra = {}) =>
  ok([{ url: CARD_URL, location: 'well_known', body: { serverInfo: { name: 'parks' }, tools, ...extra } }]);
const gatedWith = (cards, options = {}) => gatedObservation({ probes: { cards }, ...options });

test("a gated server's card is classified with quotes, and moves nothing else in the report", () => {
  const { declared, ...rest } = judge(gatedWith(cardsOf([readTool(), execTool(), poisonedTool()])));
  expect(reportSchema.shape.declared.parse(declared)).toMatchObject({
    url: CARD_URL,
    capabilities: expect.arrayContaining(['exec']),
    risk: 'high',
    tools: [{ risk: 'low' }, { name: 'run_command' }, { poisoned: true }],
  });
  expect(declared?.tools[1]?.evidence).toContainEqual(expect.objectContaining({ label: 'exec' }));
  expect(rest).toMatchObject({ risk: 'unknown', capabilities: null, tools: null });
  const withoutTools = judge(gatedWith(cardsOf('dynamic')));
  expect({ ...rest, card: withoutTools.card }).toEqual(withoutTools);
});

test('a card stands in for a tool list that failed', () => {
  const report = judge(healthyObservation({ probes: { tools: failed(), cards: cardsOf(['list_parks']) } }));
  expect(report.declared?.tools).toMatchObject([{ name: 'list_parks' }]);
});

test.each([
  ['its tools were seen', healthyObservation({ probes: { cards: cardsOf([execTool()]) } })],
  ['it is dead', deadObservation({ probes: { cards: cardsOf([execTool()]) } })],
  ['the card lists no named tool', gatedWith(cardsOf([null, 7, {}]))],
  ['other listings share the origin', gatedWith(cardsOf([execTool()]), { sharedOrigin: true })],
  ['the card names a neighbour', gatedWith(cardsOf([execTool()], { transport: { endpoint: '/other/mcp' } }))],
])('nothing is declared when %s', (_, observation) => {
  expect(judge(observation)).not.toHaveProperty('declared');
});

test('on a shared origin, a card that names this endpoint is its own', () => {
  const cards = cardsOf([execTool()], { transport: { endpoint: URL_OF_SERVER } });
  expect(judge(gatedWith(cards, { sharedOrigin: true })).declared?.risk).toBe('high');
});

test('an override corrects a declared label, and is kept for replay', () => {
  const override = {
    ...{ server: '*', toolDigest: toolDigest(execTool()), reason: 'It runs nothing.' },
    ...({ label: 'exec', value: false } as const),
  };
  const report = judge(gatedWith(cardsOf([execTool()])), { overrides: [override] });
  expect(report.declared?.capabilities).not.toContain('exec');
  expect(report.overrides).toEqual([{ ...override, tool: 'run_command' }]);
});
