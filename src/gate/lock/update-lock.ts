import { existsSync } from 'node:fs';
import { canonicalJson } from '../../../scoring/digest.js';
import { InputError } from '../../common/errors.js';
import { editFile } from '../../common/files/edit-file.js';
import { readText } from '../../common/files/read-text.js';
import { pathInLock } from '../declared-server.js';
import { withPaths } from '../given-credentials.js';
import {
  type GateTarget,
  type MatchedServer,
  type MatchOptions,
  matchLock,
  matchTarget,
} from '../match-servers.js';
import { type GateOptions, readServers } from '../read-servers.js';
import { launchFindings, toolFindings } from '../server-findings.js';
import { acceptedParts, withPart } from './accepted-parts.js';
import { formatLock } from './format-lock.js';
import { EMPTY_LOCK, entriesOf, type LockFile, wasRead } from './lock-file.js';
import { classificationsOf, definitionsOf } from './locked-definitions.js';
import { type LockedOutcome, type LockUpdate, lockUpdate } from './next-entry.js';
import { assertUnedited, parseLockFile } from './read-lock-file.js';

export interface LockResult {
  readonly lock: string;
  /** False when the file already held all of this, or there was nothing to put in it. */
  readonly written: boolean;
  readonly servers: LockedOutcome[];
}

/** Records the definitions of a target's servers. The file's other servers stay as they are. */
export async function lockTarget(
  target: GateTarget,
  options: GateOptions & MatchOptions,
): Promise<LockResult> {
  const lock = await readOrEmpty(options.lockPath);
  const { matches, config } = await matchTarget(lock, target, options);
  const toRead = matches.map((match) => withGivenCredentials(match, options));
  const updates = (await readServers(toRead, 'to_lock', options)).map(lockUpdate);
  const configs = (paths: string[]) => (config === undefined ? paths : [...paths, config]);
  return (await save(options.lockPath, lock, updates, configs)) ?? lockTarget(target, options);
}

/** Accepts the changes to each `SERVER` or `SERVER/TOOL`, and no others. A target supplies the secrets that the lock left out. */
export async function acceptChanges(
  wanted: readonly string[],
  target: GateTarget | undefined,
  options: GateOptions & MatchOptions,
): Promise<LockResult> {
  const { lockPath } = options;
  const lock = parseLockFile(await readText(lockPath), lockPath);
  const matches = target
    ? (await matchTarget(lock, target, options)).matches
    : await matchLock(lock, options);
  const accepted = acceptedParts(wanted, matches);
  const chosen = [...accepted.keys()].flatMap((name) => matches.filter((match) => match.name === name));
  for (const match of chosen) if (accepted.get(match.name)) assertPartsCanBeAccepted(match, lockPath);
  const updates = (await readServers(chosen, 'to_lock', options)).map((server) => {
    const { name, locked, current } = server;
    const parts = accepted.get(name);
    if (!parts || !current?.definitions || !wasRead(locked)) return lockUpdate(server);
    const live = current.definitions;
    const definitions = parts.reduce(
      (sofar, part) => withPart(sofar, live, part, name),
      definitionsOf(locked),
    );
    return lockUpdate({ ...server, current: { ...current, definitions } });
  });
  return (await save(lockPath, lock, updates)) ?? acceptChanges(wanted, target, options);
}

/** Takes servers out of the lock, by name, or a config file with all of its servers. */
export async function removeFromLock(wanted: readonly string[], lockPath: string): Promise<LockResult> {
  const lock = parseLockFile(await readText(lockPath), lockPath);
  const files = wanted
    .map((text) => pathInLock(text, lockPath))
    .filter((path) => lock.configs.includes(path));
  const unknown = wanted.find(
    (text) =>
      !files.includes(pathInLock(text, lockPath)) && !entriesOf(lock).some(({ name }) => name === text),
  );
  if (unknown !== undefined)
    throw new InputError(`${lockPath} has no server or config file named "${unknown}"`);
  const updates = entriesOf(lock)
    .filter(
      ({ name, source }) =>
        wanted.includes(name) || (source.kind === 'config' && files.includes(source.path)),
    )
    .map((locked) => lockUpdate({ name: locked.name, locked }));
  const configs = (paths: string[]) => paths.filter((path) => !files.includes(path));
  return (await save(lockPath, lock, updates, configs)) ?? removeFromLock(wanted, lockPath);
}

/** Credentials from the command line replace those in the lock. */
function withGivenCredentials(match: MatchedServer, { credentials, lockPath }: GateOptions): MatchedServer {
  if (!credentials || match.declared?.launch?.kind !== 'http' || match.declared.disabled) return match;
  const kept = withPaths(credentials, (path) => pathInLock(path, lockPath));
  return { ...match, declared: { ...match.declared, credentials: kept } };
}

function assertPartsCanBeAccepted(match: MatchedServer, lockPath: string): void {
  const { name, locked, declared } = match;
  if (!wasRead(locked) || !declared || declared.disabled || launchFindings(match).length > 0) {
    throw new InputError(
      `"${name}" is new, gone or started in another way, so it can only be accepted whole`,
    );
  }
  // The parts that stay get fresh digests, which would hide an edit made by hand.
  assertUnedited({ ...EMPTY_LOCK, servers: [locked] }, lockPath);
}

export async function readOrEmpty(path: string): Promise<LockFile> {
  return existsSync(path) ? parseLockFile(await readText(path), path) : EMPTY_LOCK;
}

/**
 * Applies updates that were worked out from `base` to the file as it is now. Gives `undefined` if another command
 * has changed one of the same servers since: nothing is written, and the caller starts again.
 */
async function save(
  path: string,
  base: LockFile,
  updates: readonly LockUpdate[],
  changeConfigs = (paths: string[]) => paths,
): Promise<LockResult | undefined> {
  const changed = new Map(
    updates
      .filter(({ match, entry }) => !isSame(entry, match.locked))
      .map(({ match, entry }) => [match.name, entry]),
  );
  const result = (written: boolean) => ({ lock: path, written, servers: withToolFindings(updates) });
  // With nothing to change, the folder need not be writable.
  if (changed.size === 0 && new Set(changeConfigs(base.configs)).size === new Set(base.configs).size)
    return result(false);

  const written = await editFile(path, async (write) => {
    const current = await readOrEmpty(path);
    const toChange = (lock: LockFile) => entriesOf(lock).filter(({ name }) => changed.has(name));
    if (!isSame(toChange(base), toChange(current))) return false;
    const entries = [
      ...entriesOf(current).filter(({ name }) => !changed.has(name)),
      ...[...changed.values()].filter((entry) => entry !== undefined),
    ];
    const next = {
      ...current,
      configs: changeConfigs(current.configs),
      servers: entries.filter(wasRead),
      unread: entries.filter((entry) => !wasRead(entry)),
    };
    const text = formatLock(next, path);
    // Never write a file that could not be read back.
    parseLockFile(text, path);
    await write(text);
    return true;
  });
  return written ? result(true) : undefined;
}

function isSame(first: unknown, second: unknown): boolean {
  return canonicalJson(first ?? null) === canonicalJson(second ?? null);
}

function withToolFindings(updates: readonly LockUpdate[]): LockedOutcome[] {
  const servers = updates.map(({ match, entry, outcome }) => ({
    ...match,
    outcome,
    tools: wasRead(entry) ? classificationsOf(definitionsOf(entry)) : [],
  }));
  return servers.map((server) => ({
    ...server.outcome,
    findings: [...server.outcome.findings, ...toolFindings(server, servers)],
  }));
}
