import { describe, expect, it } from 'vitest';
import { compareCard, selectCard } from '../../../scoring/card/index.js';
import { cardComparisonSchema } from '../../../scoring/report.js';
import { hasCorpus, readCorpusJson } from '../../support/corpus.js';
import { failed, handshake, healthyEndpoint, ok, URL_OF_SERVER } from '../../support/observations.js';

const CARD_URL = 'https://mcp.example.com/.well-known/mcp/server-card.json';
const [string, number] = [{ type: 'string' }, { type: 'number' }];
const object = (properties, required = []) => ({ type: 'object', properties, required });
const tool = (properties, required = [], extra = {}) => ({
  name: 'find',
  inputSchema: object(properties, required),
  ...extra,
});
const found = (body, location = 'well_known', url = CARD_URL) => ({ url, location, body });
const serving = (tools, cards, { probes = {}, ...extra } = {}) =>
  healthyEndpoint({ tools, probes: { cards: ok(cards), ...probes }, ...extra });
const compare = (inCard, live) =>
  cardComparisonSchema.parse(compareCard(serving(live, [found({ tools: inCard })])));

describe('compareCard', () => {
  it.each([
    ['error', 'required_differs', tool({ a: string }), tool({ a: string }, ['a'])],
    ['error', 'type_differs', tool({ a: string }), tool({ a: number })],
    ['error', 'type_differs', tool({ a: number }), tool({ a: { type: 'integer' } })],
    ['error', 'type_differs', tool({ a: object({ b: string }) }), tool({ a: object({ b: number }) })],
    [
      'error',
      'type_differs',
      tool({ a: { type: 'array', items: string } }),
      tool({ a: { type: 'array', items: number } }),
    ],
    ['error', 'type_differs', tool({ a: { type: ['string', 'null'] } }), tool({ a: string })],
    ['warning', 'type_differs', tool({ a: string }), tool({ a: { type: ['string', 'null'] } })],
    ['warning', 'type_not_stated', tool({ a: {} }), tool({ a: string })],
    ['warning', 'parameter_not_served', tool({ a: string }), tool({})],
    ['warning', 'parameter_not_in_card', tool({}), tool({ a: string })],
    ['warning', 'output_schema_differs', tool({}), tool({}, [], { outputSchema: object({}) })],
  ])('%s: %s (%#)', (status, kind, inCard, live) => {
    expect(compare([inCard], [live])).toMatchObject({
      status,
      differences: [{ tool: 'find', kind, severity: status }],
    });
  });

  it('finds nothing between spellings, wordings or degrees of detail', () => {
    const inCard = object({ a: { type: ['string', 'null'] }, b: { type: 'object' }, c: number }, ['a', 'b']);
    const live = {
      ...object(
        {
          a: { anyOf: [{ type: 'null' }, string] },
          b: { $ref: '#/$defs/B' },
          c: { ...number, enum: [1, 2] },
        },
        ['b', 'a'],
      ),
      $defs: { B: object({ inner: string }, ['inner']) },
    };
    expect(
      compare(
        [{ name: 'find', description: 'Old.', input_schema: inCard }],
        [{ name: 'find', inputSchema: live }],
      ),
    ).toEqual({
      status: 'ok',
      url: CARD_URL,
      compared: 'schemas',
      differences: [],
    });
  });

  it('compares a card of names on names', () => {
    const live = [tool({ a: string }, ['a'], { outputSchema: object({}) })];
    expect(compare(['find'], live)).toMatchObject({ status: 'ok', compared: 'names' });
    expect(compare(['find'], [...live, { name: 'rate' }]).status).toBe('warning');
    expect(compare(['gone'], live).differences).toEqual([
      { tool: 'gone', kind: 'tool_not_served', severity: 'error' },
      { tool: 'find', kind: 'tool_not_in_card', severity: 'warning' },
    ]);
  });

  it('says when one naming convention is the cause', () => {
    const conventions = { card: 'camelCase', live: 'snake_case' };
    expect(compare([tool({ parkId: string })], [tool({ park_id: string })]).namingConvention).toEqual(
      conventions,
    );
    expect(compare(['listParks'], [{ name: 'list_parks' }]).namingConvention).toEqual(conventions);
    expect(compare([tool({ parkId: string })], [tool({ lake_id: string })]).namingConvention).toBeUndefined();
    const mixed = compare(
      [tool({ parkId: string, lake_id: string })],
      [tool({ park_id: string, lakeId: string })],
    );
    expect(mixed.namingConvention).toBeUndefined();
  });

  it.each([
    ['No card was found.', serving([tool({})], [])],
    ['No card was found.', serving([tool({})], [found({ error: 'not found' })])],
    ['The card could not be read.', serving([tool({})], [], { probes: { cards: failed() } })],
    ['The card lists no tools.', serving([tool({})], [found({ tools: [] })])],
    ['The card lists no tools.', serving([tool({})], [found({ tools: 'dynamic' })])],
    [
      'The live tool list was not read.',
      serving([], [found({ tools: ['a'] })], { probes: { tools: failed() } }),
    ],
  ])('is missing: %s', (reason, endpoint) => {
    expect(compareCard(endpoint)).toMatchObject({ status: 'missing', reason, differences: [] });
  });

  it('looks past a standard card to one that lists tools', () => {
    const standard = found({ name: 'a', remotes: [] }, 'endpoint', `${URL_OF_SERVER}/server-card`);
    const endpoint = serving([tool({})], [standard, found({ tools: ['find'] })]);
    expect(selectCard(endpoint).shape).toBe('standard');
    expect(compareCard(endpoint)).toMatchObject({ status: 'ok', url: CARD_URL });
  });

  it('does not depend on the order of tools that share a name', () => {
    const twins = [tool({ a: string }), tool({ a: number })];
    expect(compare([twins[0]], twins)).toEqual(compare([twins[0]], twins.toReversed()));
  });

  it('falls back on names when a schema is too complex to read', () => {
    const knot = tool({ a: { allOf: Array.from({ length: 40 }, () => ({ anyOf: [{}, {}] })) } });
    expect(compare([knot], [tool({ a: string })])).toMatchObject({ status: 'ok', compared: 'names' });
  });

  it.skipIf(!hasCorpus)("finds that pyrimid's card differs on six tools", () => {
    const result = compare(
      readCorpusJson('cards/pyrimid.json').tools,
      readCorpusJson('pyrimid-live-tools.json').tools,
    );
    expect(result).toMatchObject({
      status: 'error',
      namingConvention: { card: 'camelCase', live: 'snake_case' },
    });
    expect(new Set(result.differences.map((difference) => difference.tool)).size).toBe(6);
  });
});

describe("a card that may be another tenant's", () => {
  const naming = (endpoint, tools = ['other']) => ({ transport: { endpoint }, tools });
  const shared = { sharedOrigin: true };
  const redirected = { probes: { handshake: handshake({ redirectedTo: 'https://mcp.example.com/v2' }) } };

  it.each([
    ['it names another endpoint there', found(naming('/other/mcp', ['find'])), {}],
    ['it is in a catalog and names another endpoint there', found(naming('/other/mcp'), 'catalog'), {}],
    ['the origin is shared and no tool is', found({ tools: ['other'] }), shared],
  ])('is set aside when %s', (_name, card, options) => {
    const endpoint = serving([tool({})], [card], options);
    expect(selectCard(endpoint)).toBeNull();
    expect(compareCard(endpoint)).toMatchObject({
      status: 'missing',
      reason: expect.stringContaining('set aside'),
    });
  });

  it.each([
    ['the origin is not shared, though no tool is', found({ tools: ['other'] }), {}],
    ['it shares a tool', found({ tools: ['find', 'other'] }), shared],
    ['it names this endpoint', found(naming('http://mcp.example.com/mcp/')), shared],
    ['it names this endpoint by a template', found(naming('/{tenant}')), {}],
    ['it names where the server redirects to', found(naming('/v2')), redirected],
    ['it names another origin', found(naming('https://elsewhere.example/mcp')), {}],
    ['it lies under the endpoint', found(naming('/other/mcp'), 'endpoint'), shared],
  ])('is kept when %s', (_name, card, options) => {
    expect(compareCard(serving([tool({})], [card], options)).status).toBe('error');
  });
});
