import { type JsonPath, lineFinder } from '../../common/files/line-finder.js';
import { jsonLines } from '../../common/files/parse-json.js';
import type { Location } from '../findings.js';
import type { LockFile } from '../lock/lock-file.js';

/** Finds a server in the lock file, or one of its tools or prompts, or its instructions. */
export type Locate = (server: string, subject?: string, name?: string) => Location;

export function lockLocator(lock: LockFile, text: string, file: string): Locate {
  const lineOf = lineFinder(() => jsonLines(text));
  const pathOf = (server: string, subject?: string, name?: string): JsonPath => {
    const index = lock.servers.findIndex((entry) => entry.name === server);
    const locked = lock.servers[index];
    if (!locked) return ['unread', lock.unread.findIndex((entry) => entry.name === server), 'name'];
    if (subject === 'instructions') return ['servers', index, subject];
    const list = subject === 'prompt' ? 'prompts' : 'tools';
    const position = locked[list]?.findIndex((item) => item.name === name) ?? -1;
    return position === -1 || subject === 'server'
      ? ['servers', index, 'name']
      : ['servers', index, list, position, 'name'];
  };
  return (...place) => ({ file, line: lineOf(pathOf(...place)) });
}
