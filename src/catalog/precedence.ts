import semver from 'semver';
import type { Listing } from '../../scoring/observation/listing.js';

/** The little that is remembered of a name's best row so far. */
export interface Standing {
  readonly isLatest: boolean | undefined;
  readonly version: string;
  readonly deleted: boolean;
  readonly publishedAt: number;
  readonly updatedAt: number;
}

const MAX_VERSION_LENGTH = 255;

/** Without a listing, it is the standing of a row that could not be read. */
export function standingOf(isLatest: boolean | undefined, listing?: Listing): Standing {
  const { version = '', status, publishedAt = '', updatedAt = '' } = listing ?? {};
  return {
    isLatest,
    version: version.length > MAX_VERSION_LENGTH ? '' : version,
    deleted: status === 'deleted',
    publishedAt: Date.parse(publishedAt) || 0,
    updatedAt: Date.parse(updatedAt) || 0,
  };
}

/** Whether a row replaces an earlier one of the same name. Only a full tie is settled by position. */
export function replaces(later: Standing, earlier: Standing): boolean {
  const order =
    flagRank(later) - flagRank(earlier) ||
    compareSurvival(later, earlier) ||
    compareVersions(later.version, earlier.version) ||
    later.publishedAt - earlier.publishedAt ||
    later.updatedAt - earlier.updatedAt;
  return order >= 0;
}

function flagRank({ isLatest }: Standing): number {
  if (isLatest === undefined) return 0;
  return isLatest ? 1 : -1;
}

/** Withdrawing one version does not withdraw the server, unless the registry calls that version the latest. */
function compareSurvival(a: Standing, b: Standing): number {
  return a.isLatest || a.version === b.version ? 0 : Number(b.deleted) - Number(a.deleted);
}

/** A semantic version outranks any other kind; two of another kind are left to their dates. */
function compareVersions(a: string, b: string): number {
  const [left, right] = [semver.parse(a), semver.parse(b)];
  return left && right ? left.compare(right) : Number(left !== null) - Number(right !== null);
}
