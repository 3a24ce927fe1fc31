import { expect, it } from 'vitest';
import { compareProvenance } from '../../../scoring/card/index.js';
import { handshake, healthyEndpoint, listing, ok, URL_OF_SERVER } from '../../support/observations.js';

const bare = (fields) => listing({ title: undefined, version: undefined, repository: undefined, ...fields });
const saying = (serverInfo, body = undefined, location = 'endpoint') =>
  healthyEndpoint({
    probes: {
      handshake: handshake({ serverInfo }),
      cards: ok(body ? [{ url: URL_OF_SERVER, location, body }] : []),
    },
  });

function compareField(field, listed, inCard) {
  const key = field === 'homepage' ? 'websiteUrl' : field;
  const stated = bare({ [key]: field === 'repository' ? { url: listed } : listed });
  return compareProvenance(stated, saying(null, { name: 'parks', [field]: inCard }));
}

it.each([
  ['version', 'v1.0', '1.0'],
  ['version', '1.0.0+build7', '1.0'],
  ['title', 'Parks MCP Server', 'parks'],
  ['homepage', 'https://www.example.com/', 'http://Example.com'],
  ['homepage', 'https://example.com/docs/mcp?from=registry', 'https://example.com'],
  ['repository', 'https://github.com/Example/parks', 'git+https://github.com/example/parks.git/'],
  ['repository', 'https://github.com/example/parks/tree/main/server', 'git@github.com:example/parks.git'],
  ['repository', 'https://github.com/example/parks', 'example/parks'],
])('agrees on the %s %s and %s', (field, listed, inCard) => {
  expect(compareField(field, listed, inCard)).toEqual({
    status: 'ok',
    comparedFields: [field],
    disagreements: [],
  });
});

it.each([
  ['version', '1.10', '1.1'],
  ['version', '1.0.0-beta', '1.0.0'],
  ['title', '公园', '湖泊'],
  ['homepage', 'https://example.com', 'https://example.com.test'],
  ['homepage', 'https://example.com/parks', 'https://example.com/lakes'],
  ['repository', 'https://github.com/example/parks', 'https://github.com/example/parks-fork'],
])('disagrees on the %s %s and %s', (field, listed, inCard) => {
  expect(compareField(field, listed, inCard)).toEqual({
    status: 'warning',
    comparedFields: [field],
    disagreements: [{ field, listing: listed, card: inCard }],
  });
});

it('shows all three sources when one is out of step', () => {
  const endpoint = saying({ name: 'parks', version: '2.0.0' }, { serverInfo: { version: '1.0.0' } });
  expect(compareProvenance(listing(), endpoint).disagreements).toEqual([
    { field: 'version', listing: '1.0.0', card: '1.0.0', handshake: '2.0.0' },
  ]);
});

it.each([
  ['one source', listing(), null],
  ['no source', null, null],
  [
    'a name against a title',
    bare({ title: 'Lakes' }),
    saying({ name: 'parks' }, { serverInfo: { name: 'parks' } }),
  ],
  [
    "the card format's version",
    bare({ version: '3.0.0' }),
    saying(null, { version: '1.0', serverInfo: { name: 'a' } }),
  ],
  [
    "another tenant's card",
    listing(),
    saying(null, { name: 'a', version: '9', endpoint: '/other' }, 'well_known'),
  ],
])('is missing with %s', (_name, listed, endpoint) => {
  expect(compareProvenance(listed, endpoint)).toEqual({
    status: 'missing',
    comparedFields: [],
    disagreements: [],
  });
});
