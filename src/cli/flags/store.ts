import type { Command } from 'commander';
import { messageOf } from '../../common/errors.js';
import { isDatabaseError, StoreError } from '../../store/errors.js';
import { DEFAULT_DATA_DIR, openStore } from '../../store/open-store.js';
import type { Store, StoreOptions } from '../../store/store.js';
import type { Context } from '../context.js';

/** What `addStoreOptions` adds to a command's options. */
export type StoreFlags = Pick<StoreOptions, 'dataDir' | 'databaseUrl'>;

export function addStoreOptions(command: Command): Command {
  return command
    .option('--data-dir <folder>', `the embedded store's folder (default: ${DEFAULT_DATA_DIR})`)
    .option('--database-url <url>', 'use PostgreSQL (default: DATABASE_URL, unless --data-dir is given)');
}

/** Whether the flags select PostgreSQL. It opens nothing, so no folder is made. */
export function namesPostgres({ dataDir, databaseUrl }: StoreFlags, context: Context): boolean {
  return Boolean(databaseUrl ?? (dataDir === undefined && context.io.env.DATABASE_URL));
}

/** Opens the store that the flags name for the length of `use`. */
export async function withStore<Result>(
  { dataDir, databaseUrl }: StoreFlags,
  access: StoreOptions['access'],
  context: Context,
  use: (store: Store) => Promise<Result>,
): Promise<Result> {
  if (dataDir !== undefined && databaseUrl !== undefined) {
    throw new StoreError('give --data-dir or --database-url, not both');
  }
  if (dataDir === '' || databaseUrl === '') throw new StoreError('--data-dir or --database-url is empty');
  const url = dataDir === undefined ? (databaseUrl ?? context.io.env.DATABASE_URL) : undefined;
  const store = await openStore({ dataDir, databaseUrl: url, access });
  try {
    return await use(store);
  } catch (error) {
    if (!isDatabaseError(error)) throw error;
    throw new StoreError(`the database in ${store.location} failed: ${messageOf(error)}`, { cause: error });
  } finally {
    await store.close();
  }
}
