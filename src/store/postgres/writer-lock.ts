import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { StoreBusyError, withRetries } from '../errors.js';
import { createClient } from './connections.js';

const TRY_LOCK =
  "select pg_try_advisory_lock(hashtext('mcp-assay writer'), hashtext(current_schema)) as taken";
const RETAKE_INTERVAL_MS = 250;

/**
 * Holds an advisory lock on a connection of its own, so that a killed process frees it at once. A restart
 * of the database drops the lock too, and it is taken again; the tables' keys keep that gap harmless.
 */
export async function withWriterLock<Result>(
  url: string,
  location: string,
  work: () => Promise<Result>,
): Promise<Result> {
  let connection = await withRetries(() => tryLock(url));
  if (!connection) throw new StoreBusyError(location);
  let wanted = true;

  const retake = async () => {
    connection = undefined;
    while (wanted && !connection) {
      await sleep(RETAKE_INTERVAL_MS);
      connection = await tryLock(url).catch(() => undefined);
    }
    if (wanted) connection?.once('end', retake);
    else await connection?.end();
  };
  connection.once('end', retake);

  try {
    return await work();
  } finally {
    wanted = false;
    await connection?.off('end', retake).end();
  }
}

async function tryLock(url: string): Promise<pg.Client | undefined> {
  const client = createClient(url);
  let taken = false;
  try {
    await client.connect();
    const { rows } = await client.query<{ taken: boolean }>(TRY_LOCK);
    taken = rows[0]?.taken === true;
  } finally {
    if (!taken) await client.end();
  }
  return taken ? client : undefined;
}
