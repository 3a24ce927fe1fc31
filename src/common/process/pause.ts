import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for `ms`, or until the signal aborts. It never rejects. */
export function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => undefined);
}
