import { InputError } from '../common/errors.js';
import { readText } from '../common/files/read-text.js';
import { readSurfaceFile } from '../common/files/tool-file.js';
import type { Environment } from '../net/index.js';
import {
  type ClientConfig,
  clientConfigIn,
  pickEntries,
  readClientConfig,
} from './clients/read-client-config.js';
import {
  type DeclaredServer,
  declaredBy,
  declaredInConfig,
  pathFromLock,
  pathInLock,
} from './declared-server.js';
import { originOf } from './given-credentials.js';
import { describeLaunch, type Launch } from './launch/launch.js';
import { redactLaunch } from './launch/redact-launch.js';
import { entriesOf, type LockEntry, type LockFile } from './lock/lock-file.js';

/** One server, as the lock has it and as its source has it now. At least one side is there. */
export interface Pair {
  readonly name: string;
  readonly locked?: LockEntry;
  readonly declared?: DeclaredServer;
  /** The Claude Code project that it belongs to. */
  readonly project?: string | null;
}

/** What the user gave `lock` or `verify`: a file, or a URL or command whose paths start at the lock file. */
export type GateTarget = { readonly file: string } | { readonly launch: Launch };

export interface PairOptions {
  readonly lockPath: string;
  readonly env: Environment;
  /** For a config file, the entries to take. */
  readonly only?: readonly string[];
  /** For any other target, its name in the lock. */
  readonly name?: string;
}

/** Every server of the lock, and every server of its config files. Only files are read. */
export async function pairLock(lock: LockFile, { lockPath, env }: PairOptions): Promise<Pair[]> {
  const pairs: Pair[] = entriesOf(lock)
    .filter(({ source }) => source.kind !== 'config')
    .map((locked) => ({
      name: locked.name,
      locked,
      declared: declaredBy(locked.source, locked.launch, lockPath),
    }));
  const sources = entriesOf(lock).flatMap(({ source }) => (source.kind === 'config' ? source.path : []));
  const taken = namesIn(lock);
  for (const path of new Set([...lock.configs, ...sources])) {
    try {
      const config = await readClientConfig(pathFromLock(path, lockPath), env);
      pairs.push(...pairConfig(lock, config, { lockPath, env }, taken));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      pairs.push(...pairUnreadConfig(lock, path, error.message, lockPath));
    }
  }
  return pairs.map(withKeptCredentials);
}

/** The servers of one target. `config` is its path in the lock, if it is a client's file. */
export async function pairTarget(
  lock: LockFile,
  target: GateTarget,
  options: PairOptions,
): Promise<{ pairs: Pair[]; config?: string }> {
  const { lockPath, name } = options;
  const config = 'file' in target ? await configAt(target.file, options.env) : undefined;
  if (config) {
    if (name !== undefined)
      throw new InputError("--name is for one server; a config file's have their own names");
    return {
      pairs: pairConfig(lock, config, options, namesIn(lock)).map(withKeptCredentials),
      config: pathInLock(config.path, lockPath),
    };
  }
  if (options.only) throw new InputError("--only picks from a client's config file");

  const declared =
    'file' in target
      ? declaredBy({ kind: 'tool_list', path: pathInLock(target.file, lockPath) }, null, lockPath)
      : { ...declaredBy({ kind: 'command_line' }, target.launch, lockPath), typed: true };
  const address = addressOf({ ...declared, launch: declared.launch && redactLaunch(declared.launch) });
  const locked = entriesOf(lock).find((entry) =>
    name === undefined ? entry.source.kind !== 'config' && addressOf(entry) === address : entry.name === name,
  );
  if (locked?.source.kind === 'config')
    throw new InputError(`the name "${name}" is taken by a server of ${locked.source.path}`);
  const newName = () => freeName(name ?? address, declared.source.kind, namesIn(lock));
  return { pairs: [withKeptCredentials({ name: locked?.name ?? newName(), locked, declared })] };
}

/** Credentials do not follow a server to another origin. */
function withKeptCredentials(pair: Pair): Pair {
  const { locked, declared } = pair;
  if (!locked?.credentials || !declared?.launch) return pair;
  const hasMoved = originOf(locked.launch) !== originOf(redactLaunch(declared.launch));
  return hasMoved ? pair : { ...pair, declared: { ...declared, credentials: locked.credentials } };
}

async function configAt(path: string, env: Environment): Promise<ClientConfig | undefined> {
  if (path === '-')
    throw new InputError('the lock must name a file to read again, so it cannot be standard input');
  const text = await readText(path);
  try {
    const config = clientConfigIn(text, path, env);
    if (config) return config;
  } catch (error) {
    // JSON lines and saved event streams are no single document, and are tool lists all the same.
    await readSurfaceFile(path).catch(() => Promise.reject(error));
    return undefined;
  }
  await readSurfaceFile(path);
  return undefined;
}

function pairConfig(
  lock: LockFile,
  config: ClientConfig,
  { lockPath, only }: PairOptions,
  taken: Set<string>,
): Pair[] {
  const path = pathInLock(config.path, lockPath);
  const ofFile = lockedFrom(lock, path);
  const entries = pickEntries(config, only).filter(({ disabled, launch }) => !disabled || launch !== null);
  const present = entries.map((entry): Pair => {
    const locked = ofFile.get(entry.name);
    const name = locked?.name ?? freeName(entry.name, path, taken);
    return { name, locked, declared: declaredInConfig(config, entry, lockPath), project: entry.project };
  });
  const asked = only && pickEntries(config, only).map(({ name }) => name);
  const gone = [...ofFile]
    .filter(([entry]) => !entries.some(({ name }) => name === entry) && (asked?.includes(entry) ?? true))
    .map(([, locked]) => ({ name: locked.name, locked }));
  return [...present, ...gone];
}

/** A file that cannot be read may hold anything, so it counts even when no server was locked from it. */
function pairUnreadConfig(lock: LockFile, path: string, problem: string, lockPath: string): Pair[] {
  const declared = { ...declaredBy({ kind: 'config', path, entry: '' }, null, lockPath), problem };
  const pairs = [...lockedFrom(lock, path).values()].map((locked) => ({
    name: locked.name,
    locked,
    declared,
  }));
  return pairs.length > 0 ? pairs : [{ name: path, declared }];
}

function lockedFrom(lock: LockFile, path: string): Map<string, LockEntry> {
  return new Map(
    entriesOf(lock).flatMap((locked) =>
      locked.source.kind === 'config' && locked.source.path === path ? [[locked.source.entry, locked]] : [],
    ),
  );
}

function addressOf({ source, launch }: Pick<LockEntry, 'source' | 'launch'>): string {
  if (launch) return describeLaunch(launch);
  return 'path' in source ? source.path : '';
}

function namesIn(lock: LockFile): Set<string> {
  return new Set(entriesOf(lock).map(({ name }) => name));
}

/** Two clients' files often use one name; the later server gets its source after an `@`. */
function freeName(wanted: string, source: string, taken: Set<string>): string {
  let name = wanted;
  while (taken.has(name)) name += `@${source}`;
  taken.add(name);
  return name;
}
