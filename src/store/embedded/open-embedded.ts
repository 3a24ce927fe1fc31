import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, PostgresDialect } from 'kysely';
import { codeOf, InputError } from '../../common/errors.js';
import { fileProblem } from '../../common/files/read-text.js';
import { StoreBusyError, StoreError } from '../errors.js';
import { noStoreError } from '../migrate.js';
import type { Database, Tables } from '../schema.js';
import type { Access, Store } from '../store.js';
import { declaredSchema, hasDatabase } from './data-folder.js';
import { tryLockFolder } from './folder-lock.js';
import { type Greeting, Holder } from './holder.js';
import { MessageSocket } from './message-socket.js';
import type { QueryChannel, QueryReply } from './messages.js';
import { SerialPool } from './serial-pool.js';

/** A writer waits this long for a `show` or `list` to let go of the folder. */
const PATIENCE_MS = 20_000;

/** The way to the database: this process has it open (`db`), or asks the one that has. */
interface Route extends QueryChannel {
  readonly db?: Database;
}

class HolderGone extends Error {}

export async function openEmbedded(dataDir: string, access: Access): Promise<Store> {
  const folder = resolve(dataDir);
  try {
    if (access !== 'write' && !hasDatabase(folder)) throw noStoreError(dataDir);
    await declaredSchema(folder, dataDir);
    await mkdir(folder, { recursive: true });
    const first = await reach(folder, dataDir, access);
    if (access !== 'read' && first.db) return storeOf(first.db, dataDir, first.close);
    const pool = new SerialPool(withFailover(first, () => reach(folder, dataDir, 'read')));
    const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
    // Kysely ends only a pool that it has used.
    return storeOf(db, dataDir, () => pool.end());
  } catch (error) {
    if (error instanceof InputError) throw error;
    const problem = codeOf(error) === 'EEXIST' ? 'it is a file, not a folder' : fileProblem(error);
    throw new StoreError(`cannot open the store in ${dataDir}: ${problem}`, { cause: error });
  }
}

function storeOf(db: Database, location: string, close: () => Promise<void>): Store {
  let busy = false;
  let closing: Promise<void> | undefined;
  return {
    kind: 'embedded',
    location,
    db,
    async exclusively(work) {
      if (busy) throw new StoreBusyError(location);
      busy = true;
      try {
        return await work();
      } finally {
        busy = false;
      }
    },
    close: () => (closing ??= close()),
  };
}

async function reach(folder: string, location: string, access: Access): Promise<Route> {
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (;;) {
    const holder = new Holder(access);
    const attempt = await tryLockFolder(folder, (guest) => void holder.serve(guest));
    if (attempt.kind === 'held') {
      const close = () => holder.close(attempt.release);
      const db = await holder.open(folder, location).catch(async (error: unknown) => {
        await close();
        throw error;
      });
      return { db, ask: (query) => holder.read(query), close };
    }
    if (attempt.kind === 'taken') {
      const socket = new MessageSocket(attempt.holder);
      const silence = setTimeout(() => socket.close(), PATIENCE_MS);
      const greeting = await socket.receive<Greeting>();
      clearTimeout(silence);
      if (greeting && access === 'read') return guestOf(socket);
      socket.close();
      if (greeting && greeting.access !== 'read') throw inUseError(location, `process ${greeting.pid}`);
    }
    if (Date.now() > giveUpAt) throw inUseError(location, 'another process');
    await sleep(20 + Math.random() * 100);
  }
}

function inUseError(location: string, holder: string): StoreError {
  return new StoreError(
    `${location} is in use by ${holder}, and the embedded store allows one writer: ` +
      'stop it, or use another --data-dir or PostgreSQL',
  );
}

function guestOf(socket: MessageSocket): Route {
  return {
    async ask(query) {
      socket.send(query);
      const reply = await socket.receive<QueryReply>();
      if (!reply) throw new HolderGone();
      return reply;
    },
    close: async () => socket.close(),
  };
}

/** A reader outlives the process that it was asking. */
function withFailover(first: QueryChannel, reopen: () => Promise<QueryChannel>): QueryChannel {
  let channel = first;
  return {
    async ask(query) {
      for (;;) {
        try {
          return await channel.ask(query);
        } catch (error) {
          if (!(error instanceof HolderGone)) throw error;
          channel = await reopen();
        }
      }
    },
    close: () => channel.close(),
  };
}
