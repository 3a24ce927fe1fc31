import type { Log } from '../common/process/log.js';
import { pause } from '../common/process/pause.js';
import { isLoopbackHost } from '../net/index.js';
import { hasSignedInRun } from '../store/runs/runs.js';
import type { Store } from '../store/store.js';
import type { ServerOptions } from './start-server.js';

const RECHECK_MS = 60_000;

interface Watch {
  /** Its own schedule has credentials. */
  readonly willSignIn: boolean;
  readonly signal: AbortSignal;
  readonly log: Log;
}

/**
 * Warns once if signed-in reports can be read from another machine without a token. Until the signal aborts it
 * looks again now and then, since another process may sign in later. It never rejects.
 */
export async function warnOfExposure(store: Store, options: ServerOptions, watch: Watch): Promise<void> {
  if (options.token !== undefined || !isReachableByOthers(options)) return;
  while (!watch.willSignIn && !(await hasSignedInRun(store).catch(() => false))) {
    await pause(RECHECK_MS, watch.signal);
    if (watch.signal.aborted) return;
  }
  watch.log.warn(
    {},
    'signed-in reports, whose tools may be private, are served beyond loopback without a token: ' +
      'set ASSAY_SERVE_TOKEN or give --token-file',
  );
}

/** A public address or a trusted proxy means that something forwards requests to us. */
function isReachableByOthers({ host, publicUrl, trustProxy }: ServerOptions): boolean {
  const hosts = [host, publicUrl && new URL(publicUrl).hostname];
  return Boolean(trustProxy) || hosts.some((one) => one && !isLoopbackHost(one));
}
