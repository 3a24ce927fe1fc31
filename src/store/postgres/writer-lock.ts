import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { StoreBusyError, withRetries } from '../errors.js';

const TRY_LOCK =
  "select pg_try_advisory_lock(hashtext('mcp-assay writer'), hashtext(current_schema)) as taken";
const RETAKE_INTERVAL_MS = 250;

/**
 * Holds an advisory lock on a connection of its own, so that a killed process frees it at once. A restart
 * of the database drops the lock too, and it is taken again; the tables' keys keep that gap harmless.
 */
export async function withWriterLock<Result>(
  config: pg.ClientConfig,
  location: string,
  work: () => Promise<Result>,
): Promise<Result> {
  let holder = await withRetries(() => tryLock(config));
  if (!holder) throw new StoreBusyError(location);
  let wanted = true;

  const retake = async () => {
    holder = undefined;
    while (wanted && !holder) {
      await sleep(RETAKE_INTERVAL_MS);
      holder = await tryLock(config).catch(() => undefined);
    }
    if (wanted) holder?.once('end', retake);
    else await holder?.end();
  };
  holder.once('end', retake);

  try {
    return await work();
  } finally {
    wanted = false;
    await holder?.off('end', retake).end();
  }
}

async function tryLock(config: pg.ClientConfig): Promise<pg.Client | undefined> {
  const client = new pg.Client(config).on('error', () => undefined);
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
