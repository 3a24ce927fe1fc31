import type { EarlierVisit } from '../../scoring/observation/carried.js';
import type { LabelOverride, Status } from '../../scoring/report.js';
import type { PackedHistory } from './packing/history.js';

/** What the next run needs of a server's past, so that it never scans history. */
export interface ServerMemory {
  /** From the last result that was neither skipped nor set aside; `null` before there is one. */
  readonly status: Status | null;
  /** The latest observations, oldest first: `1` for up, `0` for down. */
  readonly uptime: string;
  readonly history: PackedHistory | null;
  readonly cardDrifted: boolean;
  /** The method that judged it last. Absent after method 1.0.0. */
  readonly method?: string;
  /** The overrides in force, so that each is logged as a correction once. */
  readonly overrides: readonly string[];
  /** When a run last looked at the packages that its published report holds. */
  readonly packagesCheckedAt?: string;
  /** The status of its remotes alone, when `status` may be a package's. */
  readonly remoteStatus?: Status;
  /** A remote of it was sent credentials. */
  readonly sentCredentials?: true;
  readonly lastNight?: LastNight;
}

/** What lets the next run ask and judge an unchanged server less. */
export interface LastNight {
  /** The digest of the observation's blob. */
  readonly observation: string;
  /** A digest of all else that decided the report. */
  readonly terms: string;
  /** The index of the endpoint that was scored. */
  readonly scored: number;
  /** At 0, the next run repeats every probe. */
  readonly quietNightsLeft: number;
  readonly visits: readonly EarlierVisit[];
}

export const NO_MEMORY: ServerMemory = {
  status: null,
  uptime: '',
  history: null,
  cardDrifted: false,
  overrides: [],
};

export function overrideKey({ toolDigest, label, value }: LabelOverride): string {
  return `${toolDigest} ${label} ${value}`;
}
