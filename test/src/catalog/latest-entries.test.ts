import fc from 'fast-check';
import { expect, it } from 'vitest';
import { latestEntries } from '../../../src/catalog/latest-entries.js';
import { registryRow } from '../../support/mock-registry.js';

const row = (version, isLatest, more = {}) => registryRow('com.example/a', { version, isLatest, ...more });
const LATER = '2026-06-01T00:00:00Z';

/** Each row on a page of its own, so that nothing is settled within a page. */
async function yielded(rows) {
  const pages = rows.map((value) => ({ rows: [{ where: 'here', value }], changesOnly: false }));
  const listings = [];
  for await (const page of latestEntries(pages, undefined))
    listings.push(...page.map(({ listing }) => listing));
  return listings;
}

it.each([
  ['the flag over a higher version', [row('1.0.0', true), row('2.0.0-rc.1', false), row('3.0.0', null)]],
  ['the higher version of two flagged', [row('1.10.0', true), row('1.9.0', true)]],
  ['the highest version when all deny', [row('1.10.0', false), row('1.9.0', false), row('zeta', false)]],
  ['a row that is silent over one that denies', [row('1.0.0', null), row('2.0.0', false)]],
  [
    'the later date without semantic versions',
    [row('alpha', null, { publishedAt: LATER }), row('beta', null)],
  ],
  [
    'a standing version over a deleted one',
    [row('1.0.0', false), row('2.0.0', false, { status: 'deleted' })],
  ],
  ['a deleted row that is flagged', [row('2.0.0', true, { status: 'deleted' }), row('1.0.0', false)]],
  [
    'the later state of one version',
    [row('1.0.0', true, { status: 'deleted', updatedAt: LATER }), row('1.0.0', true)],
  ],
])('chooses %s, in any order', async (_rule, rows) => {
  const [expected] = await yielded([rows[0]]);
  expect(expected.version).toBe(rows[0].server.version);
  const orders = fc.shuffledSubarray(rows, { minLength: rows.length });
  const property = fc.asyncProperty(orders, async (order) => {
    expect((await yielded(order)).at(-1)).toEqual(expected);
  });
  await fc.assert(property, { numRuns: 15 });
});

it('never yields a superseded row on the way to the latest', async () => {
  const listings = await yielded([row('1.0.0', false), row('2.0.0', false), row('3.0.0', true)]);
  expect(listings).toMatchObject([{ version: '3.0.0' }]);
});

it('lets no old version stand in for a latest row that is unreadable', async () => {
  const oversized = row('2.0.0', true, { description: 'x'.repeat(1_100_000) });
  expect(await yielded([row('1.0.0', false), oversized, row('1.5.0', false)])).toEqual([]);
});
