import { type Change, diffSurfaces, type Level, worstLevel } from '../../scoring/diff/index.js';
import type { LockedServer } from './lock/lock-file.js';
import { classificationsOf, definitionsOf } from './lock/locked-definitions.js';
import type { ServerDefinitions } from './read-servers.js';
import { type ToolMismatch, toolMismatches } from './tool-mismatches.js';

/** A change to a definition, or to the server as a whole. */
export type GateChange = Omit<Change, 'subject'> & { readonly subject: Change['subject'] | 'server' };

export interface LockComparison {
  readonly level: Level;
  readonly changes: GateChange[];
  /** The capabilities that no locked tool had. */
  readonly gained: string[];
  readonly mismatches: ToolMismatch[];
}

export const SERVER_REMOVED = serverChange(
  'server_removed',
  'breaking',
  'Its config file no longer has it, or switches it off.',
);

export function compareDefinitions(locked: LockedServer, live: ServerDefinitions): LockComparison {
  const before = definitionsOf(locked);
  const mismatches = toolMismatches(locked.tools, live.tools);
  const changes = [
    ...diffSurfaces(before, live).changes,
    ...scopeChanges(before.scopes, live.scopes),
    ...mismatches.filter((mismatch) => mismatch.changes.length === 0).map(formChange),
  ];
  const had = mismatches.length > 0 ? capabilitiesOf(before) : [];
  const gained = mismatches.length > 0 ? capabilitiesOf(live).filter((name) => !had.includes(name)) : [];
  return { level: worstLevel(changes), changes, gained, mismatches };
}

function capabilitiesOf(definitions: ServerDefinitions): string[] {
  return [...new Set(classificationsOf(definitions).flatMap(({ capabilities }) => capabilities))].sort();
}

function scopeChanges(before: readonly string[], after: readonly string[]): GateChange[] {
  const [added, removed] = [
    after.filter((scope) => !before.includes(scope)),
    before.filter((scope) => !after.includes(scope)),
  ];
  return [
    ...added.map((scope) =>
      serverChange('scope_added', 'escalation', `It is now used with the scope ${scope}.`),
    ),
    ...removed.map((scope) =>
      serverChange('scope_removed', 'notable', `It is no longer used with the scope ${scope}.`),
    ),
  ];
}

function formChange({ tool, level }: ToolMismatch): GateChange {
  const message = 'Changed in form alone: it means the same, and its digest differs.';
  return { subject: 'tool', tool, kind: 'digest_changed', level, pointer: '', message };
}

function serverChange(kind: string, level: Level, message: string): GateChange {
  return { subject: 'server', tool: '', kind, level, pointer: '', message };
}
