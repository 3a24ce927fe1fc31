import { sql } from 'kysely';
import { METHOD } from '../../../scoring/method.js';
import { isDeliverable } from '../alerts/alert-outbox.js';
import type { Alert } from '../alerts/events.js';
import { countWorkers } from '../jobs/heartbeats.js';
import { unfinishedRuns } from '../runs/runs.js';
import { runProgress } from '../runs/targets.js';
import type { RunState } from '../schema.js';
import { readSetting } from '../settings.js';
import type { Store } from '../store.js';

/** How the runs and the alerts are doing. */
export interface OperatingFigures {
  readonly runs: { readonly state: RunState; readonly count: number; readonly lastEndedAt: Date | null }[];
  readonly alerts: { readonly alert: Alert; readonly count: number; readonly undelivered: number }[];
  /** Of the newest unfinished run; zeros when there is none. */
  readonly progress: { readonly done: number; readonly total: number };
  readonly workers: number;
}

export async function operatingFigures(store: Store): Promise<OperatingFigures> {
  const delivered = (await readSetting(store, 'alertsDeliveredThrough')) ?? null;
  const runs = await sql<OperatingFigures['runs'][number]>`select state, count(*)::int as count,
    max(finished_at) as "lastEndedAt" from runs group by state`.execute(store.db);
  const alerts = await sql<OperatingFigures['alerts'][number]>`select alert,
      count(*) filter (where standing is distinct from '{}')::int as count,
      count(*) filter (where id > ${delivered} and ${isDeliverable()})::int as undelivered
    from events where alert is not null group by alert`.execute(store.db);
  const [unfinished] = await unfinishedRuns(store);
  return {
    runs: runs.rows,
    alerts: alerts.rows,
    progress: unfinished ? await runProgress(store, unfinished.id) : { done: 0, total: 0 },
    workers: (await countWorkers(store, METHOD)).usable,
  };
}
