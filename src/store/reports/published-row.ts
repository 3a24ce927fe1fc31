import DataLoader from 'dataloader';
import { sql } from 'kysely';
import { storable } from '../bulk.js';
import type { unpackReport } from '../packing/report.js';
import type { Store } from '../store.js';
import type { PublishedState } from './staleness.js';

const NAMES_A_QUERY = 16;

export type PublishedRow = PublishedState & Parameters<typeof unpackReport>[0];

const loaders = new WeakMap<Store, DataLoader<string, PublishedRow | undefined>>();

/**
 * What is stored of a server's published report. A round trip to the database costs more than the row, so the
 * names that are asked for in one turn of the event loop share a query. Nothing is kept between queries.
 */
export function publishedRow(store: Store, name: string): Promise<PublishedRow | undefined> {
  let loader = loaders.get(store);
  if (!loader) {
    const options = { cache: false, maxBatchSize: NAMES_A_QUERY, batchScheduleFn: setImmediate };
    loader = new DataLoader((names) => readRows(store, names), options);
    loaders.set(store, loader);
  }
  return loader.load(storable(name));
}

async function readRows(store: Store, names: readonly string[]): Promise<(PublishedRow | undefined)[]> {
  const { rows } = await sql<PublishedRow & { name: string }>`select *
    from unnest(${names}::text[]) as name, published_report(name)`.execute(store.db);
  return names.map((name) => rows.find((row) => row.name === name));
}
