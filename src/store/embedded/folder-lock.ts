import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { chmod, readdir, rm, symlink } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { digestText } from '../../../scoring/digest.js';
import { codeOf } from '../../common/errors.js';

// PGlite does not lock its folder, and two processes would corrupt it. Whoever listens on a socket in the
// folder holds it. The kernel ends the listening with the process, so a killed owner leaves no lock, and
// unlike a pid it means the same in two containers that share the folder.

const SOCKET_NAME = /^holder-[0-9a-f]+\.sock$/;
/** A socket's path may have about 100 bytes, and ours adds 21 to the folder's. */
const MAX_FOLDER_BYTES = 78;

export type LockAttempt =
  | { readonly kind: 'held'; release(): void }
  | { readonly kind: 'taken'; readonly owner: Socket }
  | { readonly kind: 'contended' };

/** Tries once to hold `folder`. While it is held, other processes' connections go to `onClient`. */
export async function tryLockFolder(
  folder: string,
  onClient: (client: Socket) => void,
): Promise<LockAttempt> {
  let held = false;
  const server = createServer((client) => (held ? onClient(client) : client.destroy())).unref();
  const listen = (path: string) => once(server.listen(path), 'listening');

  if (process.platform === 'win32') {
    const pipe = `\\\\.\\pipe\\mcp-assay-${digestText(folder.toLowerCase())}`;
    const owner = await dial(pipe);
    if (owner) return { kind: 'taken', owner };
    held = await listen(pipe).then(Boolean, () => false);
    return held ? { kind: 'held', release: () => server.close() } : { kind: 'contended' };
  }

  return withShortPath(folder, async (near) => {
    const owner = await findOwner(near);
    if (owner) return { kind: 'taken', owner };

    // Each contender listens before it looks, so two can never both find the folder free.
    const name = `holder-${randomBytes(4).toString('hex')}.sock`;
    await listen(join(near, name));
    const release = () => {
      server.close();
      rmSync(join(folder, name), { force: true });
    };
    const other = await findOwner(near, name);
    held =
      !other &&
      (await chmod(join(folder, name), 0o600).then(
        () => true,
        () => false,
      ));
    if (held) return { kind: 'held', release };
    other?.destroy();
    release();
    return { kind: 'contended' };
  });
}

async function findOwner(folder: string, except?: string): Promise<Socket | undefined> {
  for (const name of await readdir(folder)) {
    if (name === except || !SOCKET_NAME.test(name)) continue;
    const owner = await dial(join(folder, name));
    if (owner) return owner;
    await rm(join(folder, name), { force: true });
  }
  return undefined;
}

async function dial(path: string): Promise<Socket | undefined> {
  // The other side may go before the caller has the socket, which then finds it closed.
  const socket = connect(path).on('error', () => undefined);
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (['ECONNREFUSED', 'ECONNRESET', 'ENOENT', 'ENOTSOCK'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

async function withShortPath<Result>(
  folder: string,
  use: (path: string) => Promise<Result>,
): Promise<Result> {
  if (Buffer.byteLength(folder) <= MAX_FOLDER_BYTES) return use(folder);
  const base = Buffer.byteLength(tmpdir()) + 20 <= MAX_FOLDER_BYTES ? tmpdir() : '/tmp';
  const link = join(base, `assay-${randomBytes(6).toString('hex')}`);
  await symlink(folder, link);
  try {
    return await use(link);
  } finally {
    await rm(link, { force: true });
  }
}
