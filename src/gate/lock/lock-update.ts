import type { Level } from '../../../scoring/diff/index.js';
import { canonicalJson } from '../../../scoring/digest.js';
import { compareOffers, type GateChange } from '../compare-offers.js';
import { lockEntryOf } from '../declared-server.js';
import type { GateFinding } from '../findings.js';
import type { Sighting } from '../look-at.js';
import type { Pair } from '../pairing.js';
import { launchFindings } from '../server-findings.js';
import { type LockEntry, wasRead } from './lock-file.js';
import { lockedServerOf, offerOf } from './locked-offer.js';

/** What `lock` did with one server. */
export interface LockedOutcome {
  readonly name: string;
  readonly status: 'added' | 'updated' | 'unchanged' | 'removed' | 'disabled' | 'unchecked';
  readonly reason?: string;
  /** How many tools the lock now has for it; `null` for none read. */
  readonly tools: number | null;
  readonly capabilities: string[] | null;
  /** What was accepted. */
  readonly level: Level;
  readonly gained: string[];
  readonly changes: GateChange[];
  readonly launchChanges: string[];
  readonly findings: GateFinding[];
}

export interface LockUpdate {
  readonly pair: Pair;
  /** The server's entry from now on; none when it leaves the lock, or never enters it. */
  readonly entry: LockEntry | undefined;
  readonly outcome: LockedOutcome;
}

/** The entry that a sighting calls for. What could not be read never replaces what once was. */
export function lockUpdate(pair: Pair, sighting: Sighting | undefined): LockUpdate {
  const { name, locked, declared } = pair;
  if (declared?.disabled)
    return updateOf(pair, lockEntryOf(name, declared), {
      status: 'disabled',
      findings: [...declared.findings],
    });
  if (!declared || !sighting) return updateOf(pair, undefined, { status: 'removed' });
  const findings = [...declared.findings, ...sighting.findings];
  const unchecked = (reason: string, entry: LockEntry | undefined) =>
    updateOf(pair, entry, { status: 'unchecked', reason, findings });

  if (!sighting.offer) {
    const locksLaunch = !wasRead(locked) && declared.source.kind === 'config' && declared.launch !== null;
    return unchecked(sighting.reason, locksLaunch ? lockEntryOf(name, declared) : locked);
  }
  if (wasRead(locked) && locked.prompts?.length && sighting.offer.prompts === null) {
    return unchecked('its prompts could not be read', locked);
  }
  const entry = lockedServerOf(lockEntryOf(name, declared), sighting.offer);
  if (!wasRead(locked)) return updateOf(pair, entry, { status: 'added', findings });
  const { level, gained, changes } = compareOffers(locked, offerOf(entry));
  const status = canonicalJson(locked) === canonicalJson(entry) ? 'unchanged' : 'updated';
  return updateOf(pair, entry, { status, level, gained, changes, findings });
}

function updateOf(
  pair: Pair,
  entry: LockEntry | undefined,
  outcome: Pick<LockedOutcome, 'status'> & Partial<LockedOutcome>,
): LockUpdate {
  const read = wasRead(entry) ? entry : undefined;
  const launchChanges = entry === pair.locked ? [] : launchFindings(pair).map(({ message }) => message);
  const rest = { tools: read?.tools.length ?? null, capabilities: read?.capabilities ?? null, launchChanges };
  return {
    pair,
    entry,
    outcome: { name: pair.name, level: 'none', gained: [], changes: [], findings: [], ...rest, ...outcome },
  };
}
