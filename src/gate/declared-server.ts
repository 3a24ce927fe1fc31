import { dirname, relative, resolve } from 'node:path';
import type { ClientConfig, ConfigEntry } from './clients/read-client-config.js';
import { finding, type GateFinding, type Location } from './findings.js';
import type { GivenCredentials } from './given-credentials.js';
import type { Launch } from './launch/launch.js';
import { packageOf } from './launch/package-of.js';
import { redactGivenCredentials, redactLaunch } from './launch/redact-launch.js';
import { riskyLaunchFindings } from './launch/risky-launch.js';
import type { LockEntry, LockSource } from './lock/lock-file.js';

/** A server as a config file, the command line or the lock describes it now, before it is contacted. */
export interface DeclaredServer {
  readonly source: LockSource;
  /** With its secrets. `null` for a saved tool list, or when there is a `problem`. */
  readonly launch: Launch | null;
  /** Credentials from the command line, to be kept in the lock. Paths are relative to the lock file. */
  readonly credentials?: GivenCredentials;
  /** The folder that its relative paths are resolved from. */
  readonly folder: string;
  /** The user typed this command, so it may be started without --run-commands. */
  readonly typed?: boolean;
  /** It was typed as a package, or locked in the sandbox, so it is started nowhere else. */
  readonly sandboxed?: boolean;
  /** Its file disables it. Not every client obeys that, so its command is still locked. */
  readonly disabled?: boolean;
  /** Why it cannot be read. */
  readonly problem?: string;
  readonly location?: Location;
  /** Findings that need no contact with the server. */
  readonly findings: readonly GateFinding[];
}

export function declaredInConfig(config: ClientConfig, entry: ConfigEntry, lockPath: string): DeclaredServer {
  return {
    source: { kind: 'config', path: pathInLock(config.path, lockPath), entry: entry.name },
    launch: entry.launch,
    folder: entry.folder,
    disabled: entry.disabled,
    problem: entry.problem,
    location: { file: config.path, line: entry.line },
    findings: entryFindings(config, entry),
  };
}

/** A server that only the lock file, or the command line, describes. */
export function declaredBy(source: LockSource, launch: Launch | null, lockPath: string): DeclaredServer {
  return {
    source,
    launch,
    folder: dirname(lockPath),
    findings: [...riskyLaunchFindings(launch), ...packageFindings(launch)],
  };
}

export function entryFindings({ path }: ClientConfig, entry: ConfigEntry): GateFinding[] {
  const credentials = entry.plainCredentials.map(({ place, line }) =>
    finding('plaintext_credential', `${place} holds a credential in plain text.`, {
      subject: place,
      location: { file: path, line },
    }),
  );
  const location = { file: path, line: entry.line };
  return [
    ...riskyLaunchFindings(entry.launch, location),
    ...credentials,
    ...packageFindings(entry.launch, location),
  ];
}

/** What the lock keeps of a declaration. */
export function lockEntryOf(name: string, { source, launch, credentials }: DeclaredServer): LockEntry {
  const redacted = launch && redactLaunch(launch);
  return {
    name,
    source,
    launch: redacted,
    package: packageOf(redacted),
    credentials: credentials && redactGivenCredentials(credentials),
  };
}

export function pathInLock(path: string, lockPath: string): string {
  return relative(dirname(lockPath), path).replaceAll('\\', '/') || '.';
}

/** The reverse of `pathInLock`: a path relative to the working folder. */
export function pathFromLock(path: string, lockPath: string): string {
  const whole = resolve(dirname(lockPath), path);
  return relative('.', whole).startsWith('..') ? whole : relative('.', whole);
}

function packageFindings(launch: Launch | null, location?: Location): GateFinding[] {
  const runs = packageOf(launch && redactLaunch(launch));
  if (!runs || runs.pinned) return [];
  const version = runs.version === null ? 'no version' : `"${runs.version}", which is no exact version`;
  const message = `The command names the ${runs.ecosystem} package ${runs.name} with ${version}, so what it runs can change.`;
  return [finding('unpinned_package', message, { subject: runs.name, location })];
}
