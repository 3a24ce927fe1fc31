import type { HostHealth } from '../store/runs/run-summary.js';

/**
 * On an ordinary night a few hosts in a hundred go down. These shares are far past that, and with fewer
 * hosts a larger share is needed before chance is ruled out.
 */
export const JUMPS = [
  { hosts: 3, share: 0.5 },
  { hosts: 10, share: 0.2 },
] as const;

/** With no earlier run to compare, an outage needs at least this many hosts, all of them silent. */
export const SILENT_HOSTS = 10;

/** About a fifth of listed packages cannot be installed on any night, so it takes a far larger share. */
export const MOST_INSTALLS = { packages: 10, share: 0.5 };

/** A run's packages of one type. */
export interface InstallHealth {
  readonly listed: number;
  readonly failed: number;
  readonly failedAndInstalledBefore: number;
}

/** Why failed installs look like a fault of the registry that we use, or `undefined` when they do not. */
export function suspectedRegistryFault(type: string, health: InstallHealth): string | undefined {
  const { listed, failed, failedAndInstalledBefore } = health;
  const most = failed >= MOST_INSTALLS.packages && failed >= MOST_INSTALLS.share * listed;
  return most || isJump(failedAndInstalledBefore, listed - failed + failedAndInstalledBefore)
    ? `${failed} of ${listed} ${type} packages could not be installed`
    : undefined;
}

function isJump(failed: number, among: number): boolean {
  return JUMPS.some(({ hosts, share }) => failed >= hosts && failed >= share * among);
}

/** Why a run looks like an outage of our own network or DNS, or `undefined` when it does not. */
export function suspectedOutage({
  probed,
  failed,
  upBefore,
  failedAndUpBefore,
}: HostHealth): string | undefined {
  if (isJump(failedAndUpBefore, upBefore)) {
    return `${failedAndUpBefore} of ${upBefore} unrelated hosts that were up before did not answer`;
  }
  return probed >= SILENT_HOSTS && failed === probed
    ? `nothing at all answered, on ${probed} hosts`
    : undefined;
}
