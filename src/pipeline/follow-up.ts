import { messageOf } from '../common/errors.js';
import { isDatabaseError, StoreError, withRetries } from '../store/errors.js';
import { thinHistory } from '../store/retention.js';
import { readSetting } from '../store/settings.js';
import type { Store } from '../store/store.js';
import { type AlertDelivery, deliverAlerts } from './alerts/deliver-alerts.js';
import type { RunOptions } from './run-options.js';

export interface FollowUp {
  /** What the webhook got, when there is one. */
  readonly alerts?: AlertDelivery;
  /** Old observations deleted because they said nothing new. */
  readonly thinned?: number;
}

/** Sends alerts and thins the history. A failure here is only a notice, since the next run does both again. */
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
  return {
    alerts: webhook && (await tryStep('sending alerts', () => deliverAlerts(store, webhook, options))),
    thinned: await tryStep('thinning the history', () => withRetries(thin)),
  };
}
