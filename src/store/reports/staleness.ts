import type { Report } from '../../../scoring/report.js';
import { DAY_MS } from '../../common/units.js';
import type { CurrentReportTable, Database } from '../schema.js';

/** A stale score is withdrawn this long after it was observed, so that a server cannot keep its score by throttling us. */
export const STALE_SCORE_DAYS = 7;

const WITHDRAWN = { score: null, ceiling: null, coverage: null, band: null } as const;

type Scored = Pick<Report, keyof typeof WITHDRAWN | 'stale' | 'observedAt'>;

/** A stale result that was observed before this has its score withdrawn. */
export function staleCutoff(now: Date): Date {
  return new Date(now.getTime() - STALE_SCORE_DAYS * DAY_MS);
}

/** Applied on each read as well as on each run, so it holds even when runs have stopped. */
export function withdrawIfExpired<Result extends Scored>(result: Result, now: Date): Result {
  return result.stale && new Date(result.observedAt) < staleCutoff(now)
    ? { ...result, ...WITHDRAWN }
    : result;
}

export async function withdrawExpiredScores(db: Database, now: Date): Promise<void> {
  await db
    .updateTable('current_reports')
    .set(WITHDRAWN)
    .where('stale', '=', true)
    .where('score', 'is not', null)
    .where('observed_at', '<', staleCutoff(now))
    .execute();
}

export type PublishedState = Pick<
  CurrentReportTable,
  'status' | 'stale' | 'last_attempt_at' | 'last_attempt_cause' | 'delisted_at'
>;

/** A stored report with what has happened since it was made: attempts that told us nothing, and delisting. */
export function asPublished(report: Report, state: PublishedState, now: Date): Report {
  const { status, stale, last_attempt_at: at, last_attempt_cause: cause, delisted_at: delistedAt } = state;
  return withdrawIfExpired(
    {
      ...report,
      // Method 1.0.0 gave no basis, and its census looked at remotes alone.
      ...(report.basis === undefined && { basis: report.tools ? ('remote' as const) : null }),
      ...(status !== report.status && { status, reason: undefined }),
      stale: stale || report.stale,
      ...(at && cause && { lastAttempt: { at: at.toISOString(), cause } }),
      ...(delistedAt && { delistedAt: delistedAt.toISOString() }),
    },
    now,
  );
}
