import { messageOf } from '../../common/errors.js';
import { pause } from '../../common/process/pause.js';
import { openJobQueue } from '../../store/jobs/job-queue.js';
import type { Store } from '../../store/store.js';
import { Shift } from './shift.js';
import type { WorkerOptions } from './worker-options.js';

const RESTART_MS = 1000;

/** Takes the jobs of any run on this PostgreSQL store, until the signal aborts. It outlasts every outage. */
export async function runWorker(store: Store, options: WorkerOptions): Promise<void> {
  const { signal, log } = options;
  const queue = await openJobQueue(store);
  try {
    while (!signal.aborted) {
      await new Shift(store, queue, options).work().catch(async (error: unknown) => {
        log?.warn({ cause: messageOf(error) }, 'worker starts afresh');
        await pause(RESTART_MS, signal);
      });
    }
  } finally {
    await queue.close();
  }
  log?.info({}, 'worker stopped');
}
