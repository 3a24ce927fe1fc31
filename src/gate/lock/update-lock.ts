import { existsSync } from 'node:fs';
import { InputError } from '../../common/errors.js';
import { DEFAULT_MAX_FILE_BYTES, readText } from '../../common/files/read-text.js';
import { replaceFile } from '../../common/files/write-file.js';
import { pathInLock } from '../declared-server.js';
import { withPaths } from '../given-credentials.js';
import { type GateOptions, lookAtAll } from '../look-at-all.js';
import { type GateTarget, type Pair, type PairOptions, pairLock, pairTarget } from '../pairing.js';
import { launchFindings, toolFindings } from '../server-findings.js';
import { acceptedParts, withPart } from './accepted-parts.js';
import { formatLock } from './format-lock.js';
import { EMPTY_LOCK, entriesOf, type LockFile, wasRead } from './lock-file.js';
import { type LockedOutcome, type LockUpdate, lockUpdate } from './lock-update.js';
import { classificationsOf, offerOf } from './locked-offer.js';
import { assertUnedited, parseLockFile } from './read-lock-file.js';

export interface LockResult {
  readonly lock: string;
  /** False when the file already held all of this, or there was nothing to put in it. */
  readonly written: boolean;
  readonly servers: LockedOutcome[];
}

/** Records what a target's servers offer. The file's other servers stay as they are. */
export async function lockTarget(
  target: GateTarget,
  options: GateOptions & PairOptions,
): Promise<LockResult> {
  const { pairs: found, config } = await pairTarget(await readOrEmpty(options.lockPath), target, options);
  const pairs = found.map((pair) => keepingCredentials(pair, options));
  const sightings = await lookAtAll(pairs, options);
  const updates = pairs.map((pair, index) => lockUpdate(pair, sightings[index]));
  return save(options.lockPath, updates, (configs) =>
    config === undefined ? configs : [...configs, config],
  );
}

/** Accepts the changes to each `SERVER` or `SERVER/TOOL`, and no others. A target supplies the secrets that the lock left out. */
export async function acceptChanges(
  wanted: readonly string[],
  target: GateTarget | undefined,
  options: GateOptions & PairOptions,
): Promise<LockResult> {
  const { lockPath } = options;
  const lock = parseLockFile(await readText(lockPath), lockPath);
  const pairs = target ? (await pairTarget(lock, target, options)).pairs : await pairLock(lock, options);
  const accepted = acceptedParts(wanted, pairs);
  for (const [pair, parts] of accepted) if (parts) assertPartsCanBeAccepted(pair, lockPath);
  const sightings = await lookAtAll([...accepted.keys()], options);
  const updates = [...accepted].map(([pair, parts], index) => {
    const sighting = sightings[index];
    if (!parts || !sighting?.offer || !wasRead(pair.locked)) return lockUpdate(pair, sighting);
    const live = sighting.offer;
    const offer = parts.reduce((sofar, part) => withPart(sofar, live, part, pair.name), offerOf(pair.locked));
    return lockUpdate(pair, { ...sighting, offer });
  });
  return save(lockPath, updates, (configs) => configs);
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
    .map((locked) => lockUpdate({ name: locked.name, locked }, undefined));
  return save(lockPath, updates, (configs) => configs.filter((path) => !files.includes(path)));
}

/** Credentials that are given take the place of those that the lock had. */
function keepingCredentials(pair: Pair, { credentials, lockPath }: GateOptions): Pair {
  if (!credentials || pair.declared?.launch?.kind !== 'http' || pair.declared.disabled) return pair;
  const kept = withPaths(credentials, (path) => pathInLock(path, lockPath));
  return { ...pair, declared: { ...pair.declared, credentials: kept } };
}

function assertPartsCanBeAccepted(pair: Pair, lockPath: string): void {
  const { name, locked, declared } = pair;
  if (!wasRead(locked) || !declared || declared.disabled || launchFindings(pair).length > 0) {
    throw new InputError(
      `"${name}" is new, gone or started in another way, so it can only be accepted whole`,
    );
  }
  // The parts that stay get fresh digests, which would cover up an edit.
  assertUnedited({ ...EMPTY_LOCK, servers: [locked] }, lockPath);
}

async function readOrEmpty(path: string): Promise<LockFile> {
  return existsSync(path) ? parseLockFile(await readText(path), path) : EMPTY_LOCK;
}

async function save(
  path: string,
  updates: readonly LockUpdate[],
  changeConfigs: (configs: string[]) => string[],
): Promise<LockResult> {
  // Read again, as another `lock` may have written while the servers were being looked at.
  const current = await readOrEmpty(path);
  const changed = new Map(
    updates.filter(({ pair, entry }) => entry !== pair.locked).map(({ pair, entry }) => [pair.name, entry]),
  );
  const entries = [
    ...entriesOf(current).filter(({ name }) => !changed.has(name)),
    ...[...changed.values()].filter((entry) => entry !== undefined),
  ];
  const text = formatLock({
    ...current,
    configs: changeConfigs(current.configs),
    servers: entries.filter(wasRead),
    unread: entries.filter((entry) => !wasRead(entry)),
  });
  const written = text !== formatLock(current);
  if (written) await write(path, text);
  return { lock: path, written, servers: withToolFindings(updates) };
}

/** A file that could not be read back is never written. */
async function write(path: string, text: string): Promise<void> {
  if (Buffer.byteLength(text) > DEFAULT_MAX_FILE_BYTES) {
    throw new InputError(
      `${path} would be over the limit of ${DEFAULT_MAX_FILE_BYTES / 2 ** 20} MB; use a second lock file`,
    );
  }
  parseLockFile(text, path);
  await replaceFile(path, text);
}

function withToolFindings(updates: readonly LockUpdate[]): LockedOutcome[] {
  const servers = updates.map(({ pair, entry, outcome }) => ({
    ...pair,
    outcome,
    tools: wasRead(entry) ? classificationsOf(offerOf(entry)) : [],
  }));
  return servers.map((server) => ({
    ...server.outcome,
    findings: [...server.outcome.findings, ...toolFindings(server, servers)],
  }));
}
