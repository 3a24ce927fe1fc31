import { sql } from 'kysely';
import type { Store } from '../store.js';

const HOUR_MS = 60 * 60 * 1000;

/**
 * Remembers what `compute` gives for a store until a run ends or a correction is published, by any process.
 * It is also computed anew each hour, because stale scores expire by the clock.
 */
export function perPublication<Value>(compute: (store: Store, now: Date) => Promise<Value>) {
  const kept = new WeakMap<Store, { stamp: string; value: Promise<Value> }>();
  return async (store: Store, now = new Date()): Promise<Value> => {
    const stamp = `${await publicationStamp(store)} ${Math.floor(now.getTime() / HOUR_MS)}`;
    const known = kept.get(store);
    if (known?.stamp === stamp) return known.value;
    const value = compute(store, now);
    kept.set(store, { stamp, value });
    value.catch(() => kept.delete(store));
    return value;
  };
}

async function publicationStamp(store: Store): Promise<string | undefined> {
  const { rows } = await sql<{ stamp: string }>`select concat_ws(' ',
    count(finished_at), max(finished_at), (select max(id) from corrections)) as stamp from runs`.execute(
    store.db,
  );
  return rows[0]?.stamp;
}
