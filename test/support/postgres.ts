import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { cachedFolder } from './cached-folder.js';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';

/** The folder of PostgreSQL's server programs, or `undefined` when it is not installed. */
export function postgresPrograms() {
  const debian = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).sort().reverse() : [];
  const folders = [
    ...debian.map((version) => join(DEBIAN_VERSIONS, version, 'bin')),
    ...process.env.PATH.split(delimiter),
  ];
  return folders.find((folder) => ['initdb', 'postgres'].every((name) => existsSync(join(folder, name))));
}

/** A throw-away PostgreSQL on loopback. `settings` are `name=value` pairs. */
export async function startPostgres(settings: string[] = []) {
  const programs = postgresPrograms();
  const folder = mkdtempSync(join(tmpdir(), 'assay-postgres-'));
  const port = await freePort();
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534, cwd: folder } : {};
  await fillCluster(folder, programs, user);

  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const all = [
    'listen_addresses=127.0.0.1',
    `port=${port}`,
    'unix_socket_directories=',
    'fsync=off',
    'full_page_writes=off',
    ...settings,
  ];
  let server = null;

  async function start() {
    const args = ['-D', folder, ...all.flatMap((setting) => ['-c', setting])];
    server = spawn(join(programs, 'postgres'), args, { ...user, stdio: 'ignore' });
    while (!(await runSql(url, 'select 1').catch(() => false))) {
      if (server.exitCode !== null) throw new Error('PostgreSQL did not start');
      await sleep(30);
    }
  }

  /** An immediate shutdown, as in a crash. */
  async function stop() {
    if (server.exitCode !== null) return;
    server.kill('SIGQUIT');
    await once(server, 'exit');
  }

  async function close() {
    await stop();
    await rm(folder, { recursive: true, force: true });
  }

  await start();
  return { url, start, stop, close };
}

/** Runs `initdb` the first time, and copies its result after that. */
async function fillCluster(folder, programs, user) {
  const own = () => user.uid && execFileSync('chown', ['-R', `${user.uid}:${user.gid}`, folder]);
  const version = execFileSync(join(programs, 'postgres'), ['--version'], { encoding: 'utf8' });
  const template = await cachedFolder(`postgres-${/[\d.]+/.exec(version)}`, (draft) => {
    own();
    const init = ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync'];
    execFileSync(join(programs, 'initdb'), init, { ...user, stdio: 'pipe' });
    execFileSync('cp', ['-R', `${folder}/.`, draft]);
  });
  if (!existsSync(join(folder, 'PG_VERSION'))) execFileSync('cp', ['-R', `${template}/.`, folder]);
  own();
  chmodSync(folder, 0o700);
}

export async function runSql(url, text, values = undefined) {
  const client = new pg.Client(url).on('error', () => undefined);
  try {
    await client.connect();
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}
