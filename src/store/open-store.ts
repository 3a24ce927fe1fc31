import type { Store, StoreOptions } from './store.js';

export const DEFAULT_DATA_DIR = '.assay';

/** Opens PostgreSQL or the embedded store, and brings its schema up to date. */
export async function openStore(options: StoreOptions = {}): Promise<Store> {
  const { databaseUrl, dataDir = DEFAULT_DATA_DIR, access = 'write' } = options;
  const store = databaseUrl
    ? await (await import('./postgres/open-postgres.js')).openPostgres(databaseUrl, access)
    : await (await import('./embedded/open-embedded.js')).openEmbedded(dataDir, access);
  if (access === 'read') return store;
  try {
    // A process that was stopped may have published servers that it did not index.
    await (await import('./search/update-index.js')).updateSearchIndex(store.db);
  } catch (error) {
    await store.close();
    throw error;
  }
  return store;
}
