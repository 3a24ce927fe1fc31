import { Cron } from 'croner';
import { InputError, messageOf } from '../common/errors.js';
import type { Log } from '../common/process/log.js';
import { pause } from '../common/process/pause.js';
import { StoreBusyError } from '../store/errors.js';
import type { Store } from '../store/store.js';
import { deliverAlerts } from './alerts/deliver-alerts.js';
import { reviewEscalations } from './alerts/review-escalations.js';
import { loggedRun } from './logged-run.js';
import type { RunOptions } from './run-options.js';
import { hasRunToResume } from './run-pipeline.js';

/** Between runs, an unfinished run and undelivered alerts are taken up this often. */
const CATCH_UP_MS = 5 * 60 * 1000;

export interface Schedule {
  /** The first time after now; `null` when there is none. */
  nextRun(): Date | null;
}

export interface ScheduleOptions {
  /** Asked before each run, so that an edited file counts without a restart. */
  readonly runOptions: () => Promise<RunOptions>;
  /** Stops the schedule and the run under way, which the next start resumes. */
  readonly signal: AbortSignal;
  readonly log: Log;
}

/** A cron pattern, in the process's time zone. A sixth field, in front, gives seconds. */
export function parseSchedule(pattern: string): Schedule {
  const refusal = (cause: string) =>
    new InputError(`cannot use the schedule "${pattern}": ${cause} (every night at three is "0 3 * * *")`);
  // Croner would take this for a date, and run once.
  if (pattern.includes(':')) throw refusal('it is not a cron pattern');
  let cron: Cron;
  try {
    cron = new Cron(pattern.trim());
  } catch (error) {
    throw refusal(messageOf(error).replace(/^CronPattern: |\.$/g, ''));
  }
  if (cron.getPattern() === undefined || cron.nextRun() === null) throw refusal('its time never comes');
  return cron;
}

/**
 * Runs the pipeline at each time of the schedule, until the signal aborts. It does one thing at a time, so
 * a time that comes during a run is skipped. Whatever fails is logged, and the schedule goes on.
 */
export async function keepSchedule(
  store: Store,
  schedule: Schedule,
  options: ScheduleOptions,
): Promise<void> {
  const { runOptions, signal, log } = options;
  const run = (given: RunOptions) => loggedRun(store, given, log);

  async function catchUp(given: RunOptions): Promise<void> {
    if (await hasRunToResume(store, given)) await run(given);
    else if (given.webhook) {
      const onNotice = (message: string) => log.warn({}, message);
      await store.exclusively(() => reviewEscalations(store, { apply: true }));
      const { delivered } = await deliverAlerts(store, given.webhook, { ...given, onNotice });
      if (delivered > 0) log.info({ delivered }, 'alerts delivered');
    }
  }

  async function attempt(step: (given: RunOptions) => Promise<unknown>): Promise<void> {
    try {
      await step({ ...(await runOptions()), signal });
    } catch (error) {
      if (signal.aborted) log.info({}, 'run stopped; the next start resumes it');
      else if (error instanceof StoreBusyError) log.info({ cause: error.message }, 'run skipped');
      else log.error({ cause: messageOf(error) }, 'run failed');
    }
  }

  await attempt(catchUp);
  for (let due = schedule.nextRun(); due && !signal.aborted; due = schedule.nextRun()) {
    log.info({ at: due }, 'next run');
    // In short steps and by the calendar's clock, which goes on while a machine sleeps.
    while (!signal.aborted && Date.now() < due.getTime()) {
      await pause(Math.min(due.getTime() - Date.now(), CATCH_UP_MS), signal);
      if (!signal.aborted && due.getTime() - Date.now() > CATCH_UP_MS) await attempt(catchUp);
    }
    if (!signal.aborted) await attempt(run);
  }
}
