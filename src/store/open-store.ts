import type { Store, StoreOptions } from './store.js';

export const DEFAULT_DATA_DIR = '.assay';

/** Opens PostgreSQL or the embedded store, and brings its schema up to date. */
export async function openStore(options: StoreOptions = {}): Promise<Store> {
  const { databaseUrl, dataDir = DEFAULT_DATA_DIR, access = 'write' } = options;
  if (databaseUrl) {
    const { openPostgres } = await import('./postgres/open-postgres.js');
    return openPostgres(databaseUrl, access);
  }
  const { openEmbedded } = await import('./embedded/open-embedded.js');
  return openEmbedded(dataDir, access);
}
