import { Kysely, PostgresDialect } from 'kysely';
import { InputError, messageOf } from '../../common/errors.js';
import { StoreError } from '../errors.js';
import { migrate, noStoreError, schemaVersionOf } from '../migrate.js';
import type { Tables } from '../schema.js';
import type { Access, Store } from '../store.js';
import { createPool } from './connections.js';
import { withWriterLock } from './writer-lock.js';

export async function openPostgres(url: string, access: Access): Promise<Store> {
  const location = describeDatabase(url);
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool: createPool(url) }) });

  try {
    if (access !== 'write' && (await schemaVersionOf(db, location)) === 0) throw noStoreError(location);
    await migrate(db, location);
  } catch (error) {
    await db.destroy();
    if (error instanceof InputError) throw error;
    throw new StoreError(`cannot use the database ${location}: ${messageOf(error)}`, { cause: error });
  }
  return {
    kind: 'postgres',
    location,
    databaseUrl: url,
    db,
    exclusively: (work) => withWriterLock(url, location, work),
    close: () => db.destroy(),
  };
}

function describeDatabase(url: string): string {
  // Matched rather than parsed: libpq's `user@/db?host=/socket` form is no WHATWG URL.
  const [, address] = /^postgres(?:ql)?:\/\/(?:.*@)?([^?]*)/is.exec(url) ?? [];
  if (address === undefined) throw new InputError('the database URL must start with postgres://');
  return `postgres://${address}`;
}
