import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { splitByBytes } from '../../../src/store/blobs.js';
import { firstThatFit, PAGE_BYTES } from '../../../src/store/bulk.js';
import { exportStore } from '../../../src/store/transfer/export-store.js';
import { collect } from '../../support/pipeline.js';
import { useStore } from '../../support/stores.js';

describe('pages of a bounded size', () => {
  const held = useStore();
  const addBlob = (digest, share) =>
    sql`insert into blobs values (${digest}, repeat('x', ${Math.ceil(share * PAGE_BYTES)}))`.execute(
      held.store.db,
    );

  it.each([
    [[0.5, 0.5, 0.1], 2],
    [[3, 0.1], 1],
    [[0.1, 3, 0.1], 1],
  ])('takes of rows of %j pages the first %i', async (shares, count) => {
    const page = sql`(select * from unnest(${shares.map((share) => share * PAGE_BYTES)}::float8[])
      with ordinality as sizes (bytes, id))`;
    expect((await firstThatFit(page, sql`id`).execute(held.store.db)).rows).toHaveLength(count);
  });

  it("counts an item's own bytes and its blobs", async () => {
    await addBlob('a', 0.4);
    const items = [
      { digests: ['a', 'a'] },
      { digests: [], bytes: PAGE_BYTES / 2 },
      { digests: ['a'] },
      { digests: [], bytes: 2 * PAGE_BYTES },
      { digests: [] },
    ];
    const parts = await splitByBytes(held.store.db, items, (item) => item);
    expect(parts).toEqual([items.slice(0, 2), [items[2]], [items[3]], [items[4]]]);
  });

  it('exports large rows apart, and all of them', async () => {
    for (const [digest, share] of Object.entries({ a: 0.6, b: 0.6, c: 0.01 })) await addBlob(digest, share);
    const pieces = (await collect(exportStore(held.store))).slice(1, -1);
    const digestsIn = (piece) =>
      piece
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).row.digest);
    expect(pieces.map(digestsIn)).toEqual([['a'], ['b', 'c']]);
  });
});
