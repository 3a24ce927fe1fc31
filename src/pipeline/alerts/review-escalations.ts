import type { Change } from '../../../scoring/diff/change.js';
import { declaredChangeOf, eventsOf, METHOD, ourFault } from '../../../scoring/index.js';
import type { Observation } from '../../../scoring/observation/observation.js';
import type { LabelOverride, Report } from '../../../scoring/report.js';
import {
  type ClaimRevision,
  type ClaimScope,
  lastEventId,
  reviseClaims,
  type StoredClaim,
  storedClaims,
} from '../../store/alerts/escalations.js';
import { withRetries } from '../../store/errors.js';
import { judgedNights } from '../../store/reports/revisions.js';
import { overrideKey } from '../../store/server-memory.js';
import { readSetting, writeSetting } from '../../store/settings.js';
import type { Store } from '../../store/store.js';
import { judgeAgain } from '../judging/index.js';
import { reviseClaim } from './revise-claim.js';

const EVERY_CLAIM: ClaimScope = { after: 0, servers: [] };

/** How many escalations lost a claim, and how many got one back. */
export interface EscalationReview {
  readonly withdrawn: number;
  readonly restored: number;
}

export interface ReviewOptions {
  /** Without it nothing is written. */
  readonly apply: boolean;
  /** Also replay those that were last checked against this method and these overrides. */
  readonly all?: boolean;
  /** In place of the stored overrides. */
  readonly overrides?: readonly LabelOverride[];
  readonly reason?: string;
  readonly signal?: AbortSignal;
}

/**
 * Replays the night of each published escalation, however old, and withdraws or restores its claims to match.
 * To apply, the caller holds the store exclusively. Repeating an interrupted call finishes it.
 */
export async function reviewEscalations(store: Store, options: ReviewOptions): Promise<EscalationReview> {
  const { apply, all, signal } = options;
  const overrides = options.overrides ?? (await readSetting(store, 'overrides')) ?? [];
  const scope = all ? EVERY_CLAIM : await unreviewed(store, overrides);
  const record = (through: number) =>
    withRetries(() => writeSetting(store, 'escalationsReviewed', { method: METHOD, overrides, through }));
  const counts = { withdrawn: 0, restored: 0 };
  for await (const claims of storedClaims(store, scope)) {
    signal?.throwIfAborted();
    const at = new Date();
    const revisions = await revisionsOf(store, claims, at, { ...options, overrides });
    if (apply && revisions.length > 0) {
      // If we stop halfway, the marks fit neither the old overrides nor the new, so all are to be checked.
      await record(0);
      await withRetries(() => reviseClaims(store, revisions, at));
    }
    for (const { alert } of revisions.flatMap(({ notices }) => notices))
      counts[alert === 'withdrawal' ? 'withdrawn' : 'restored']++;
  }
  if (apply) await record(await lastEventId(store));
  return counts;
}

/** The new claims, and those that a change of method or overrides since the last review may concern. */
async function unreviewed(store: Store, overrides: readonly LabelOverride[]): Promise<ClaimScope> {
  const last = await readSetting(store, 'escalationsReviewed');
  if (last?.method !== METHOD) return EVERY_CLAIM;
  const keyOf = (override: LabelOverride) => `${override.server} ${overrideKey(override)}`;
  const onlyIn = (one: readonly LabelOverride[], other: readonly LabelOverride[]) => {
    const keys = new Set(other.map(keyOf));
    return one.filter((override) => !keys.has(keyOf(override)));
  };
  const servers = [...onlyIn(overrides, last.overrides), ...onlyIn(last.overrides, overrides)].map(
    ({ server }) => server,
  );
  return servers.includes('*') ? EVERY_CLAIM : { after: last.through, servers };
}

async function revisionsOf(
  store: Store,
  claims: readonly StoredClaim[],
  at: Date,
  { overrides = [], reason }: ReviewOptions,
): Promise<ClaimRevision[]> {
  const revisions: ClaimRevision[] = [];
  for await (const nights of judgedNights(store, claims)) {
    const reports = await judgeAgain(
      nights.map(({ observation }) => observation),
      overrides,
    );
    for (const [index, { serverId, runId, observation }] of nights.entries()) {
      const report = reports[index];
      // A night that we can't grade now says nothing of what we claimed then.
      if (!report || ourFault(observation, report) !== null) continue;
      for (const claim of claims.filter((one) => one.serverId === serverId && one.runId === runId)) {
        const changes = changesNow(claim, observation, report);
        const revision = changes && reviseClaim(claim, { report, changes }, at.toISOString(), reason);
        if (revision) revisions.push(revision);
      }
    }
  }
  return revisions;
}

/** The changes of the claim's endpoint or card, as they are graded now; `undefined` when they can't be. */
function changesNow({ event }: StoredClaim, observation: Observation, report: Report): Change[] | undefined {
  if (event.kind === 'declared_changed')
    return report.declared && (declaredChangeOf(observation, report)?.changes ?? []);
  if (report.drift.state !== 'assessed') return undefined;
  return eventsOf(observation, report)
    .filter((endpoint) => endpoint.url === event.url && endpoint.package === event.package)
    .flatMap((endpoint) => endpoint.changes);
}
