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
import { behindProxy } from './launch/behind-proxy.js';
import { describeLaunch, type Launch, withoutLastSlash } from './launch/launch.js';
import { packageOf } from './launch/package-of.js';
import { redactLaunch } from './launch/redact-launch.js';
import { entriesOf, type LockEntry, type LockFile, wasRead } from './lock/lock-file.js';
import { launchOfPackage } from './sandboxed/typed-package.js';

/** A server's lock entry, matched with its current declaration. At least one of the two is present. */
export interface MatchedServer {
  readonly name: string;
  readonly locked?: LockEntry;
  readonly declared?: DeclaredServer;
  /** The Claude Code project that it belongs to. */
  readonly project?: string | null;
}

/**
 * What the user gave `lock` or `verify`: a file, a package such as `npm:NAME@VERSION`, or a URL or command
 * whose paths are relative to the lock file.
 */
export type GateTarget =
  { readonly file: string } | { readonly package: string } | { readonly launch: Launch };

export interface MatchOptions {
  readonly lockPath: string;
  readonly env: Environment;
  /** For a config file, the entries to take. */
  readonly only?: readonly string[];
  /** For any other target, its name in the lock. */
  readonly name?: string;
}

/** Every server of the lock, and every server of its config files. Only files are read. */
export async function matchLock(lock: LockFile, { lockPath, env }: MatchOptions): Promise<MatchedServer[]> {
  const matches: MatchedServer[] = entriesOf(lock)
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
      matches.push(...matchConfig(lock, config, { lockPath, env }, taken));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      matches.push(...matchUnreadConfig(lock, path, error.message, lockPath));
    }
  }
  return matches.map(withKept);
}

/** The servers of one target. `config` is its path in the lock, if it is a client's file. */
export async function matchTarget(
  lock: LockFile,
  target: GateTarget,
  options: MatchOptions,
): Promise<{ matches: MatchedServer[]; config?: string }> {
  const { lockPath, name } = options;
  const config = 'file' in target ? await configAt(target.file, options.env) : undefined;
  if (config) {
    if (name !== undefined)
      throw new InputError("--name is for one server; a config file's have their own names");
    return {
      matches: matchConfig(lock, config, options, namesIn(lock)).map(withKept),
      config: pathInLock(config.path, lockPath),
    };
  }
  if (options.only) throw new InputError("--only picks from a client's config file");

  const declared = declaredByTarget(target, lockPath);
  const address = addressOf({ ...declared, launch: declared.launch && redactLaunch(declared.launch) });
  const packageAddress = 'package' in target ? packageAddressOf(declared) : undefined;
  const named = (wanted?: string) => entriesOf(lock).find((entry) => entry.name === wanted);
  const typed = entriesOf(lock).filter(({ source }) => source.kind !== 'config');
  const atAddress =
    typed.find((entry) => addressOf(entry) === address) ??
    typed.find(
      ({ launch }) => launch?.kind === 'http' && withoutLastSlash(launch.url) === withoutLastSlash(address),
    );
  const locked = name === undefined ? (atAddress ?? named(packageAddress)) : named(name);
  if (locked?.source.kind === 'config')
    throw new InputError(`the name "${locked.name}" is taken by a server of ${locked.source.path}`);
  const newName = () => freeName(name ?? packageAddress ?? address, declared.source.kind, namesIn(lock));
  return { matches: [withKept({ name: locked?.name ?? newName(), locked, declared })] };
}

function declaredByTarget(target: GateTarget, lockPath: string): DeclaredServer {
  if ('file' in target)
    return declaredBy({ kind: 'tool_list', path: pathInLock(target.file, lockPath) }, null, lockPath);
  return 'package' in target
    ? { ...declaredBy({ kind: 'command_line' }, launchOfPackage(target.package), lockPath), sandboxed: true }
    : { ...declaredBy({ kind: 'command_line' }, target.launch, lockPath), typed: true };
}

function withKept(match: MatchedServer): MatchedServer {
  return withKeptSandbox(withKeptCredentials(match));
}

/** A package that was locked in the sandbox stays there, whatever the flags of a later command. */
function withKeptSandbox(match: MatchedServer): MatchedServer {
  const { locked, declared } = match;
  if (!wasRead(locked) || !locked.installed || !declared?.launch) return match;
  return packageOf(behindProxy(declared.launch))
    ? { ...match, declared: { ...declared, sandboxed: true } }
    : match;
}

/** Reuses the lock's credentials, unless the server has moved to another origin. */
function withKeptCredentials(match: MatchedServer): MatchedServer {
  const { locked, declared } = match;
  if (!locked?.credentials || !declared?.launch) return match;
  const hasMoved = originOf(locked.launch) !== originOf(redactLaunch(declared.launch));
  return hasMoved ? match : { ...match, declared: { ...declared, credentials: locked.credentials } };
}

async function configAt(path: string, env: Environment): Promise<ClientConfig | undefined> {
  if (path === '-')
    throw new InputError('the lock must name a file to read again, so it cannot be standard input');
  const text = await readText(path);
  try {
    const config = clientConfigIn(text, path, env);
    if (config) return config;
  } catch (error) {
    // JSON lines and saved event streams do not parse as one document, but they are valid tool lists.
    await readSurfaceFile(path).catch(() => Promise.reject(error));
    return undefined;
  }
  await readSurfaceFile(path);
  return undefined;
}

function matchConfig(
  lock: LockFile,
  config: ClientConfig,
  { lockPath, only }: MatchOptions,
  taken: Set<string>,
): MatchedServer[] {
  const path = pathInLock(config.path, lockPath);
  const ofFile = lockedFrom(lock, path);
  const entries = pickEntries(config, only).filter(({ disabled, launch }) => !disabled || launch !== null);
  const present = entries.map((entry): MatchedServer => {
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

/** An unreadable config file may declare new servers, so it is reported even if none was locked from it. */
function matchUnreadConfig(lock: LockFile, path: string, problem: string, lockPath: string): MatchedServer[] {
  const declared = { ...declaredBy({ kind: 'config', path, entry: '' }, null, lockPath), problem };
  const matches = [...lockedFrom(lock, path).values()].map((locked) => ({
    name: locked.name,
    locked,
    declared,
  }));
  return matches.length > 0 ? matches : [{ name: path, declared }];
}

function lockedFrom(lock: LockFile, path: string): Map<string, LockEntry> {
  return new Map(
    entriesOf(lock).flatMap((locked) =>
      locked.source.kind === 'config' && locked.source.path === path ? [[locked.source.entry, locked]] : [],
    ),
  );
}

/** `npm:NAME`, without the version, so that locking another version replaces the entry. */
function packageAddressOf({ launch }: Pick<LockEntry, 'launch'>): string | undefined {
  const runs = packageOf(launch);
  return runs && `${runs.ecosystem}:${runs.name}`;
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
