import fc from 'fast-check';
import { expect, it } from 'vitest';
import { listingSchema } from '../../../scoring/observation/listing.js';
import { readRow } from '../../../src/catalog/read-row.js';
import { OFFICIAL_META, registryRow } from '../../support/mock-registry.js';

const listingOf = (fields) => readRow(registryRow('com.example/a', fields)).entry.listing;

it('respells an unwrapped snake_case row, but not the keys that a publisher chose', () => {
  const { entry, isLatest } = readRow({
    name: 'com.example/old',
    version: '1.0.0',
    status: 'deprecated',
    website_url: 'https://example.com',
    remotes: [
      {
        type: 'sse',
        url: 'https://{is_secret}.example.com',
        variables: { is_secret: { is_required: true } },
      },
    ],
    packages: [
      { registry_type: 'npm', identifier: 'old', environment_variables: [{ name: 'KEY', is_secret: true }] },
    ],
    _meta: {
      'com.example/own': { is_secret: 1 },
      [OFFICIAL_META]: { is_latest: true, updated_at: '2025-09-09T00:00:00Z' },
    },
  });
  expect(isLatest).toBe(true);
  expect(entry.listing).toMatchObject({
    status: 'deprecated',
    updatedAt: '2025-09-09T00:00:00Z',
    warnings: [],
  });
  expect(entry.serverJson).toEqual({
    name: 'com.example/old',
    version: '1.0.0',
    websiteUrl: 'https://example.com',
    remotes: [
      { type: 'sse', url: 'https://{is_secret}.example.com', variables: { is_secret: { isRequired: true } } },
    ],
    packages: [
      {
        registryType: 'npm',
        identifier: 'old',
        transport: { type: 'stdio' },
        environmentVariables: [{ name: 'KEY', isSecret: true }],
      },
    ],
    _meta: { 'com.example/own': { is_secret: 1 } },
  });
});

it('reads the earliest drafts', () => {
  const { entry, isLatest } = readRow({
    name: 'com.example/draft',
    version_detail: { version: '0.3.0', release_date: '2025-05-01T00:00:00Z', is_latest: false },
    remotes: [{ transport_type: 'sse', url: 'https://example.com/sse' }],
    packages: [{ registry_name: 'pypi', name: 'draft', version: '0.3.0' }],
  });
  expect(isLatest).toBe(false);
  expect(entry.listing).toMatchObject({
    version: '0.3.0',
    publishedAt: '2025-05-01T00:00:00Z',
    remotes: [{ type: 'sse' }],
    packages: [{ registryType: 'pypi', identifier: 'draft', transport: 'stdio' }],
  });
});

it("takes a row's state from the registry, whatever its publisher wrote", () => {
  const forged = { _meta: { [OFFICIAL_META]: { status: 'active', isLatest: true } } };
  const { entry, isLatest } = readRow(
    registryRow('com.example/a', { ...forged, status: 'deleted', isLatest: false }),
  );
  expect([entry.listing.status, isLatest]).toEqual(['deleted', false]);
  expect(entry.serverJson._meta).toEqual({});
});

it.each([undefined, 7, '', ' ', 'a\0b', 'a\nb', 'a\u009Bb', 'a\uD800', 'a'.repeat(256)])(
  'refuses the name %j',
  (name) => {
    expect(readRow(registryRow(name))).toEqual({ problem: expect.stringContaining('name') });
  },
);

it('turns bad parts into warnings and keeps the rest', () => {
  const good = { type: 'websocket', url: 'https://example.com/mcp' };
  const listing = listingOf({
    title: 5,
    status: 'retired',
    remotes: [null, {}, { url: 'javascript:alert(1)' }, { url: 'example.com/mcp' }, good],
    packages: 'none',
  });
  expect(listing).toMatchObject({ status: 'active', remotes: [good], packages: [] });
  expect(listing.warnings.map(({ code }) => code)).toEqual([
    'invalid_field',
    'unknown_status',
    ...Array(4).fill('invalid_remote'),
    'invalid_package',
  ]);
});

it('reads 32 remotes at most, and says so', () => {
  const listing = listingOf({
    remotes: Array.from({ length: 40 }, (_, n) => ({ url: `https://example.com/${n}` })),
  });
  expect(listing.remotes).toHaveLength(32);
  expect(listing.warnings).toMatchObject([{ code: 'too_many_remotes' }]);
});

it('makes a valid listing of any row with a name, and the same one again from its server.json', () => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const partly = (keys) => fc.record(Object.fromEntries(keys.map((key) => [key, any])), { requiredKeys: [] });
  const remote = partly(['type', 'transport_type', 'headers', 'variables']).map((fields) => ({
    ...fields,
    url: 'https://example.com',
  }));
  const listed = partly(['name', 'identifier', 'transport', 'registry_type', 'environment_variables']);
  const lists = fc.record({
    remotes: fc.oneof(any, fc.array(remote)),
    packages: fc.oneof(any, fc.array(listed)),
  });
  const fields = partly(['title', 'version', 'repository', 'website_url', '_meta']);
  fc.assert(
    fc.property(fields, lists, (some, more) => {
      const { listing, serverJson } = readRow({ server: { name: 'a/b', ...some, ...more } }).entry;
      expect(listingSchema.parse(listing)).toEqual(listing);
      expect(readRow({ server: serverJson }).entry.listing).toEqual(listing);
    }),
  );
});

it("keeps a package's arguments, defaults, formats and hash", () => {
  const port = { type: 'named', name: '--port', default: 3000, format: 'number', choices: ['3000', 8080] };
  const folder = {
    type: 'positional',
    value_hint: 'folder',
    value: '{root}/data',
    variables: { root: { format: 'filepath', is_required: true } },
  };
  const { packages } = listingOf({
    packages: [
      {
        registryType: 'mcpb',
        identifier: 'https://example.com/a.mcpb',
        fileSha256: 'ab12',
        registryBaseUrl: 'https://example.com',
        transport: { type: 'sse', url: 'http://localhost:{port}/sse' },
        runtimeArguments: [{ type: 'positional', value: 'run' }, 'not an object'],
        packageArguments: [port, folder],
        environmentVariables: [{ name: 'MODE', default: 'quiet', placeholder: 'quiet or loud' }],
      },
    ],
  });
  expect(listingSchema.shape.packages.parse(packages)).toMatchObject([
    {
      fileSha256: 'ab12',
      registryBaseUrl: 'https://example.com',
      transportUrl: 'http://localhost:{port}/sse',
      runtimeArguments: [{ type: 'positional', name: '', value: 'run' }],
      packageArguments: [
        { type: 'named', name: '--port', default: '3000', format: 'number', choices: ['3000', '8080'] },
        {
          type: 'positional',
          name: 'folder',
          value: '{root}/data',
          variables: [{ name: 'root', format: 'filepath', isRequired: true }],
        },
      ],
      environmentVariables: [{ name: 'MODE', default: 'quiet', placeholder: 'quiet or loud' }],
    },
  ]);
});
