import pep440 from '@renovatebot/pep440';
import cvss from 'ae-cvss-calculator';
import semver from 'semver';
import type { Advisory } from '../../../scoring/observation/package.js';
import type { TreeMember } from '../types.js';
import type { AdvisoryEntry, RangeEvent } from './osv-record.js';

/** Negative when `one` is the earlier version. Throws for a version that it cannot read. */
type VersionOrder = (one: string, other: string) => number;
type Severity = Advisory['severity'];

const SEVERITIES: readonly Severity[] = ['critical', 'high', 'moderate', 'low', 'unknown'];

/**
 * The entries that affect one version of a package. Records that are aliases of each other are reported once.
 * `undecided` names the records whose versions could not be compared with this one.
 */
export function matchEntries(ecosystem: string, member: TreeMember, entries: readonly AdvisoryEntry[]) {
  const order = ecosystem === 'PyPI' ? pep440.compare : semverOrder;
  const matched: AdvisoryEntry[] = [];
  const undecided: string[] = [];
  for (const entry of entries) {
    const verdict = affects(entry, member.version, order);
    if (verdict === undefined) undecided.push(entry.id);
    else if (verdict) matched.push(entry);
  }
  return { advisories: aliasGroups(matched).flatMap((group) => advisoryOf(group, member, order)), undecided };
}

/** Some records shorten `1.2.0` to `1.2`. */
function semverOrder(one: string, other: string): number {
  const full = (version: string) => (/^\d+(\.\d+)?$/.test(version) && semver.coerce(version)) || version;
  return semver.compare(full(one), full(other), { loose: true });
}

/** `undefined` when a version could not be read. */
function ifComparable<Result>(compare: () => Result): Result | undefined {
  try {
    return compare();
  } catch {
    return undefined;
  }
}

function affects({ versions, ranges }: AdvisoryEntry, version: string, order: VersionOrder) {
  const isSame = (listed: string) => listed === version || ifComparable(() => order(listed, version)) === 0;
  if (versions.some(isSame)) return true;
  if (versions.length === 0 && ranges.length === 0) return undefined;
  const verdicts = ranges.map((events) => ifComparable(() => isInRange(events, version, order)));
  if (verdicts.includes(true)) return true;
  return verdicts.includes(undefined) ? undefined : false;
}

/** The OSV schema's evaluation: the last event at or before the version decides. */
function isInRange(events: readonly RangeEvent[], version: string, order: VersionOrder): boolean {
  const limits = events.flatMap(({ limit }) => limit ?? []);
  if (limits.length > 0 && !limits.some((limit) => limit.includes('*') || order(version, limit) < 0)) {
    return false;
  }
  const passed = events.flatMap(({ introduced, fixed, last_affected }) => [
    ...(introduced === '0' || (introduced && order(version, introduced) >= 0)
      ? [{ at: introduced, opens: true }]
      : []),
    ...(fixed && order(version, fixed) >= 0 ? [{ at: fixed, opens: false }] : []),
    ...(last_affected && order(version, last_affected) > 0 ? [{ at: last_affected, opens: false }] : []),
  ]);
  // `0` comes before every version, even a pre-release of 0.0.0.
  const inOrder = passed.sort(({ at: one }, { at: other }) =>
    one === '0' || other === '0' ? Number(other === '0') - Number(one === '0') : order(one, other),
  );
  return inOrder.at(-1)?.opens ?? false;
}

function aliasGroups(entries: readonly AdvisoryEntry[]): AdvisoryEntry[][] {
  let groups: AdvisoryEntry[][] = [];
  for (const entry of entries) {
    const names = new Set([entry.id, ...entry.aliases]);
    const isAlias = ({ id, aliases }: AdvisoryEntry) => [id, ...aliases].some((name) => names.has(name));
    const joined = groups.filter((group) => group.some(isAlias));
    groups = [...groups.filter((group) => !joined.includes(group)), [...joined.flat(), entry]];
  }
  return groups;
}

/** The gravest record of the group stands for it. */
function advisoryOf(group: readonly AdvisoryEntry[], member: TreeMember, order: VersionOrder): Advisory[] {
  const [fixedIn] = group
    .flatMap(({ ranges }) => ranges)
    .filter((events) => ifComparable(() => isInRange(events, member.version, order)))
    .flatMap((events) => events.flatMap(({ fixed }) => fixed ?? []))
    .filter((fixed) => order(fixed, member.version) > 0)
    .sort(order);
  return group
    .map(
      (entry): Advisory => ({
        id: entry.id,
        kind: entry.isMalware ? 'malware' : 'vulnerability',
        severity: severityOf(entry),
        name: member.name,
        version: member.version,
        summary: entry.summary,
        ...(fixedIn && { fixedIn }),
      }),
    )
    .sort(gravestFirst)
    .slice(0, 1);
}

export function gravestFirst(one: Advisory, other: Advisory): number {
  return (
    Number(other.kind === 'malware') - Number(one.kind === 'malware') ||
    SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity) ||
    one.id.localeCompare(other.id, 'en')
  );
}

/** The database's own word, or else the CVSS band of the highest base score. */
function severityOf({ severityWord, cvssVectors }: AdvisoryEntry): Severity {
  const word = severityWord?.trim().toLowerCase().replace('medium', 'moderate');
  const named = SEVERITIES.find((severity) => severity === word && severity !== 'unknown');
  if (named) return named;
  const vectors = cvssVectors
    .map((text) => cvss.fromVector(text))
    .filter((vector) => vector?.isBaseFullyDefined());
  const score = Math.max(...vectors.map((vector) => vector?.calculateScores().base ?? -1));
  if (score >= 9) return 'critical';
  if (score >= 7) return 'high';
  if (score >= 4) return 'moderate';
  return score >= 0 ? 'low' : 'unknown';
}
