import { type Change, diffSurfaces, type Level, worstLevel } from '../../scoring/diff/index.js';
import { withOverrides } from '../../scoring/diff/with-overrides.js';
import type { LabelOverride } from '../../scoring/report.js';
import type { Installed, LockedServer } from './lock/lock-file.js';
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

export const SERVER_CHANGES = {
  hash_changed: { level: 'escalation', means: 'The same version of the package has other contents.' },
  install_script_added: {
    level: 'escalation',
    means: 'The package or a dependency has a new or changed install script.',
  },
  host_added: { level: 'escalation', means: 'At start-up the package looked up or dialled a new host.' },
  scope_added: { level: 'escalation', means: 'The server is used with a new OAuth scope.' },
  server_removed: { level: 'breaking', means: 'The server has left its config file, or is switched off.' },
  version_changed: {
    level: 'notable',
    means: "Another version was installed, or an image's `latest` tag has moved.",
  },
  dependencies_changed: { level: 'notable', means: 'The package is the same, but a dependency is not.' },
  scope_removed: { level: 'notable', means: 'An OAuth scope is no longer used.' },
} as const satisfies Record<string, { level: Level; means: string }>;

export const SERVER_REMOVED = serverChange(
  'server_removed',
  'Its config file no longer has it, or switches it off.',
);

export function compareDefinitions(
  locked: LockedServer,
  live: ServerDefinitions,
  overrides: readonly LabelOverride[] = [],
): LockComparison {
  const before = definitionsOf(locked);
  const mismatches = toolMismatches(locked.tools, live.tools, overrides);
  const changes = [
    ...withOverrides(diffSurfaces(before, live).changes, live.tools, overrides),
    ...packageChanges(before.installed, live.installed),
    ...scopeChanges(before.scopes, live.scopes),
    ...mismatches.filter((mismatch) => mismatch.changes.length === 0).map(formChange),
  ];
  const had = mismatches.length > 0 ? capabilitiesOf(before, overrides) : [];
  const gained =
    mismatches.length > 0 ? capabilitiesOf(live, overrides).filter((name) => !had.includes(name)) : [];
  return { level: worstLevel(changes), changes, gained, mismatches };
}

/** For a package that did not start: its hash and install scripts are known all the same. */
export function comparePackageOnly(locked: LockedServer, live?: Installed): LockComparison | undefined {
  const changes = packageChanges(locked.installed, live);
  return changes.length > 0 ? { level: worstLevel(changes), changes, gained: [], mismatches: [] } : undefined;
}

function packageChanges(before: Installed | undefined, after: Installed | undefined): GateChange[] {
  if (!before || !after) return [];
  const added = (key: 'installScripts' | 'hosts') => after[key].filter((item) => !before[key].includes(item));
  return [
    ...codeChanges(before, after),
    ...added('installScripts').map((script) =>
      serverChange('install_script_added', `Installing it now runs a script of ${script}`),
    ),
    ...added('hosts').map((host) =>
      serverChange('host_added', `At start-up it now looks up or dials ${host}.`),
    ),
  ];
}

function codeChanges(before: Installed, after: Installed): GateChange[] {
  const { version } = after;
  if (before.version !== version) {
    const message = `Its version changed from ${before.version} to ${version}.`;
    return [serverChange('version_changed', message)];
  }
  if (before.integrity !== after.integrity) {
    const hashes = `${before.integrity} was locked, and it is now ${after.integrity}`;
    // An image's `latest` is meant to move.
    return version === 'latest'
      ? [serverChange('version_changed', `The tag latest names another image: ${hashes}.`)]
      : [serverChange('hash_changed', `Version ${version} has another hash: ${hashes}.`)];
  }
  return before.treeDigest === after.treeDigest
    ? []
    : [serverChange('dependencies_changed', 'Its dependencies are not the ones that were locked.')];
}

function capabilitiesOf(definitions: ServerDefinitions, overrides: readonly LabelOverride[]): string[] {
  return [
    ...new Set(classificationsOf(definitions, overrides).flatMap(({ capabilities }) => capabilities)),
  ].sort();
}

function scopeChanges(before: readonly string[], after: readonly string[]): GateChange[] {
  const [added, removed] = [
    after.filter((scope) => !before.includes(scope)),
    before.filter((scope) => !after.includes(scope)),
  ];
  return [
    ...added.map((scope) => serverChange('scope_added', `It is now used with the scope ${scope}.`)),
    ...removed.map((scope) => serverChange('scope_removed', `It is no longer used with the scope ${scope}.`)),
  ];
}

function formChange({ tool, level }: ToolMismatch): GateChange {
  const message = 'Changed in form alone: it means the same, and its digest differs.';
  return { subject: 'tool', tool, kind: 'digest_changed', level, pointer: '', message };
}

function serverChange(kind: keyof typeof SERVER_CHANGES, message: string): GateChange {
  return { subject: 'server', tool: '', kind, level: SERVER_CHANGES[kind].level, pointer: '', message };
}
