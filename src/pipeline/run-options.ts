import type { LabelOverride } from '../../scoring/report.js';
import type { CatalogEntry } from '../catalog/index.js';
import type { UrlCredential } from '../credentials/index.js';
import type { ProberOptions } from '../probes/index.js';
import type { PackageOptions } from '../probes/packages/index.js';
import type { Webhook } from './alerts/webhook.js';
import type { QueueLimits } from './observing/host-queues.js';

export const DEFAULT_CONCURRENCY = 64;
/** Enough to use a host's default pace when its replies take 400 ms. */
export const PACED_HOST_CONCURRENCY = 4;
/** Each may take a core and a gigabyte of memory. */
export const DEFAULT_PACKAGE_CONCURRENCY = 4;
export const DEFAULT_SECOND_TRY_DELAY_MS = 2000;

export type RunProgress =
  | { readonly phase: 'sync'; readonly listings: number }
  | { readonly phase: 'probe'; readonly done: number; readonly total: number }
  | { readonly phase: 'publish' };

export interface CensusPackageOptions extends PackageOptions {
  /** Packages installed and started at once by one process. Default 4. */
  readonly concurrency?: number;
}

/** How servers are probed. */
export interface ProbingOptions extends Omit<ProberOptions, 'isSharedOrigin' | 'allowedOrigins'> {
  /** Servers in flight at once. Default 64. */
  readonly concurrency?: number;
  /** Servers of one registrable domain in flight at once. Default 4, or half of `concurrency` when unpaced. */
  readonly hostConcurrency?: number;
  /** Install listed packages and start them in the sandbox; `{}` takes the defaults. Without it, none is fetched. */
  readonly packages?: CensusPackageOptions;
}

export interface RunOptions extends ProbingOptions {
  /** A registry's URL or a file. Default: the official registry, or with `only` the source that lists it. */
  readonly registry?: string;
  /** Replaces the operator's own servers, which this run and later ones cover beside the registry's. */
  readonly servers?: readonly CatalogEntry[];
  /** Take a sample of this many servers, spread across hosts. */
  readonly limit?: number;
  /** Take just the server of this name. */
  readonly only?: string;
  /** Send every probe to every server, as `only` does. By default an unchanged one gets most of them once a week. */
  readonly full?: boolean;
  /** `false` stores the listings and contacts no server. */
  readonly probe?: boolean;
  /** Signs in to these exact URLs. It is never stored, so each run and each worker needs its own copy. */
  readonly credentials?: readonly UrlCredential[];
  /** Replaces the stored overrides, for this run and later ones. */
  readonly overrides?: readonly LabelOverride[];
  /** Replaces the stored opt-out list, for this run and later ones. */
  readonly optOuts?: readonly string[];
  /** Unchanged nights older than this are thinned, after this run and later ones. At first 90. */
  readonly keepDays?: number;
  /** Gets the alerts, once they are published. */
  readonly webhook?: Webhook;
  /**
   * By default the workers probe while any is up, and this process otherwise. `true` waits for workers, and
   * `false` uses none. Options that are functions or objects, such as `resolver`, do not reach them.
   */
  readonly workers?: boolean;
  /** `false` publishes even a run that looks like an outage of our own. */
  readonly hold?: boolean;
  /** The least time from the start of the first tries to that of the second, for a small run. Default 2,000. */
  readonly secondTryDelayMs?: number;
  readonly onProgress?: (progress: RunProgress) => void;
  /** One line that the operator should read. It may quote a registry. */
  readonly onNotice?: (message: string) => void;
}

export function queueLimitsOf(options: ProbingOptions): QueueLimits {
  const { concurrency = DEFAULT_CONCURRENCY, hostRate } = options;
  // Half the places at most, so that one host can never take them all.
  const half = Math.ceil(concurrency / 2);
  const { hostConcurrency = hostRate === 0 ? half : Math.min(half, PACED_HOST_CONCURRENCY) } = options;
  return { concurrency, hostConcurrency };
}
