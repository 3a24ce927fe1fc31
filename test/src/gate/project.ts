import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runCli } from '../../support/cli.js';
import { tempDir } from '../../support/files.js';

const RECORDING_SERVER = fileURLToPath(new URL('./recording-server.mjs', import.meta.url));

export const TOKEN = 'madeup7f3k9q2m5x8v1c4b6n0z';

/** `${NAME}`, as a config file or a header has it. */
export const ref = (inner) => `\${${inner}}`;

export const codesOf = ({ findings }) => findings.map(({ code }) => code);

/** A team's folder, with the commands aimed at its lock file. `env` may be changed between commands. */
export function project(env = {}) {
  const folder = tempDir();
  const path = (name) => join(folder, name);
  const read = (name = 'assay.lock.json') => readFileSync(path(name), 'utf8');
  const withLock =
    (command) =>
    (...args) =>
      runCli([command, '--lock', path('assay.lock.json'), ...args], { env });
  return {
    folder,
    env,
    path,
    read,
    lock: withLock('lock'),
    verify: withLock('verify'),
    check: (...args) => runCli(['check', ...args], { env }),
    locked: () => JSON.parse(read()),
    write(name, content) {
      mkdirSync(dirname(path(name)), { recursive: true });
      const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
      writeFileSync(path(name), isRaw ? content : JSON.stringify(content, null, 2));
      return path(name);
    },
    /** A config entry for a server that leaves a record when it is started. */
    local: (...args) => ({
      command: process.execPath,
      args: [RECORDING_SERVER, path('started.json'), ...args],
    }),
    /** How that server was started since the last call; `null` if it was not. */
    started() {
      if (!existsSync(path('started.json'))) return null;
      const record = JSON.parse(read('started.json'));
      rmSync(path('started.json'));
      return record;
    },
  };
}
