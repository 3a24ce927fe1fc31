import type { ListedPackage } from '../../scoring/observation/listing.js';
import type { PackageFacts, PackageRecord } from '../../scoring/observation/package.js';
import type { Environment } from '../net/index.js';
import type { SandboxedCommand } from '../sandbox/types.js';

/** What the operator or user allows, and where packages come from. */
export interface InstallSettings {
  /** `user`: they typed the package, so their own registry settings and tokens apply. `census`: a stranger listed it. */
  readonly askedBy: 'user' | 'census';
  readonly npmRegistry?: string;
  readonly pypiIndex?: string;
  /** Further registries that a listing may choose, by origin or host: for images too. */
  readonly allowedRegistries?: readonly string[];
  /** Lets a listing's own URLs lead to private addresses. */
  readonly allowPrivate?: boolean;
  /** A copy of Sigstore's trust repository, and its first root file, in place of the public one. */
  readonly sigstoreMirror?: { readonly url: string; readonly rootFile: string };
  /**
   * What a registry said of a dependency since this time (in ms) is not asked again. A run gives its start, so
   * that it asks once about each of the dependencies that its packages share.
   */
  readonly freshSince?: number;
  /** Downloads are kept here, each ecosystem's in a folder of its own. */
  readonly cacheDir: string;
  /** For one package with its dependencies. */
  readonly limits: { readonly timeoutMs: number; readonly bytes: number; readonly files: number };
  readonly env: Environment;
  readonly signal?: AbortSignal;
}

export interface TreeMember {
  readonly name: string;
  readonly version: string;
}

/** One kind of package. Its methods throw `PackageError`, and run none of the package's code. */
export interface Ecosystem {
  /** OSV's name for it; `null` when OSV has no records of its kind. */
  readonly osvName: string | null;
  /** Reads as little as will pin the whole tree, so that an unchanged package need not be downloaded. */
  resolve(listed: ListedPackage, settings: InstallSettings): Promise<ResolvedPackage>;
}

export interface ResolvedPackage {
  readonly version: string;
  /** How `version` was chosen, when no exact one was asked for. It is for the report. */
  readonly versionNote?: string;
  /** The package itself and everything that it depends on. */
  readonly tree: readonly TreeMember[];
  /** As far as they are known without downloading. */
  readonly facts: PackageFacts;
  /** Downloads, verifies and unpacks it into an empty folder, readable by any user. */
  install(folder: string): Promise<InstalledPackage>;
}

/** A way to start an installed package. The listing's arguments and variables are added to it. */
export interface Bin extends Pick<SandboxedCommand, 'command' | 'args' | 'env' | 'cwd'> {
  readonly name: string;
  /** Only for an image. Arguments follow this in place of its `command` and `args`: see `withArguments`. */
  readonly entrypoint?: readonly string[];
}

/** The bin with a listing's arguments. As in `docker run`, they replace an image's command but not its entrypoint. */
export function withArguments(bin: Bin, listed: readonly string[]): Bin {
  const start = listed.length > 0 && bin.entrypoint ? bin.entrypoint : [bin.command, ...bin.args];
  const [command = bin.command, ...args] = [...start, ...listed];
  return { ...bin, command, args, entrypoint: listed.length > 0 ? undefined : bin.entrypoint };
}

export interface InstalledPackage {
  /** Complete, now that its files can be read. */
  readonly facts: PackageFacts;
  readonly files: SandboxedCommand['files'];
  readonly bins: readonly Bin[];
  /** The one that `npx`, `uvx` or `docker run` would start; `null` when they would fail to choose. */
  readonly defaultBin: Bin | null;
  /** Runs the tree's install scripts, when it has any. It is for the sandbox, with `files` writable. */
  readonly runInstallScripts?: Pick<SandboxedCommand, 'command' | 'args' | 'env' | 'cwd'>;
}

/** Why a package was not installed, in the terms of its record. */
export class PackageError extends Error {
  override readonly name = 'PackageError';
  readonly outcome: 'not_installable' | 'unsupported' | 'no_sandbox';
  readonly fault: PackageRecord['fault'];

  constructor(outcome: PackageError['outcome'], message: string, fault?: PackageRecord['fault']) {
    super(message);
    this.outcome = outcome;
    this.fault = fault;
  }
}
