import type { HostHealth } from '../store/runs/run-summary.js';

/**
 * On an ordinary night a few hosts in a hundred go down. These shares are far past that, and with fewer
 * hosts a larger share is needed before chance is ruled out.
 */
const JUMPS = [
  { hosts: 3, share: 0.5 },
  { hosts: 10, share: 0.2 },
] as const;

/** With no earlier run to compare, it takes this many hosts, every one silent. */
const SILENT_HOSTS = 10;

/** Why a run looks like an outage of our own network or DNS, or `undefined` when it does not. */
export function suspectedOutage({
  probed,
  failed,
  upBefore,
  failedAndUpBefore,
}: HostHealth): string | undefined {
  if (JUMPS.some(({ hosts, share }) => failedAndUpBefore >= hosts && failedAndUpBefore >= share * upBefore)) {
    return `${failedAndUpBefore} of ${upBefore} unrelated hosts that were up before did not answer`;
  }
  return probed >= SILENT_HOSTS && failed === probed
    ? `nothing at all answered, on ${probed} hosts`
    : undefined;
}
