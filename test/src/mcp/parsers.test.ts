import fc from 'fast-check';
import { expect, it } from 'vitest';
import { probeFailureSchema } from '../../../scoring/observation/probe-result.js';
import { checkReply } from '../../../src/mcp/check-reply.js';
import {
  demandsCredentials,
  EventDecoder,
  paramHeaders,
  parseWwwAuthenticate,
  readReply,
  routingHeaders,
  withModernMeta,
} from '../../../src/mcp/index.js';
import { outcomeOf } from '../../../src/mcp/outcome.js';
import { TrafficRecord } from '../../../src/mcp/traffic-record.js';

const unchanged = (text) => text;

it.each([
  ['Bearer', [{ scheme: 'bearer', parameters: {} }]],
  [
    'Bearer Realm = "a, \\"b\\"",error=invalid_token',
    [{ scheme: 'bearer', parameters: { realm: 'a, "b"', error: 'invalid_token' } }],
  ],
  [
    'Bearer resource_metadata=https://a.test/m?x=1 scope="a"',
    [{ scheme: 'bearer', parameters: { resource_metadata: 'https://a.test/m?x=1', scope: 'a' } }],
  ],
  [
    'Negotiate YWJj==, Bearer realm=""',
    [
      { scheme: 'negotiate', parameters: {} },
      { scheme: 'bearer', parameters: { realm: '' } },
    ],
  ],
  ['', []],
])('parses the challenge %s', (header, challenges) =>
  expect(parseWwwAuthenticate(header)).toEqual(challenges),
);

it('reads back any quoted parameters', () => {
  const parameters = fc.dictionary(fc.stringMatching(/^[a-z_]{1,9}$/), fc.string(), {
    noNullPrototype: true,
  });
  fc.assert(
    fc.property(parameters, (expected) => {
      const pairs = Object.entries(expected).map(
        ([name, value]) => `${name}="${value.replace(/["\\]/g, '\\$&')}"`,
      );
      expect(parseWwwAuthenticate(`Bearer ${pairs.join(', ')}`)).toEqual([
        { scheme: 'bearer', parameters: expected },
      ]);
    }),
  );
});

it('decodes the same events however a stream is cut and its lines end', () => {
  const lines = fc.array(fc.stringMatching(/^[a-z{}:☀]{1,8}$/), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(
      fc.array(lines),
      fc.constantFrom('\n', '\r', '\r\n'),
      fc.integer({ min: 1, max: 9 }),
      (events, end, size) => {
        const stream = events
          .map((data) => `: note${end}${data.map((line) => `data: ${line}${end}`).join('')}${end}`)
          .join('');
        const decoder = new EventDecoder();
        const pieces = stream.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
        expect(pieces.flatMap((piece) => decoder.feed(piece)).map(({ data }) => data)).toEqual(
          events.map((data) => data.join('\n')),
        );
      },
    ),
  );
});

it('puts any name and argument in a header that gives it back', () => {
  const schema = { properties: { where: { properties: { town: { 'x-mcp-header': 'Town' } } } } };
  const decode = (value) =>
    value.replace(/^=\?base64\?(.*)\?=$/, (_all, data) => Buffer.from(data, 'base64').toString());
  fc.assert(
    fc.property(
      fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.constant('=?base64?YQ==?=')),
      (text) => {
        const values = [
          routingHeaders({ method: 'tools/call', params: { name: text } })['mcp-name'],
          paramHeaders(schema, { where: { town: text } })['mcp-param-town'],
        ];
        for (const value of values) expect([/^[ -~]+$/.test(value), decode(value)]).toEqual([true, text]);
      },
    ),
  );
});

it('makes a storable failure or a result of any answer', () => {
  const value = fc.jsonValue({ maxDepth: 2 });
  const error = fc.oneof(
    value,
    fc.record({ code: fc.oneof(fc.constantFrom(-32021, -32042), value), message: value, data: value }),
  );
  const reply = fc.option(fc.record({ id: value, result: value, error }, { requiredKeys: [] }), {
    nil: undefined,
  });
  const head = fc.record({
    status: fc.integer({ min: 200, max: 999 }),
    headers: fc.record({ 'www-authenticate': fc.string() }, { requiredKeys: [] }),
  });
  fc.assert(
    fc.property(fc.record({ reply, head, text: fc.oneof(fc.string(), fc.json()) }), (exchange) => {
      const outcome = outcomeOf({ ...exchange, elapsedMs: 1 }, 'tools/list', unchanged);
      const record = new TrafficRecord(unchanged);
      record.addAsks(outcome);
      checkReply({ id: 1, method: 'tools/list', params: withModernMeta() }, exchange, (code, detail) =>
        record.addDeviation(code, '', detail),
      );
      const found = readReply(outcome).failure;
      if (found) expect(probeFailureSchema.parse(found).fault).toBe('theirs');
      else expect(outcome.result).toBe(exchange.reply.result);
    }),
    { numRuns: 300 },
  );
});

it('tells a demand for credentials from other talk of tokens', () => {
  const demands = [
    'Unauthorized',
    'invalid_token',
    'Missing Authorization header',
    'apiKey is required',
    'No valid bearer token',
    'AUTH_REQUIRED',
    'Please log in',
  ];
  const others = [
    'Unexpected token < is invalid',
    'Invalid token address',
    'Invalid page token',
    'Missing session ID',
    'No such author',
    'Method not found',
  ];
  expect([...demands, ...others].filter(demandsCredentials)).toEqual(demands);
});
