import type { Level } from '../../../scoring/diff/index.js';
import { canonicalJson } from '../../../scoring/digest.js';
import { compareDefinitions, type GateChange } from '../compare-definitions.js';
import { lockEntryOf } from '../declared-server.js';
import type { GateFinding } from '../findings.js';
import type { ReadServer } from '../read-servers.js';
import { launchFindings } from '../server-findings.js';
import { type Installed, type LockEntry, wasRead } from './lock-file.js';
import { definitionsOf, lockedServerOf } from './locked-definitions.js';

/** What `lock` did with one server. */
export interface LockedOutcome {
  readonly name: string;
  readonly status: 'added' | 'updated' | 'unchanged' | 'removed' | 'disabled' | 'unchecked';
  readonly reason?: string;
  /** How many tools the lock now has for it; `null` for none read. */
  readonly tools: number | null;
  readonly capabilities: string[] | null;
  /** What the lock now has of its package, when that started in the sandbox. */
  readonly installed?: Installed;
  /** What was accepted. */
  readonly level: Level;
  readonly gained: string[];
  readonly changes: GateChange[];
  readonly launchChanges: string[];
  readonly findings: GateFinding[];
}

export interface LockUpdate {
  readonly match: ReadServer;
  /** The server's entry from now on; none when it leaves the lock, or never enters it. */
  readonly entry: LockEntry | undefined;
  readonly outcome: LockedOutcome;
}

/** Works out a server's new entry. A server that could not be read keeps its old one. */
export function lockUpdate(match: ReadServer): LockUpdate {
  const { name, locked, declared, current } = match;
  if (declared?.disabled)
    return updateOf(match, lockEntryOf(name, declared), {
      status: 'disabled',
      findings: [...declared.findings],
    });
  if (!declared || !current) return updateOf(match, undefined, { status: 'removed' });
  const findings = [...declared.findings, ...current.findings];
  const unchecked = (reason: string, entry: LockEntry | undefined) =>
    updateOf(match, entry, { status: 'unchecked', reason, findings });

  if (!current.definitions) {
    const locksLaunch = !wasRead(locked) && declared.source.kind === 'config' && declared.launch !== null;
    return unchecked(current.reason, locksLaunch ? lockEntryOf(name, declared) : locked);
  }
  if (wasRead(locked) && locked.prompts?.length && current.definitions.prompts === null) {
    return unchecked('its prompts could not be read', locked);
  }
  const entry = lockedServerOf(lockEntryOf(name, declared), current.definitions);
  if (!wasRead(locked)) return updateOf(match, entry, { status: 'added', findings });
  const { level, gained, changes } = compareDefinitions(locked, definitionsOf(entry));
  const status = canonicalJson(locked) === canonicalJson(entry) ? 'unchanged' : 'updated';
  return updateOf(match, entry, { status, level, gained, changes, findings });
}

function updateOf(
  match: ReadServer,
  entry: LockEntry | undefined,
  outcome: Pick<LockedOutcome, 'status'> & Partial<LockedOutcome>,
): LockUpdate {
  const read = wasRead(entry) ? entry : undefined;
  const launchChanges = entry === match.locked ? [] : launchFindings(match).map(({ message }) => message);
  const rest = {
    tools: read?.tools.length ?? null,
    capabilities: read?.capabilities ?? null,
    installed: read?.installed,
    launchChanges,
  };
  return {
    match,
    entry,
    outcome: { name: match.name, level: 'none', gained: [], changes: [], findings: [], ...rest, ...outcome },
  };
}
