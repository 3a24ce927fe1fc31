import { spawn } from 'node:child_process';
import { chmod, lstat, mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram } from '../../common/process/find-program.js';
import { MEBIBYTE } from '../../common/units.js';
import type { Environment } from '../../net/index.js';
import { draftOf } from '../cache.js';
import { type InstallSettings, PackageError } from '../types.js';
import type { Allowance } from './allowance.js';
import { refused } from './failures.js';

const INSTALL_COMMANDS = {
  uv: '`pipx install uv` or `brew install uv`',
  skopeo: '`sudo apt-get install skopeo` or `brew install skopeo`',
  umoci: '`sudo apt-get install umoci` or `brew install umoci`',
};

/** What a census passes on to a program: how to reach the network, and nothing that signs in to a registry. */
const NETWORK_VARIABLE = /^(PATH|(https?|all|no)_proxy|SSL_CERT_(FILE|DIR))$/i;
const MAX_OUTPUT_BYTES = 16 * MEBIBYTE;
export const MEASURE_EVERY_MS = 200;
const MAX_MESSAGE_LENGTH = 400;

export interface ProgramRun {
  readonly args: readonly string[];
  /** Its working folder, and its home in a census. */
  readonly scratch: string;
  /** It is stopped when one of these folders grows past the limits. */
  readonly watched?: readonly string[];
  /** Turns what it printed on failing into an error. */
  readonly failure: (stderr: string) => PackageError;
}

/** An installer on this machine: uv, skopeo or umoci. */
export class InstallerProgram {
  readonly #command: readonly [string, ...string[]];
  readonly #settings: InstallSettings;

  /** Throws a `PackageError` that says how to install the program, if it is not on the path. */
  constructor(name: keyof typeof INSTALL_COMMANDS, settings: InstallSettings) {
    const locate = (file: string) => findProgram(file, settings.env.PATH ?? '');
    const path = locate(name);
    if (!path) {
      const message = `this package needs ${name}, which this machine lacks: run ${INSTALL_COMMANDS[name]}`;
      throw new PackageError('no_sandbox', message);
    }
    // The kernel then kills it if we are killed. BusyBox's setpriv can't ask for that, and comes without prlimit.
    const setpriv = locate('prlimit') && locate('setpriv');
    this.#command = setpriv ? [setpriv, '--pdeathsig', 'KILL', path] : [path];
    this.#settings = settings;
  }

  async run({ args, scratch, watched = [], failure }: ProgramRun, allowance: Allowance) {
    allowance.check();
    const env = { ...this.#variables(scratch), TMPDIR: scratch, NO_COLOR: '1', UV_NO_WRAP: '1' };
    const [program, ...leading] = this.#command;
    const child = spawn(program, [...leading, ...args], {
      cwd: scratch,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const ended = new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
    const running = new AbortController();
    const kill = () => child.kill('SIGKILL');
    allowance.signal.addEventListener('abort', kill, { signal: running.signal });
    // Passing a limit aborts the allowance, which kills the program and is thrown below.
    const watching = watch(watched, allowance, running.signal).catch(() => undefined);
    try {
      const [stdout, stderr, code] = await Promise.all([collect(child.stdout), collect(child.stderr), ended]);
      allowance.check();
      if (code !== 0) throw failure(stderr.toString());
      return { stdout, stderr: stderr.toString() };
    } finally {
      kill();
      running.abort();
      await Promise.allSettled([ended, watching]);
    }
  }

  #variables(scratch: string): Environment {
    const { askedBy, env } = this.#settings;
    if (askedBy === 'user') return env;
    const kept = Object.entries(env).filter(([name]) => NETWORK_VARIABLE.test(name));
    return { ...Object.fromEntries(kept), HOME: scratch };
  }
}

async function collect(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_OUTPUT_BYTES) throw refused('its installer printed more than we read');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function watch(folders: readonly string[], allowance: Allowance, signal: AbortSignal): Promise<void> {
  while (folders.length > 0) {
    await sleep(MEASURE_EVERY_MS, undefined, { signal });
    for (const folder of folders) {
      let [bytes, files] = [0, 0];
      await walk(folder, async (_path, { size }) => {
        signal.throwIfAborted();
        bytes += size;
        allowance.checkUnpacked(bytes, ++files);
      });
    }
  }
}

interface WalkedEntry {
  readonly size: number;
  /** Absent for a link or a device. */
  readonly mode?: number;
}

/** Visits a folder before its contents, and follows no link. What vanishes meanwhile is passed over. */
async function walk(path: string, visit: (path: string, entry: WalkedEntry) => Promise<void>): Promise<void> {
  const status = await lstat(path).catch(() => undefined);
  if (!status) return;
  if (status.isFile()) return visit(path, { size: status.size, mode: status.mode & 0o111 ? 0o755 : 0o644 });
  if (!status.isDirectory()) return visit(path, { size: 0 });
  await visit(path, { size: 0, mode: 0o755 });
  const names = await readdir(path).catch(() => []);
  for (const name of names) await walk(join(path, name), visit);
}

/**
 * Lets any user read what a program unpacked, drops set-user-ID bits, and checks the limits. Every mode is put
 * right before a limit is reported, or a folder without write permission could not be removed.
 */
export async function finishUnpacked(folder: string, allowance: Allowance): Promise<void> {
  let [bytes, files] = [0, 0];
  await walk(folder, async (path, { size, mode }) => {
    if (mode) await chmod(path, mode);
    bytes += size;
    files++;
  });
  allowance.checkUnpacked(bytes, files);
}

/** Gives `work` an empty private folder in the cache, and removes it afterwards. */
export async function withScratch<Result>(
  cacheFolder: string,
  work: (scratch: string) => Promise<Result>,
): Promise<Result> {
  const scratch = await draftOf(join(cacheFolder, 'scratch'));
  await mkdir(scratch, { mode: 0o700 });
  try {
    return await work(scratch);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** A program's complaint on one line, for publishing: without the operator's URLs and paths. */
export function publishable(output: string): string {
  return output
    .replace(/\b[a-z+]+:\/\/[^\s`"')]+/g, '[URL]')
    .replace(/(?<=^|[\s`"'(:=])\/[^\s`"':)]+/g, '[path]')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, MAX_MESSAGE_LENGTH)
    .toWellFormed();
}
