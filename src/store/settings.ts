import type { LabelOverride } from '../../scoring/report.js';
import type { Store } from './store.js';

/** What an operator has set. It is stored so that every run and worker judges and probes alike. */
interface Settings {
  readonly overrides: readonly LabelOverride[];
  /** The entries of the opt-out list. */
  readonly optOuts: readonly string[];
  /** Every observation of this many days is kept. */
  readonly keepDays: number;
  /** The id of the last event that the webhook is done with. */
  readonly alertsDeliveredThrough: number;
  /** The method and overrides that the escalations, up to the event `through`, were last checked against. */
  readonly escalationsReviewed: {
    readonly method: string;
    readonly overrides: readonly LabelOverride[];
    readonly through: number;
  };
}

export async function readSetting<Key extends keyof Settings>(
  store: Store,
  key: Key,
): Promise<Settings[Key] | undefined> {
  const row = await store.db.selectFrom('settings').select('value').where('key', '=', key).executeTakeFirst();
  return row && JSON.parse(row.value);
}

export async function writeSetting<Key extends keyof Settings>(
  store: Store,
  key: Key,
  setting: Settings[Key],
): Promise<void> {
  const value = JSON.stringify(setting);
  await store.db
    .insertInto('settings')
    .values({ key, value })
    .onConflict((conflict) => conflict.column('key').doUpdateSet({ value }))
    .execute();
}
