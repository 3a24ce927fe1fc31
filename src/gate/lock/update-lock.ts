import { existsSync } from 'node:fs';
import { nameOf } from '../../../json/values.js';
import { canonicalJson } from '../../../scoring/digest.js';
import { wasReadPlainly } from '../../../scoring/drift/surface.js';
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
import { type GateOptions, readServers, type ServerDefinitions } from '../read-servers.js';
import { launchFindings, toolFindings } from '../server-findings.js';
import { formatLock } from './format-lock.js';
import { EMPTY_LOCK, entriesOf, type LockFile, wasRead } from './lock-file.js';
import { classificationsOf, definitionsOf } from './locked-definitions.js';
import { type LockedOutcome, type LockUpdate, lockUpdate } from './next-entry.js';
import { assertUnedited, parseLockFile } from './read-lock-file.js';

const PROMPT = 'prompt:';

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

/** The servers that `--accept` names, each with the parts named; `null` stands for the whole server. */
function acceptedParts(
  wanted: readonly string[],
  matches: readonly MatchedServer[],
): Map<string, string[] | null> {
  const accepted = new Map<string, string[] | null>();
  // Names of both servers and tools may hold a slash, so the longest server name that fits is taken.
  const longestFirst = matches.toSorted((a, b) => b.name.length - a.name.length);
  for (const text of wanted) {
    const match = longestFirst.find(({ name }) => text === name || text.startsWith(`${name}/`));
    if (!match) {
      const names = matches.map(({ name }) => name).join(', ') || 'none';
      throw new InputError(`--accept "${text}" names no server; the servers are: ${names}`);
    }
    const earlier = accepted.get(match.name);
    const isWhole = text === match.name || earlier === null;
    accepted.set(match.name, isWhole ? null : [...(earlier ?? []), text.slice(match.name.length + 1)]);
  }
  return accepted;
}

/** The locked definitions with one part replaced by the live one: a tool, `prompt:NAME`, `instructions` or `package`. */
function withPart(
  locked: ServerDefinitions,
  live: ServerDefinitions,
  part: string,
  server: string,
): ServerDefinitions {
  const has = (name: string, ...lists: (readonly unknown[])[]) =>
    lists.flat().some((item) => nameOf(item) === name);
  const swap = (name: string, before: readonly unknown[], after: readonly unknown[]) => [
    ...before.filter((item) => nameOf(item) !== name),
    ...after.filter((item) => nameOf(item) === name),
  ];
  // `verify` compares such a lock with what a client without capabilities is shown.
  const liveTools = wasReadPlainly(locked) ? (live.plainTools ?? live.tools) : live.tools;
  if (has(part, locked.tools, liveTools)) {
    const others = locked.capableOnlyTools?.filter((name) => name !== part) ?? [];
    const isCapableOnly = has(part, liveTools) && live.capableOnlyTools?.includes(part);
    const capableOnlyTools = isCapableOnly ? [...others, part] : others;
    return { ...locked, tools: swap(part, locked.tools, liveTools), capableOnlyTools };
  }
  if (has(part, live.tools))
    throw new InputError(
      `"${server}" was locked without the client capabilities that "${part}" needs, so accept the whole server`,
    );
  if (part === 'instructions') return { ...locked, instructions: live.instructions };
  if (part === 'package' && live.installed) return { ...locked, installed: live.installed };
  const prompt = part.slice(PROMPT.length);
  if (
    part.startsWith(PROMPT) &&
    locked.prompts &&
    live.prompts &&
    has(prompt, locked.prompts, live.prompts)
  ) {
    return { ...locked, prompts: swap(prompt, locked.prompts, live.prompts) };
  }
  throw new InputError(`"${server}" has no tool named "${part}", in the lock file or now`);
}
