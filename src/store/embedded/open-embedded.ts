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
import { declaredSchema, diskFullError, hasDatabase, isDiskFull } from './data-folder.js';
import { tryLockFolder } from './folder-lock.js';
import { MessageSocket } from './message-socket.js';
import type { QueryChannel, QueryReply } from './messages.js';
import { FolderOwner, type OwnerInfo } from './owner.js';
import { SerialPool } from './serial-pool.js';

/** A writer waits this long for a `show` or `list` to release the folder. */
const MAX_WAIT_MS = 20_000;

/** This process has the database open (`db`), or sends its queries to the one that has. */
interface DatabaseChannel extends QueryChannel {
  readonly db?: Database;
}

class OwnerGone extends Error {}

export async function openEmbedded(dataDir: string, access: Access): Promise<Store> {
  const folder = resolve(dataDir);
  try {
    if (access !== 'write' && !hasDatabase(folder)) throw noStoreError(dataDir);
    await declaredSchema(folder, dataDir);
    await mkdir(folder, { recursive: true });
    const first = await openChannel(folder, dataDir, access);
    if (access !== 'read' && first.db) return storeOf(first.db, dataDir, first.close);
    const pool = new SerialPool(withFailover(first, () => openChannel(folder, dataDir, 'read')));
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

async function openChannel(folder: string, location: string, access: Access): Promise<DatabaseChannel> {
  const giveUpAt = Date.now() + MAX_WAIT_MS;
  for (;;) {
    const owner = new FolderOwner(access);
    const attempt = await tryLockFolder(folder, (client) => void owner.serve(client));
    if (attempt.kind === 'held') {
      const close = () => owner.close(attempt.release);
      const db = await owner.open(folder, location).catch(async (error: unknown) => {
        await close();
        throw (await isDiskFull(folder)) ? diskFullError(location, error) : error;
      });
      return { db, ask: (query) => owner.read(query), close };
    }
    if (attempt.kind === 'taken') {
      const socket = new MessageSocket(attempt.owner);
      const timeout = setTimeout(() => socket.close(), MAX_WAIT_MS);
      const info = await socket.receive<OwnerInfo>();
      clearTimeout(timeout);
      if (info && access === 'read') return clientOf(socket);
      socket.close();
      if (info && info.access !== 'read') throw inUseError(location, `process ${info.pid}`);
    }
    if (Date.now() > giveUpAt) throw inUseError(location, 'another process');
    await sleep(20 + Math.random() * 100);
  }
}

function inUseError(location: string, owner: string): StoreError {
  return new StoreError(
    `${location} is in use by ${owner}, and the embedded store allows one writer: ` +
      'stop it, or use another --data-dir or PostgreSQL',
  );
}

function clientOf(socket: MessageSocket): DatabaseChannel {
  return {
    async ask(query) {
      socket.send(query);
      const reply = await socket.receive<QueryReply>();
      if (!reply) throw new OwnerGone();
      return reply;
    },
    close: async () => socket.close(),
  };
}

/** When the owner exits, a reader opens the database itself or finds the new owner. */
function withFailover(first: QueryChannel, reopen: () => Promise<QueryChannel>): QueryChannel {
  let channel = first;
  return {
    async ask(query) {
      for (;;) {
        try {
          return await channel.ask(query);
        } catch (error) {
          if (!(error instanceof OwnerGone)) throw error;
          channel = await reopen();
        }
      }
    },
    close: () => channel.close(),
  };
}
