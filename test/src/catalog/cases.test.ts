import { describe, expect, it } from 'vitest';
import { listingSchema } from '../../../scoring/observation/listing.js';
import { corpusPath, hasCorpus, readCorpusLines } from '../../support/corpus.js';
import { readCases } from '../../support/files.js';
import { OFFICIAL_META } from '../../support/mock-registry.js';
import { registryWith, sync, syncFile } from './sync.js';

const CHECKS = {
  'com.example/atlas': (listing) => {
    expect(listing.version).toBe('1.10.0');
    expect(listing.remotes.map(({ url }) => url)).toEqual(['https://atlas.example.com/mcp']);
  },
  'com.example/ferry': (listing) => {
    expect(listing).not.toHaveProperty('repository');
    expect(listing.warnings).toMatchObject([{ code: 'empty_repository' }]);
  },
  'com.example/desk': (listing) => {
    expect(listing.remotes).toMatchObject([
      { url: 'https://{workspace}.example.com/mcp', variables: [{ name: 'workspace', isRequired: true }] },
    ]);
  },
  'com.example/brochure': (listing) => {
    expect(listing).toMatchObject({ websiteUrl: 'https://www.example.com/', remotes: [], packages: [] });
  },
  'com.example/twin': (listing) => {
    expect(listing.packages.map(({ transport }) => transport)).toEqual(['stdio', 'streamable-http']);
    expect(listing.remotes.map(({ type }) => type)).toEqual(['streamable-http', 'sse']);
    expect(listing.warnings).toMatchObject([{ code: 'duplicate_remote' }]);
  },
};

it.each(readCases('registry'))('$right', async ({ entry }) => {
  const rows = entry.servers ?? [entry];
  const registry = await registryWith({ rows, pageSize: 1, ignores: ['version'] });
  for (const { listings, problems } of [await syncFile(entry), await sync(registry.url)]) {
    expect(problems).toEqual([]);
    expect(listings).toHaveLength(1);
    CHECKS[rows[0].server.name](listings[0]);
  }
});

describe.skipIf(!hasCorpus)('the real registry', () => {
  it('gives the flagged row of each of 1,108 servers, with nothing of it lost', async () => {
    const { entries, problems } = await sync(corpusPath('registry.jsonl'));
    const latest = readCorpusLines('registry.jsonl').filter((row) => row._meta[OFFICIAL_META].isLatest);
    expect(problems).toEqual([]);
    expect(entries).toHaveLength(1108);
    expect(entries.map(({ serverJson }) => serverJson)).toEqual(latest.map(({ server }) => server));
    const codes = entries.flatMap(({ listing }) =>
      listingSchema.parse(listing).warnings.map(({ code }) => code),
    );
    expect(codes.filter((code) => code.startsWith('invalid_'))).toEqual([]);
  });
});
