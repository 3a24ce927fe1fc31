import { chmod, lstat, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../../common/errors.js';

const PREFIX = 'assay-install-';
/** Another container may share the folder, and its processes are not visible here. No check lasts this long. */
export const ABANDONED_MS = 6 * 3_600_000;

/** Gives `work` an empty folder that the sandbox's user can read, and removes it afterwards. */
export async function withInstallFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`));
  try {
    await chmod(folder, 0o755);
    return await work(folder);
  } finally {
    await remove(folder);
  }
}

/** Removes the folders of processes that were killed. Age alone is not enough, since a clock can jump. */
export async function removeAbandonedFolders(): Promise<void> {
  const names = (await readdir(tmpdir())).filter((name) => name.startsWith(PREFIX));
  await Promise.allSettled(
    names.map(async (name) => {
      if (isRunning(Number.parseInt(name.slice(PREFIX.length), 10))) return;
      const folder = join(tmpdir(), name);
      const status = await lstat(folder);
      const isOurs = status.isDirectory() && status.uid === (process.getuid?.() ?? status.uid);
      if (isOurs && Date.now() - status.mtimeMs > ABANDONED_MS) await remove(folder);
    }),
  );
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

async function remove(folder: string): Promise<void> {
  const removeAll = () => rm(folder, { recursive: true, force: true, maxRetries: 2 });
  // An image or an install script may leave folders that even their owner cannot write to.
  await removeAll().catch(() => makeWritable(folder).then(removeAll));
}

async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true }))
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
}
