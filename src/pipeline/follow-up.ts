import { messageOf } from '../common/errors.js';
import { isDatabaseError, StoreError, withRetries } from '../store/errors.js';
import { thinHistory } from '../store/retention.js';
import { readSetting } from '../store/settings.js';
import type { Store } from '../store/store.js';
import { type AlertDelivery, deliverAlerts } from './alerts/deliver-alerts.js';
import { type EscalationReview, reviewEscalations } from './alerts/review-escalations.js';
import type { RunOptions } from './run-options.js';

export interface FollowUp {
  /** What the run's method and overrides did to the escalations published before. */
  readonly escalations?: EscalationReview;
  /** What the webhook got, when there is one. */
  readonly alerts?: AlertDelivery;
  /** Old observations deleted because they said nothing new. */
  readonly thinned?: number;
}

/** Reviews escalations, sends alerts and thins the history. A failure is only a notice: the next run does it all. */
export async function followUp(store: Store, options: RunOptions): Promise<FollowUp> {
  const { webhook, signal, onNotice } = options;
  async function tryStep<Result>(name: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return signal?.aborted ? undefined : await work();
    } catch (error) {
      if (!(error instanceof StoreError) && !isDatabaseError(error)) throw error;
      onNotice?.(`${name} is left for the next run: ${messageOf(error)}`);
      return undefined;
    }
  }
  const thin = async () => thinHistory(store, { keepDays: await readSetting(store, 'keepDays') });
  const escalations = await tryStep('reviewing escalations', () => reviewEscalations(store, { apply: true }));
  return {
    escalations,
    // An alert that has not been reviewed may hold a claim that no longer stands.
    alerts:
      escalations &&
      webhook &&
      (await tryStep('sending alerts', () => deliverAlerts(store, webhook, options))),
    thinned: await tryStep('thinning the history', () => withRetries(thin)),
  };
}
