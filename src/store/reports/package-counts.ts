import { type RawBuilder, sql } from 'kysely';
import { PACKAGE_OUTCOMES, type PackageOutcome } from '../../../scoring/observation/package.js';
import type { Store } from '../store.js';

/** Counts of packages, of which a listing may have several. */
export interface PackageCounts {
  readonly listed: number;
  /** Those with an outcome. */
  readonly looked: number;
  readonly started: number;
  readonly outcomes: Record<PackageOutcome, number>;
}

/** @param queries `listed` selects numbers to add up, and `outcomes` arrays of outcomes. */
export async function countPackages(
  store: Store,
  queries: Record<'listed' | 'outcomes', RawBuilder<unknown>>,
): Promise<PackageCounts> {
  const { rows } = await sql<{ outcome: PackageOutcome | null; count: number }>`
    select outcome, count(*)::int from (${queries.outcomes}) as found (list), unnest(list) as outcome group by outcome
    union all select null, coalesce(sum(n), 0)::int from (${queries.listed}) as listed (n)`.execute(store.db);
  const countOf = (key: PackageOutcome | null) => rows.find(({ outcome }) => outcome === key)?.count ?? 0;
  const outcomes = Object.fromEntries(PACKAGE_OUTCOMES.map((outcome) => [outcome, countOf(outcome)]));
  return {
    listed: countOf(null),
    looked: Object.values(outcomes).reduce((sum, count) => sum + count, 0),
    started: countOf('started'),
    outcomes: outcomes as PackageCounts['outcomes'],
  };
}
