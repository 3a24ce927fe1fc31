import { isObject, nameOf } from '../../../json/values.js';
import { digestText, toolDigest } from '../../../scoring/digest.js';
import { InputError } from '../../common/errors.js';
import { checkFile } from '../../common/files/file-mistakes.js';
import { parseFile } from '../../common/files/parse-file.js';
import { readText } from '../../common/files/read-text.js';
import {
  entriesOf,
  type LockedPrompt,
  type LockedServer,
  type LockFile,
  lockFileSchema,
  NEWEST_LOCK_VERSION,
} from './lock-file.js';

/** Reads a lock file, and refuses one in which a definition no longer fits its digest. */
export async function readLockFile(path: string): Promise<LockFile> {
  const lock = parseLockFile(await readText(path), path);
  assertUnedited(lock, path);
  return lock;
}

export function assertUnedited(lock: LockFile, path: string): void {
  for (const server of lock.servers) {
    const edited = editedPart(server);
    if (edited === undefined) continue;
    throw new InputError(
      `${path} was edited: the digest of ${edited} of "${server.name}" does not fit; restore the file, or lock that server again`,
    );
  }
}

/** Checks the version and the shape, but not the digests. */
export function parseLockFile(text: string, path: string): LockFile {
  if (/^<{7} /m.test(text)) throw new InputError(`${path} holds a merge conflict; resolve it first`);
  const file = parseFile(text, path, 'json');
  const { value } = file;
  refuseNewer(value, path);
  if (!isObject(value) || !('lockfileVersion' in value && 'servers' in value)) {
    throw new InputError(`${path} is not an assay lock file: it needs "lockfileVersion" and "servers"`);
  }
  const lock = checkFile(lockFileSchema, file);
  const names = new Set<string>();
  for (const { name } of entriesOf(lock)) {
    if (names.has(name)) throw new InputError(`${path} has two servers named "${name}"`);
    names.add(name);
  }
  return lock;
}

function refuseNewer(value: unknown, path: string): void {
  // npm's lock file has a version key of the same name.
  const version = isObject(value) && !('packages' in value) ? value.lockfileVersion : undefined;
  if (typeof version !== 'number' || version <= NEWEST_LOCK_VERSION) return;
  throw new InputError(
    `${path} has version ${version}, and this release reads up to ${NEWEST_LOCK_VERSION}: upgrade assay`,
  );
}

function editedPart({ tools, prompts, instructions }: LockedServer): string | undefined {
  const isEdited = ({ name, digest, definition }: LockedPrompt) =>
    name !== nameOf(definition) || digest !== toolDigest(definition);
  const tool = tools.find(isEdited);
  if (tool) return `the tool "${tool.name}"`;
  const prompt = prompts?.find(isEdited);
  if (prompt) return `the prompt "${prompt.name}"`;
  return instructions && instructions.digest !== digestText(instructions.text)
    ? 'the instructions'
    : undefined;
}
