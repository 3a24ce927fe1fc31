import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { InputError, messageOf } from '../../common/errors.js';
import { StoreError } from '../errors.js';
import { migrate, noStoreError, schemaVersionOf } from '../migrate.js';
import type { Tables } from '../schema.js';
import type { Access, Store } from '../store.js';
import { withWriterLock } from './writer-lock.js';

const CONNECT_TIMEOUT_MS = 10_000;

export async function openPostgres(url: string, access: Access): Promise<Store> {
  const location = describeDatabase(url);
  const config = { connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS, keepAlive: true };
  const pool = new pg.Pool(config);
  // A dropped connection fails its next query; as an unheard event it would end the process.
  const ignore = () => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });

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
    db,
    exclusively: (work) => withWriterLock(config, location, work),
    close: () => db.destroy(),
  };
}

function describeDatabase(url: string): string {
  // Matched rather than parsed: libpq's `user@/db?host=/socket` form is no WHATWG URL.
  const [, address] = /^postgres(?:ql)?:\/\/(?:.*@)?([^?]*)/is.exec(url) ?? [];
  if (address === undefined) throw new InputError('the database URL must start with postgres://');
  return `postgres://${address}`;
}
