import { METHOD } from '../../../scoring/index.js';
import type { LabelOverride, Report } from '../../../scoring/report.js';
import { openOutbox } from '../../store/alerts/alert-outbox.js';
import { withRetries } from '../../store/errors.js';
import {
  addRevisions,
  type Judged,
  judgedObservations,
  type Revision,
  saysTheSame,
  storedReportReader,
} from '../../store/reports/revisions.js';
import { withdrawExpiredScores } from '../../store/reports/staleness.js';
import { updateSearchIndex } from '../../store/search/update-index.js';
import { overrideKey } from '../../store/server-memory.js';
import { readSetting, writeSetting } from '../../store/settings.js';
import type { Store } from '../../store/store.js';
import { type AlertDelivery, type DeliveryOptions, deliverAlerts } from '../alerts/deliver-alerts.js';
import { type EscalationReview, reviewEscalations } from '../alerts/review-escalations.js';
import type { Webhook } from '../alerts/webhook.js';
import { correctionOf } from '../assessing/correction.js';
import { judgeAgain } from '../judging/index.js';
import { type RescoreTally, Tally } from './tally.js';

export interface RescoreOptions extends DeliveryOptions {
  /** Publish the new reports. Without it nothing is written. */
  readonly apply?: boolean;
  /** Replay every published observation, not just each server's current one. */
  readonly history?: boolean;
  /** In place of the stored overrides, which they replace when applied. */
  readonly overrides?: readonly LabelOverride[];
  /** Published with each correction. By default it names the method's versions or the override. */
  readonly reason?: string;
  /** With `apply`, it gets the withdrawals at once. Otherwise they wait for the next run. */
  readonly webhook?: Webhook;
  readonly onProgress?: (examined: number) => void;
}

export interface RescoreOutcome extends RescoreTally {
  readonly applied: boolean;
  readonly method: string;
  readonly escalations: EscalationReview;
  /** What the webhook got, when there is one. */
  readonly alerts?: AlertDelivery;
}

/**
 * Replays stored observations under today's method, with no network. Each page of changes is published
 * whole, and a report that is up to date is left alone, so repeating an interrupted call finishes it.
 */
export function rescore(store: Store, options: RescoreOptions = {}): Promise<RescoreOutcome> {
  return options.apply ? store.exclusively(() => replayAll(store, options)) : replayAll(store, options);
}

async function replayAll(store: Store, options: RescoreOptions): Promise<RescoreOutcome> {
  const { apply = false, history = false, reason, webhook, signal } = options;
  const overrides = options.overrides ?? (await readSetting(store, 'overrides')) ?? [];
  if (apply && options.overrides) await writeSetting(store, 'overrides', overrides);
  if (apply && webhook) await openOutbox(store);
  const tally = new Tally(overrides);

  for await (const page of judgedObservations(store, history)) {
    signal?.throwIfAborted();
    const revisions = await revise(store, page, { ...options, overrides }, tally);
    if (apply) await withRetries(() => addRevisions(store, revisions));
    options.onProgress?.(tally.counts.examined);
  }
  if (apply) {
    await withdrawExpiredScores(store.db, new Date());
    await withRetries(() => updateSearchIndex(store.db));
  }
  const escalations = await reviewEscalations(store, { apply, all: true, overrides, reason, signal });
  const alerts = apply && webhook ? await deliverAlerts(store, webhook, options) : undefined;
  return { ...tally.result(), applied: apply, method: METHOD, escalations, ...(alerts && { alerts }) };
}

async function revise(
  store: Store,
  page: readonly Judged[],
  options: RescoreOptions,
  tally: Tally,
): Promise<Revision[]> {
  const revisions: Revision[] = [];
  const differing: Omit<Revision, 'correction'>[] = [];
  const reports = await judgeAgain(
    page.map(({ observation }) => observation),
    options.overrides ?? [],
  );
  for (const [index, of] of page.entries()) {
    const report = reports[index];
    tally.examine(report);
    // A bug of ours moves no published score.
    if (!report || report.dimensions.some(({ state }) => state === 'errored')) tally.counts.errors++;
    else if (!saysTheSame(report, of)) differing.push({ of, report });
    else if (of.stored.method !== report.method) revisions.push({ of, report, correction: null });
  }
  tally.counts.restamped += revisions.length;

  const storedReport = await storedReportReader(
    store,
    differing.map(({ of }) => of),
  );
  for (const { of, report } of differing) {
    const before = storedReport(of);
    const correction = correctionOf(before, report, options.reason ?? reasonFor(before, report));
    tally.add(report.name, correction);
    revisions.push({ of, report, correction });
  }
  return revisions;
}

function reasonFor(before: Report, after: Report): string {
  const onlyIn = (one: Report, other: Report) =>
    one.overrides.filter(
      (override) => !other.overrides.some((same) => overrideKey(same) === overrideKey(override)),
    );
  const reasons = [
    ...(before.method === after.method
      ? []
      : [`The method changed from ${before.method} to ${after.method}.`]),
    ...onlyIn(after, before).map(({ reason }) => reason),
    ...onlyIn(before, after).map(({ label }) => `The override of the label ${label} was withdrawn.`),
  ];
  return reasons.length > 0 ? reasons.join(' ') : `Recomputed under method ${after.method}.`;
}
