// What the gate takes from the report of a package.

import { PACKAGE_OUTCOME_WORDS } from '../../../scoring/findings/about-packages.js';
import type { Report } from '../../../scoring/report.js';
import { finding, type GateFinding, PACKAGE_FINDINGS } from '../findings.js';
import { type Installed, type LockEntry, wasRead } from '../lock/lock-file.js';

export function installedOf({ package: seen }: Report): Installed | undefined {
  if (!seen?.facts) return undefined;
  const { integrity, treeDigest, installScripts } = seen.facts;
  return {
    version: seen.version,
    integrity,
    treeDigest,
    // Without the version, so that a dependency's update with the same script is no change.
    installScripts: sortedSet(installScripts.map(({ name, script }) => `${name}, ${script}`)),
    hosts: sortedSet(seen.hosts),
  };
}

/** The same code keeps the hosts that were locked, so that one which it contacts only now and then is new once. */
export function withLockedHosts(installed: Installed, locked: LockEntry | undefined): Installed {
  const before = wasRead(locked) ? locked.installed : undefined;
  return before?.integrity === installed.integrity
    ? { ...installed, hosts: sortedSet([...before.hosts, ...installed.hosts]) }
    : installed;
}

export function packageReportFindings({ findings }: Report): GateFinding[] {
  return findings.flatMap(({ code, message }) => (isPassedOn(code) ? finding(code, message) : []));
}

export function whyPackageDidNotStart({ package: seen }: Report): string | undefined {
  if (!seen || seen.outcome === 'started') return undefined;
  return `its package ${PACKAGE_OUTCOME_WORDS[seen.outcome]}${seen.detail ? `: ${seen.detail}` : ''}`;
}

function isPassedOn(code: string): code is keyof typeof PACKAGE_FINDINGS {
  return Object.hasOwn(PACKAGE_FINDINGS, code);
}

function sortedSet(items: readonly string[]): string[] {
  return [...new Set(items)].sort();
}
