import type { ListedPackage } from '../../../scoring/observation/listing.js';
import type { Endpoint } from '../../../scoring/observation/observation.js';
import type { InstallSettings } from '../../packages/types.js';
import type { SandboxOptions } from '../../sandbox/types.js';
import type { ProberOptions } from '../prober.js';

/** Where packages come from, and how they are installed and started. */
export interface PackageOptions
  extends Pick<InstallSettings, 'npmRegistry' | 'pypiIndex' | 'allowedRegistries'> {
  /** `osv`, or the path of OSV records: a zip, a folder or a JSON file. Without it, none are checked. */
  readonly advisories?: string;
  /** Default: `mcp-assay` in `XDG_CACHE_HOME`, or else in `~/.cache`. */
  readonly cacheDir?: string;
  /** Default 2 GiB. */
  readonly cacheBytes?: number;
  /** For one package with its dependencies. Default: 5 minutes, 1 GiB and 200,000 files. */
  readonly installLimits?: Partial<InstallSettings['limits']>;
  readonly sandbox?: SandboxOptions;
  /** How long a server is watched after it has listed its tools. Default 2,000. */
  readonly watchMs?: number;
  /** Hears of each step, such as `npm:diary: installing 12 packages`. The text may quote a listing. */
  readonly onPackageStep?: (message: string) => void;
  /** Hears of what an operator should mend, such as unreadable advisories. */
  readonly onPackageNotice?: (message: string) => void;
}

export interface PackageProberOptions
  extends PackageOptions,
    Pick<InstallSettings, 'freshSince'>,
    Pick<ProberOptions, 'allowPrivate' | 'timeoutMs' | 'env' | 'signal'> {
  /** Default `census`, which sends none of the user's registry tokens. */
  readonly askedBy?: InstallSettings['askedBy'];
}

/** A user's own arguments and variables. They replace the listing's, and their secrets are redacted. */
export interface GivenInputs {
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Also list the tools as a client without capabilities, to compare with a list that was read that way. */
  readonly alsoPlainTools?: boolean;
}

/** A package that the user named, such as `npm:@example/diary@1.2.0`. */
export interface PackageTarget extends GivenInputs {
  readonly kind: 'package';
  readonly type: 'npm' | 'pypi' | 'oci';
  /** An image's tag or digest is part of it. */
  readonly identifier: string;
  readonly version?: string;
}

export interface PackageProber {
  /**
   * Opens the advisories and tests the sandbox, so that a caller can fail or warn early. It rejects with an
   * `InputError` when the advisories cannot be read. Calling it is optional.
   */
  prepare(): Promise<{ readonly sandboxProblem: string | null }>;
  /**
   * Never rejects: whatever goes wrong is in the result. `previous` is an earlier result for the same listing.
   * While the package's tree is the same, it stands for seven days, and keeps its `checkedAt`.
   */
  probePackage(listed: ListedPackage, previous?: Endpoint, given?: GivenInputs): Promise<Endpoint>;
  /** Ends every probe, waits until its files are removed, and trims the cache. */
  close(): Promise<void>;
}
