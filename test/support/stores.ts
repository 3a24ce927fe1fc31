import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterAll, beforeAll, beforeEach, describe, inject, onTestFinished } from 'vitest';
import { openStore } from '../../src/store/open-store.js';
import { runSql } from './postgres.js';

export const hasPostgres = Boolean(inject('postgresUrl'));

/** The store for tests that are not about the store. PostgreSQL opens far quicker, where it is installed. */
export const QUICKEST_KIND = hasPostgres ? 'postgres' : 'embedded';

/** An empty place for a store: `options` for `openStore`, `flags` for a command, and `remove()`. */
export async function makeStorePlace(kind = QUICKEST_KIND, { template = 'template1' } = {}) {
  if (kind === 'embedded') {
    const dataDir = mkdtempSync(join(inject('scratchFolder'), 'store-'));
    cpSync(inject('emptyStore'), dataDir, { recursive: true });
    const remove = () => rmSync(dataDir, { recursive: true, force: true });
    return { options: { dataDir }, flags: ['--data-dir', dataDir], remove };
  }
  const name = `test_${randomBytes(6).toString('hex')}`;
  await runSql(inject('postgresUrl'), `create database ${name} template ${template}`);
  const databaseUrl = inject('postgresUrl').replace(/postgres$/, name);
  // Files are quickest to delete before they reach the disk. A database that is still in use goes with the server.
  const remove = () => void runSql(inject('postgresUrl'), `drop database ${name}`).catch(() => undefined);
  return { options: { databaseUrl }, flags: ['--database-url', databaseUrl], remove };
}

/** A place that is removed when the current test ends. */
export async function storePlace(kind = QUICKEST_KIND) {
  const place = await makeStorePlace(kind);
  onTestFinished(place.remove);
  return place;
}

/** PGlite takes a second or two to start, so a suite that ends leaves its store open for the next one. */
const idleEmbeddedStores = [];

async function openNewStore(kind) {
  const place = await makeStorePlace(kind, { template: 'migrated' });
  return { ...place, store: await openStore(place.options) };
}

/**
 * One open store for the enclosing suite, as `{ store, options, flags }` once it has begun. It is emptied
 * before each test unless `keep` is set. Reading commands work beside it; writing ones need `storePlace`.
 */
export function useStore(kind = QUICKEST_KIND, { keep = false } = {}) {
  const held = {};
  beforeAll(async () => {
    const idle = kind === 'embedded' ? idleEmbeddedStores.pop() : undefined;
    Object.assign(held, idle ?? (await openNewStore(kind)));
    if (idle) await emptyStore(held.store);
  });
  if (!keep) beforeEach(() => emptyStore(held.store));
  afterAll(async () => {
    if (held.store?.kind === 'embedded') idleEmbeddedStores.push({ ...held });
    else await held.store?.close().then(held.remove);
  });
  return held;
}

/** Declares a suite once for each store. The PostgreSQL one is skipped where that is not installed. */
export function describeEachStore(title, body, options = {}) {
  for (const kind of ['embedded', 'postgres']) {
    describe.skipIf(kind === 'postgres' && !hasPostgres)(`${title} (${kind})`, () =>
      body(useStore(kind, options), kind),
    );
  }
}

/** TRUNCATE would make every table's and index's files anew, which takes far longer than deleting a few rows. */
async function emptyStore({ db }) {
  await sql`do $$
    declare name text;
    begin
      -- Turns off foreign keys, so that the tables can be emptied in any order.
      set local session_replication_role = replica;
      for name in select tablename from pg_tables
        where schemaname = current_schema and tablename not like 'kysely%'
      loop execute format('delete from %I', name); end loop;
      perform setval(quote_ident(sequencename), start_value, false) from pg_sequences
        where schemaname = current_schema;
    end $$`.execute(db);
}
