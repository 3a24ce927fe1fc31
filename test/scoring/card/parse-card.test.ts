import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseCard } from '../../../scoring/card/index.js';
import { corpusPath, hasCorpus, readCorpusJson } from '../../support/corpus.js';

it('reads the standard card', () => {
  const card = parseCard({
    $schema: 'https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json',
    name: 'com.example/parks',
    title: 'Parks',
    version: '2.1.0',
    websiteUrl: 'https://example.com',
    repository: { url: 'https://github.com/example/parks' },
    remotes: [{ type: 'streamable-http', url: 'https://mcp.example.com/mcp' }],
  });
  expect(card).toEqual({
    shape: 'standard',
    name: 'com.example/parks',
    title: 'Parks',
    version: '2.1.0',
    homepage: 'https://example.com',
    repository: 'https://github.com/example/parks',
    tools: null,
    clientRequirements: [],
    endpoints: ['https://mcp.example.com/mcp'],
  });
});

it("reads the earlier card, whose own version is the format's", () => {
  const body = {
    version: '1.0',
    serverInfo: { name: 'parks', version: '2.1.0' },
    transport: { type: 'streamable-http', endpoint: '/mcp' },
    requires: { sampling: {}, elicitation: false },
    tools: ['list_parks'],
  };
  expect(parseCard(body)).toMatchObject({
    shape: 'earlier',
    version: '2.1.0',
    endpoints: ['/mcp'],
    clientRequirements: ['sampling'],
    tools: [{ name: 'list_parks' }],
  });
  expect(parseCard({ ...body, serverInfo: { name: 'parks' } }).version).toBeUndefined();
});

it.each([
  [{ tools: 'dynamic' }, null],
  [{ tools: ['dynamic'] }, null],
  [{ capabilities: { tools: { listChanged: true } } }, null],
  [{ tools: [] }, []],
  [{ capabilities: { tools: [{ name: 'a' }] } }, [{ name: 'a' }]],
  [{ tools: { a: { description: 'A.' } } }, [{ name: 'a', description: 'A.' }]],
])('finds the tools of %j', (body, tools) => {
  expect(parseCard(body).tools).toEqual(tools);
});

it('takes neither a home page nor the name of a transport for an endpoint', () => {
  expect(parseCard({ name: 'a', url: 'https://example.com/', transport: ['stdio'] }).endpoints).toEqual([]);
});

it('knows a catalog, and takes any JSON', () => {
  expect(parseCard({ specVersion: '1', entries: [] }).shape).toBe('catalog');
  const keys = fc.constantFrom(
    'tools',
    'serverInfo',
    'transport',
    'remotes',
    'requires',
    'repository',
    'url',
  );
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.dictionary(keys, fc.jsonValue())), (body) => {
      expect(parseCard(body).endpoints.every((url) => typeof url === 'string')).toBe(true);
    }),
    { numRuns: 50 },
  );
});

it.skipIf(!hasCorpus)('reads every real card', () => {
  const files = readdirSync(corpusPath('cards'));
  const cards = files.map((file) => parseCard(readCorpusJson(`cards/${file}`)));
  expect(cards.filter(({ name, version }) => name && version)).toHaveLength(11);
  expect(files.filter((_, index) => !cards[index].tools?.length)).toEqual(['skillssafe-mcp-json.json']);
  expect(cards.filter(({ endpoints }) => endpoints.length === 1)).toHaveLength(5);
});
